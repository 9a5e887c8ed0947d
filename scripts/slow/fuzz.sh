#!/usr/bin/env bash
# Fuzzes our own parsers with libFuzzer, under ASan and UBSan.
#
#   scripts/slow/fuzz.sh [SECONDS [TARGET...]]    60 seconds of each target by default
#
# What they have learnt, and any input that fails, stays in build/fuzz.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

seconds=${1:-60}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || refuse "usage: scripts/slow/fuzz.sh [SECONDS [TARGET...]]"
choose_parts 'definition formula literal range shape' "${@:2}"

install_packages build fuzz
command -v clang++-19 >/dev/null || { name_packages fuzz && die "clang++-19 is missing"; }

fuzz_dir=$build_dir/fuzz
cmake -S "$root/tests/fuzz" -B "$fuzz_dir" -G Ninja --log-level=WARNING \
  -DCMAKE_CXX_COMPILER=clang++-19 >&2
cmake --build "$fuzz_dir" -j "$(nproc)" --target "${parts[@]/%/_fuzzer}" >&2

for target in "${parts[@]}"; do
  corpus=$fuzz_dir/corpus/$target
  mkdir -p "$corpus"
  split -l 1 "$root/tests/fuzz/seeds.txt" "$corpus/seed-"
  say "Fuzzing $target for $seconds s"
  "$fuzz_dir/${target}_fuzzer" "$corpus" -max_total_time="$seconds" -max_len=512 -timeout=10 \
    -verbosity=0 -print_final_stats=1 -artifact_prefix="$fuzz_dir/$target-"
done
say "Nothing was found."
