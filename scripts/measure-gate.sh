#!/usr/bin/env bash
# Counts the gate's false alarms and catches on this machine, over configs/gate.yaml. The planted
# slowdown is in Sinc alone, so 16 of the 20 cases do not change. Its 20 tries (RUNS) take 40 minutes,
# or hours on a very noisy machine. The part `history` times that command on a year of runs.
#
#   scripts/measure-gate.sh [gates] [history]    both by default
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

runs=${RUNS:-20}
choose_parts 'gates history' "$@"
"$root/scripts/build.sh" tests
opgauge=$build_dir/bin/opgauge
slowed=$build_dir/tests/lib/libslowed.so
results=$build_dir/measure-gate
mkdir -p "$results"
cd "$results"

# tally KIND STATUS FILE: notes an alarm, and whether the comparison in FILE names a slowed case.
tally() {
  (($2 <= 1)) || die "$1 ended with exit code $2"
  (($2 == 0)) || echo "$1 alarm" >>tally
  if grep -q '^slower,sinc/' "$3"; then echo "$1 caught" >>tally; fi
}

# run NAME PERCENT ARGS...: only the slowed library heeds PERCENT. NAME.csv gets the rows alone, so
# that `compare` finds no cases that were timed in turns.
run() {
  local status=0
  SLOWED_ONLY=aclnnSinc SLOWED_PERCENT=$2 "$opgauge" run "$root/configs/gate.yaml" --mode time \
    --out "$1" --force "${@:3}" &>"$1.log" || status=$?
  cp "$1/results.csv" "$1.csv"
  if [[ $* == *--baseline* ]]; then tally "baseline-$2" "$status" "$1/compare.csv"; fi
}

# compare KIND RUN...
compare() {
  local status=0
  "$opgauge" compare "${@:2}" --format csv >compare.csv 2>/dev/null || status=$?
  tally "$1" "$status" compare.csv
}

say_counts() {
  echo "$1: $(grep -cx "$2-0 alarm" tally || true) false alarms in $runs;" \
    "$3% caught in $(grep -cx "$2-$3 caught" tally || true) of $runs"
}

# Each baseline is the run of the time before, so that no one lucky baseline decides the count.
measure_gates() {
  local bases=() i
  : >tally
  for ((i = -4; i <= 0; i++)); do
    run "same$i" 0
    bases+=("same$i.csv")
  done
  for ((i = 1; i <= runs; i++)); do
    run "same$i" 0 --baseline "same$((i - 1))"
    run "slowed$i" 10 --baseline "same$((i - 1))" --backend "$slowed"
    run "doubled$i" 100 --backend "$slowed"
    compare one-0 "${bases[-1]}" "same$i.csv"
    compare one-100 "${bases[-1]}" "doubled$i.csv"
    compare five-0 "${bases[@]: -5}" "same$i.csv"
    compare five-100 "${bases[@]: -5}" "doubled$i.csv"
    bases+=("same$i.csv")
  done
  say_counts "run --baseline" baseline 10
  say_counts "compare with one base" one 100
  say_counts "compare with five bases" five 100
}

# Each night is a copy of one real run, with 3% noise on its times. Every tenth case steps up by 20%.
measure_history() {
  "$opgauge" run --op lerps,le_scalar,lt_tensor,sinc --shapes 1..250:1 --cache warm --set rounds=10 \
    --set budget=1ms --keep-build 0 --out night --force --quiet
  rm -rf year
  for ((night = 100; night < 465; night++)); do
    mkdir -p "year/$night"
    cp night/run.json "year/$night"
    awk -F, -v OFS=, -v night="$night" '
      NR == 1 { srand(night); while ($(++column) != "median_us") continue }
      NR > 1 { $column *= (1 + 0.06 * (rand() + rand() + rand() - 1.5)) * (NR % 10 == 0 && night >= 300 ? 1.2 : 1) }
      { print }' night/results.csv >"year/$night/results.csv"
  done
  /usr/bin/time -f "history of 365 runs of 1,000 cases: %e s, %M KiB" \
    "$opgauge" history year/* --out trends --force | tail -2
}

for part in "${parts[@]}"; do
  "measure_$part"
done
say "The runs are in $results"
