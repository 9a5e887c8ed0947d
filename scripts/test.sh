#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
#
#   scripts/test.sh [CTEST ARGS]    as in -R Sinc
#   scripts/test.sh --sanitize      under ASan and UBSan, in a build of their own
#   scripts/test.sh --slow          only those that take minutes and gigabytes
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

part=tests
selection=(--parallel "$(nproc)" --exclude-regex '^Slow/')
case ${1:-} in
  --sanitize)
    shift
    part=sanitized-tests
    build_dir+=/sanitize
    # A test asks for more memory than exists, and expects a refusal.
    export ASAN_OPTIONS=allocator_may_return_null=1${ASAN_OPTIONS:+:$ASAN_OPTIONS}
    # Whole acceptance sweeps would take half an hour here; other tests run slices of them.
    selection=(--parallel "$(nproc)" --exclude-regex '^Slow/|^Honest\.(Our|TheTextbook)')
    ;;
  --slow)
    shift
    selection=(--tests-regex '^Slow/')
    ;;
esac

OPGAUGE_BUILD_DIR=$build_dir "$root/scripts/build.sh" "$part"
ctest --test-dir "$build_dir" --output-on-failure --no-tests=error "${selection[@]}" "$@"
