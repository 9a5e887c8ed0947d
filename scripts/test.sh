#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests.
#
#   scripts/test.sh [CTEST ARGS]      as in -R Sinc
#   scripts/test.sh --sanitize        under ASan and UBSan, in a build of their own, but for the longest
#   scripts/test.sh --sanitize-long   the same for those longest
#   scripts/test.sh --slow            only those that take minutes and gigabytes
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

part=tests
selection=(--parallel "$(nproc)" --exclude-regex '^Slow/')
case ${1:-} in
  --sanitize | --sanitize-long)
    part=sanitized-tests
    build_dir+=/sanitize
    # A test asks for more memory than exists, and expects a refusal. Recording where each block was
    # allocated is slow; put malloc_context_size=30 in ASAN_OPTIONS to see it in a report.
    export ASAN_OPTIONS=allocator_may_return_null=1:malloc_context_size=2${ASAN_OPTIONS:+:$ASAN_OPTIONS}
    # Whole conformance sweeps would take half an hour here; other tests run slices of them.
    never='^Slow/|^Honest\.Our|/HonestFormulas\.'
    long=$(grep -v '^#' "$root/scripts/long-when-sanitized.txt" | sed 's/^/^/' | paste -sd'|')
    selection=(--parallel "$(nproc)" --exclude-regex "$never|$long")
    [[ $1 == --sanitize ]] || selection=(--parallel "$(nproc)" --tests-regex "$long")
    shift
    ;;
  --slow)
    shift
    selection=(--tests-regex '^Slow/')
    ;;
esac

OPGAUGE_BUILD_DIR=$build_dir "$root/scripts/build.sh" "$part"
ctest --test-dir "$build_dir" --output-on-failure --no-tests=error "${selection[@]}" "$@"
