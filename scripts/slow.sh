#!/usr/bin/env bash
# Runs the checks that are too slow for CI. docs/development.md says what each proves and needs.
#
#   scripts/slow.sh [JOB...]    all of them by default
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

sweep() { "$root/scripts/run.sh" "$1" --tolerance strict --out "$build_dir/slow/$1" --force; }

run_job() {
  case $1 in
    arm | fresh | fuzz | tarball) "$root/scripts/slow/$1.sh" ;;
    clang)
      install_packages build test clang
      build_with_tests "$build_dir/slow/clang" -DCMAKE_CXX_COMPILER=clang++-22 &&
        run_tests "$build_dir/slow/clang"
      ;;
    sanitize) "$root/scripts/test.sh" --sanitize-long ;;
    slurm) "$root/scripts/test.sh" --slow -R Slow/Slurm ;;
    large) "$root/scripts/test.sh" --slow -R 'Slow/(Planted|Honest)' && sweep large ;;
    exhaustive) sweep exhaustive ;;
    catalogue)
      "$root/scripts/run.sh" catalogue --backend torch --out "$build_dir/slow/catalogue" --force
      ;;
  esac
}

choose_parts 'arm clang tarball fresh fuzz sanitize slurm large exhaustive catalogue' "$@"
report=()
status=0
for job in "${parts[@]}"; do
  start=$SECONDS
  verdict=passed
  run_job "$job" || { verdict=FAILED status=1; }
  report+=("$job: $verdict in $((SECONDS - start)) s")
done
printf '%s\n' "${report[@]}"
exit "$status"
