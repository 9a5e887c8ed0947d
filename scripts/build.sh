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
    cpu | cuda) targets+=("aclnn_$part") ;;
    torch)
      groups+=(torch)
      targets+=(aclnn_torch)
      ;;
    tests | sanitized-tests)
      groups+=(test)
      targets=(all)
      options+=(-DOPGAUGE_BUILD_TESTS=ON)
      [[ $part == tests ]] ||
        options+=(-DOPGAUGE_SANITIZE=ON -DACLNN_BUILD_CUDA=OFF -DACLNN_BUILD_TORCH=OFF)
      ;;
    *)
      say "error: unknown part '$part'; the parts are tool, cpu, cuda, torch and tests"
      exit 2
      ;;
  esac
done
[[ -z ${CI:-} ]] || options+=(-DOPGAUGE_WERROR=ON)

install_packages "${groups[@]}"

if [[ " $* " == *" torch "* ]]; then
  torch_root=$("$root/scripts/setup-torch.sh") || die "cannot set PyTorch up"
  options+=("-DTORCH_ROOT=$torch_root")
elif [[ ${targets[0]} == all ]] && torch_root=$("$root/scripts/setup-torch.sh" --find); then
  options+=("-DTORCH_ROOT=$torch_root")
fi
if [[ " $* " == *" cuda "* ]]; then
  nvcc=$(command -v "${CUDACXX:-nvcc}" || command -v /usr/local/cuda/bin/nvcc) ||
    die "there is no nvcc on PATH or in /usr/local/cuda/bin; install CUDA 12 or later, or set CUDACXX"
  # An earlier search that found nothing is remembered.
  if grep -qs '^CMAKE_CUDA_COMPILER.*NOTFOUND' "$build_dir/CMakeCache.txt"; then
    options+=("-DCMAKE_CUDA_COMPILER=$nvcc")
  fi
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
