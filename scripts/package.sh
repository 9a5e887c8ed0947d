#!/usr/bin/env bash
# Makes a package, and prints its path.
#
#   scripts/package.sh [ARCH]   a tarball for an offline host with glibc 2.28 or later
#                               ARCH is x86_64 or aarch64, and by default this machine's
#   scripts/package.sh --deb    a .deb for Debian 12
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

version=$(grep -oP '^project\(opgauge VERSION \K[0-9.]+' "$root/CMakeLists.txt")

make_deb() {
  local name
  name=opgauge-$version-$(uname -m)
  install_packages package
  "$root/scripts/build.sh" cpu
  if find_nvcc >/dev/null && ! grep -qiE '^ACLNN_BUILD_CUDA:BOOL=(OFF|NO|FALSE|0)$' "$build_dir/CMakeCache.txt"; then
    "$root/scripts/build.sh" cuda
  fi
  (cd "$build_dir" && cpack -D CPACK_PACKAGE_FILE_NAME="$name" >&2) || die "cpack failed"
  echo "$build_dir/$name.deb"
}

# The tools run here. The libraries are for the target, and some of them go into the tarball.
fetch_packages() {
  local platform
  platform=$(conda_platform "$arch")
  conda_create "$tools" "$(conda_platform "$(uname -m)")" "gxx_impl_$platform=14" \
    "sysroot_$platform=2.28" cmake ninja patchelf "${header_packages[@]}"
  local packages=(libffi 'libhwy=1.3' openssl yaml)
  [[ -z $nvcc ]] || packages+=(benchmark gmock mpc rapidcheck)
  conda_create "$libraries" "$platform" "${packages[@]}"
}

build() {
  local compiler=$tools/bin/$arch-conda-linux-gnu-g++ targets=(opgauge aclnn_cpu) options=()
  [[ $arch == "$(uname -m)" ]] || options+=(-DCMAKE_SYSTEM_NAME=Linux "-DCMAKE_SYSTEM_PROCESSOR=$arch")
  if [[ -n $nvcc ]]; then
    options+=(-DACLNN_BUILD_CUDA=ON -DOPGAUGE_BUILD_TESTS=ON "-DCMAKE_CUDA_COMPILER=$nvcc")
    targets+=(aclnn_cuda cuda_gpu_test)
  else
    options+=(-DACLNN_BUILD_CUDA=OFF -DOPGAUGE_BUILD_TESTS=OFF)
  fi
  # Flags and paths of an active environment would lead to its newer C library.
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CMAKE_PREFIX_PATH CONDA_PREFIX
  CXX=$compiler CUDAHOSTCXX=$compiler cmake -S "$root" -B "$work/build" -G Ninja --log-level=WARNING \
    -DOPGAUGE_PORTABLE=ON -DACLNN_BUILD_TORCH=OFF -DCMAKE_FIND_USE_CMAKE_SYSTEM_PATH=OFF \
    -DCMAKE_PREFIX_PATH="$libraries;$tools" -DCMAKE_CXX_FLAGS="-ffile-prefix-map=$root/=" \
    "${options[@]}" >&2
  cmake --build "$work/build" --parallel "$(nproc)" --target "${targets[@]}" >&2
}

# bundle FILE FOLDER [PATTERN]: copies the libraries that FILE needs to FOLDER, and makes FILE look
# there. Those that match PATTERN stay the host's.
bundle() {
  local needed
  # LD_LIBRARY_PATH, which an Ascend host always sets, cannot override this older kind of path.
  patchelf --force-rpath --set-rpath "\$ORIGIN/$(realpath -m --relative-to "${1%/*}" "$2")" "$1"
  for needed in $(patchelf --print-needed "$1" | grep -Ev "${3:-^$}"); do
    [[ -e $libraries/lib/$needed && ! -e $2/$needed ]] || continue
    install -D -t "$2" "$libraries/lib/$needed"
    bundle "$2/$needed" "${@:2}"
  done
}

# conda-forge's Highway needs a newer libgcc than an old host has, so it gets one under another name.
give_highway_its_libgcc() {
  local copy=libgcc_s-opgauge.so
  install "$libraries/lib/libgcc_s.so.1" "$tree/lib/bundled/$copy"
  patchelf --set-soname "$copy" "$tree/lib/bundled/$copy"
  patchelf --replace-needed libgcc_s.so.1 "$copy" "$tree"/lib/bundled/libhwy.so*
}

# The limits are the symbol versions of glibc 2.28 and GCC 7.3. A later package may pass them.
require_old_symbols() {
  local limit newest
  for limit in GLIBC_2.28 GLIBCXX_3.4.24 CXXABI_1.3.11 GCC_7.0.0; do
    newest=$("$tools/bin/$arch-conda-linux-gnu-readelf" --version-info "$@" |
      awk -v limit="$limit" '/File:.*Cnt:/ { is_ours = /opgauge/ } $2 == "Name:" && !is_ours { print $3 }
                             END { print limit }' | grep "^${limit%_*}_[0-9]" | sort -V | tail -n 1)
    [[ $newest == "$limit" ]] || die "the tarball would need $newest of its host"
  done
}

# add_licences ENVIRONMENT PACKAGE...
add_licences() {
  local package unpacked
  for package in "${@:2}"; do
    unpacked=$(grep -ohP '"extracted_package_dir": "\K[^"]+' "$1/conda-meta/${package%%[=>]*}"-[0-9]*.json)
    # utfcpp has no such file, and its licence asks for none beside a binary.
    [[ $package == utfcpp ]] || cp -r "$unpacked/info/licenses" "$tree/licenses/${package%%[=>]*}" ||
      say "warning: no licence text for $package"
  done
}

# The GPU tests load no other library than ours, so they may bring their own C++ runtime.
add_gpu_check() {
  install -D -t "$tree/scripts" "$root"/scripts/{check-gpu,setup-torch}.sh
  install -D -t "$tree/tests/bin" "$work/build/tests/bin/cuda_gpu_test"
  bundle "$tree/tests/bin/cuda_gpu_test" "$tree/tests/lib"
  # shellcheck disable=SC2016 # $ORIGIN is for the dynamic loader
  patchelf --force-rpath --add-rpath '$ORIGIN/../../lib' "$tree/tests/bin/cuda_gpu_test"
  add_licences "$libraries" gmp gtest mpc mpfr rapidcheck
}

make_tarball() {
  local name=opgauge-$version-$arch file
  tree=$work/$name
  rm -rf "$tree"
  cmake --install "$work/build" --prefix "$tree" >/dev/null
  mkdir "$tree"/{licenses,source}
  ln -s share/opgauge/configs share/doc/opgauge/{README.md,README.zh-CN.md,CHANGELOG.md,docs,examples} "$tree"
  cp -r "$root"/{cmake,kernels} "$tree/source"
  # A process holds one shared C++ runtime, and the host's drivers may need their own.
  for file in "$tree/bin/opgauge" "$tree"/lib/*.so; do
    bundle "$file" "$tree/lib/bundled" '^lib(stdc\+\+|gcc_s)\.'
  done
  give_highway_its_libgcc
  require_old_symbols "$tree/bin/opgauge" "$tree"/lib/{*.so,bundled/*}
  add_licences "$libraries" libffi libhwy openssl yaml
  cp -r "$libraries/share/licenses/." "$tree/licenses"
  add_licences "$tools" "${header_packages[@]}"
  [[ -z $nvcc ]] || add_gpu_check
  tar -C "$work" --owner=0 --group=0 -czf "$build_dir/$name.tar.gz" "$name"
  echo "$build_dir/$name.tar.gz"
}

arch=${1:-$(uname -m)}
[[ $# -le 1 && $arch =~ ^(--deb|x86_64|aarch64)$ ]] || refuse "usage: scripts/package.sh [x86_64 | aarch64 | --deb]"
if [[ $arch == --deb ]]; then
  make_deb
  exit
fi

work=$build_dir/tarball/$arch
tools=$work/tools
libraries=$work/libraries
header_packages=(cereal cli11 eigen fmt libboost-headers nlohmann_json 'spdlog>=1.15' utfcpp xxhash)
nvcc=
[[ $arch != "$(uname -m)" ]] || nvcc=$(find_nvcc) || true
fetch_packages
PATH=$tools/bin:$PATH
build
make_tarball
