#!/usr/bin/env bash
# Makes a package, and prints its path.
#
#   scripts/package.sh          a tarball that runs from any folder of a host with no network
#   scripts/package.sh --deb    a .deb
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

[[ $* == "" || $* == --deb ]] || refuse "usage: scripts/package.sh [--deb]"
install_packages package
command -v patchelf >/dev/null || { name_packages package && die "patchelf is missing"; }
"$root/scripts/build.sh" cpu

is_off() { grep -qiE "^$1:BOOL=(OFF|NO|FALSE|0)$" "$build_dir/CMakeCache.txt"; }

has_cuda=false
if find_nvcc >/dev/null && ! is_off ACLNN_BUILD_CUDA; then
  "$root/scripts/build.sh" cuda
  has_cuda=true
fi

name=$("$build_dir/bin/opgauge" --version | tr ' ' -)-$(uname -m)
if [[ ${1:-} == --deb ]]; then
  (cd "$build_dir" && cpack -D CPACK_PACKAGE_FILE_NAME="$name" >&2) || die "cpack failed"
  echo "$build_dir/$name.deb"
  exit
fi

# A build that had no tests is left without them.
build_gpu_tests() {
  local code=0 had_tests=true
  ! is_off OPGAUGE_BUILD_TESTS || had_tests=false
  "$root/scripts/build.sh" gpu-tests || code=$?
  $had_tests || cmake -DOPGAUGE_BUILD_TESTS=OFF --log-level=WARNING "$build_dir" >&2
  return "$code"
}

# What check-gpu.sh needs, where a build has it too.
add_gpu_check() {
  install -D -t "$tree/scripts" "$root"/scripts/{check-gpu,setup-torch}.sh
  if ! build_gpu_tests; then
    say "warning: the GPU tests cannot be built, so that step of this tarball's check-gpu.sh will fail"
    return
  fi
  install -D -t "$tree/tests/bin" "$build_dir/tests/bin/cuda_gpu_test"
  # shellcheck disable=SC2016 # $ORIGIN is for the dynamic loader
  patchelf --set-rpath '$ORIGIN/../../lib:$ORIGIN/../../lib/bundled' "$tree/tests/bin/cuda_gpu_test"
  binaries+=("$build_dir/tests/bin/cuda_gpu_test")
  # These are linked into it.
  add_licence libgtest-dev
  add_licence librapidcheck-dev
}

add_licence() {
  cp -L "/usr/share/doc/$1/copyright" "$tree/licenses/$1" || say "warning: no licence text for $1"
}

staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
tree=$staging/$name
cmake --install "$build_dir" --prefix "$tree" >/dev/null
binaries=("$build_dir/bin/opgauge" "$tree"/lib/*.so)
mkdir -p "$tree"/{lib/bundled,licenses,source}
ln -s share/opgauge/configs share/doc/opgauge/{README.md,CHANGELOG.md,docs} "$tree"
cp -r "$root"/{cmake,kernels} "$tree/source"
if $has_cuda; then add_gpu_check; fi

# glibc and the C++ runtime stay the host's. A process holds one of each, and the host's drivers
# and its PyTorch may need a newer one than ours.
host_libraries='/(ld-linux[^/]*|lib(c|m|dl|rt|pthread|stdc\+\+|gcc_s))\.so[^/]*$'
ldd "${binaries[@]}" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p' | sort -u |
  grep -Ev -e "$host_libraries" -e '/libaclnn_cuda\.so$' | while read -r library; do
  cp -L "$library" "$tree/lib/bundled"
  if package=$(dpkg-query -S "$(realpath "$library")" 2>/dev/null); then
    add_licence "${package%%:*}"
  fi
done

# shellcheck disable=SC2016 # $ORIGIN is for the dynamic loader
{
  patchelf --set-rpath '$ORIGIN/../lib/bundled' "$tree/bin/opgauge"
  patchelf --set-rpath '$ORIGIN/bundled' "$tree"/lib/*.so
  patchelf --set-rpath '$ORIGIN' "$tree"/lib/bundled/*
}

tar -C "$staging" --owner=0 --group=0 -czf "$build_dir/$name.tar.gz" "$name"
echo "$build_dir/$name.tar.gz"
