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
    tests)
      groups+=(test)
      targets=(all)
      options+=(-DOPGAUGE_BUILD_TESTS=ON)
      ;;
    *)
      say "error: unknown part '$part'; the parts are tool, cpu, cuda, torch and tests"
      exit 2
      ;;
  esac
done
[[ -z ${CI:-} ]] || options+=(-DOPGAUGE_WERROR=ON)

install_packages "${groups[@]}"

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
