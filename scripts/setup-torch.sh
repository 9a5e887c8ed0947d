#!/usr/bin/env bash
# Prints the root of a libtorch (the folder with include/ and lib/), installing one if none is found.
set -euo pipefail

readonly version=2.13.0
readonly oldest_minor=4 # as in kernels/torch/find_libtorch.cmake
readonly cache=${XDG_CACHE_HOME:-$HOME/.cache}/opgauge
readonly prefix=$cache/libtorch-$version
# Made last, so that an interrupted install is not taken for a whole one.
readonly installed=$prefix/root

die() {
  echo "setup-torch.sh: $*" >&2
  exit 1
}

is_usable() {
  local header=$1/include/torch/csrc/api/include/torch/version.h major minor
  [[ -f $1/lib/libtorch_cpu.so && -f $header ]] || return 1
  if [[ -f $1/include/torch/headeronly/version.h ]]; then
    header=$1/include/torch/headeronly/version.h
  fi
  major=$(sed -n 's/^#define TORCH_VERSION_MAJOR //p' "$header")
  minor=$(sed -n 's/^#define TORCH_VERSION_MINOR //p' "$header")
  ((major == 2 && minor >= oldest_minor))
}

# Without importing it, which takes seconds.
python_torch() {
  python3 -c 'import importlib.util as u; print(u.find_spec("torch").submodule_search_locations[0])' \
    2>/dev/null
}

print_if_usable() { [[ -n $1 ]] && is_usable "$1" && realpath "$1"; }

print_root() {
  if [[ -n ${TORCH_ROOT:-} ]]; then
    print_if_usable "$TORCH_ROOT" ||
      die "TORCH_ROOT is $TORCH_ROOT, which lacks include/ and lib/ of libtorch 2.$oldest_minor or later"
  else
    print_if_usable "$(python_torch)" || print_if_usable "$installed"
  fi
}

# A process holds one libstdc++, the system's, and conda-forge's build needs GCC 14's or later.
can_use_conda() {
  command -v micromamba >/dev/null &&
    grep -qs CXXABI_1.3.15 "$("${CXX:-c++}" -print-file-name=libstdc++.so.6)"
}

install_with_conda() {
  rm -rf "$prefix" &&
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      "libtorch=$version=cpu_generic*" &&
    ln -s . "$installed"
}

# PyPI has only the CUDA build. Its CPU half needs two small NVIDIA libraries, and none of the rest.
install_with_pip() {
  rm -rf "$prefix" &&
    python3 -m pip install --quiet --no-deps --no-compile --no-cache-dir --only-binary :all: \
      --target "$prefix" "torch==$version" nvidia-cuda-runtime==13.0.96 nvidia-cuda-cupti==13.0.85 &&
    find "$prefix/torch" -mindepth 1 -maxdepth 1 ! -name include ! -name lib -exec rm -r {} + &&
    find "$prefix/torch/lib" -type f ! -name libtorch_cpu.so ! -name libc10.so -name 'lib[ct]*.so' \
      -delete &&
    ln -s torch "$installed"
}

install_libtorch() {
  mkdir -p "$cache"
  exec 9>"$cache/libtorch.lock"
  flock 9
  if is_usable "$installed"; then return; fi
  echo "Installing libtorch $version for the CPU in $prefix"
  if can_use_conda && install_with_conda; then return; fi
  install_with_pip || die "could not install PyTorch $version with pip; set TORCH_ROOT to a libtorch"
}

case $* in
  '')
    print_root && exit
    install_libtorch >&2
    print_root || die "$prefix holds no usable libtorch"
    ;;
  --find) print_root ;;
  *)
    echo "usage: setup-torch.sh [--find]    (--find installs nothing, and exits 1 if there is none)" >&2
    exit 2
    ;;
esac
