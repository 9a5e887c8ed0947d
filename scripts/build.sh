#!/usr/bin/env bash
# Installs what is missing and builds into build/ (or $OPGAUGE_BUILD_DIR).
#
#   scripts/build.sh            the tool, and every library that this machine can build as it is
#   scripts/build.sh PART...    the tool and these: cpu, cuda, torch (fetches libtorch), tests
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

groups=(build)
targets=(opgauge)
options=()
(($# > 0)) || targets=(all)
for part in "$@"; do
  case $part in
    tool) ;;
    cpu | cuda | torch) targets+=("aclnn_$part") ;;
    tests | sanitized-tests)
      groups+=(test)
      targets+=(all)
      options+=(-DOPGAUGE_BUILD_TESTS=ON)
      [[ $part == tests ]] ||
        options+=(-DOPGAUGE_SANITIZE=ON -DACLNN_BUILD_CUDA=OFF -DACLNN_BUILD_TORCH=OFF)
      ;;
    *) refuse "unknown part '$part'; the parts are tool, cpu, cuda, torch and tests" ;;
  esac
done
[[ -z ${CI:-} ]] || options+=(-DOPGAUGE_WERROR=ON)

install_packages "${groups[@]}"
if in_our_conda_environment; then
  export CXX=${CXX:-$CONDA_PREFIX/bin/c++} CUDAHOSTCXX=${CUDAHOSTCXX:-$CONDA_PREFIX/bin/c++}
  export CMAKE_PREFIX_PATH=$CONDA_PREFIX${CMAKE_PREFIX_PATH:+:$CMAKE_PREFIX_PATH}
fi

wants() { [[ " ${targets[*]} " == *" $1 "* ]]; }

if wants aclnn_torch && ! "$root/scripts/setup-torch.sh" --find >/dev/null; then
  install_packages torch
  "$root/scripts/setup-torch.sh" >/dev/null || die "cannot set PyTorch up"
fi
if { wants aclnn_torch || wants all; } && torch_root=$("$root/scripts/setup-torch.sh" --find); then
  options+=("-DTORCH_ROOT=$torch_root")
fi

if { wants aclnn_cuda || wants all; } && nvcc=$(find_nvcc); then
  # Naming another compiler than the one that CMake knows would make it drop its other settings.
  if ! grep -qs '^CMAKE_CUDA_COMPILER:[A-Z]*=/' "$build_dir/CMakeCache.txt"; then
    options+=("-DCMAKE_CUDA_COMPILER=$nvcc")
  fi
elif wants aclnn_cuda; then
  die "there is no nvcc 12 or later on PATH or in /usr/local/cuda/bin; install CUDA, or set CUDACXX"
fi

# Runs that start together, as the jobs of a cluster do, take turns.
mkdir -p "$build_dir"
exec 9>"$build_dir/.lock"
flock 9

if [[ ! -f $build_dir/build.ninja ]] || ((${#options[@]} > 0)); then
  if ! cmake -S "$root" -B "$build_dir" -G Ninja --log-level=WARNING "${options[@]}" >&2; then
    name_packages "${groups[@]}"
    die "cannot configure the build"
  fi
fi
cmake --build "$build_dir" --parallel "$(nproc)" --target "${targets[@]}" >&2 </dev/null ||
  die "the build failed"
