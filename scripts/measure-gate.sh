#!/usr/bin/env bash
# Counts the gate's false alarms and catches on this machine, over configs/gate.yaml. The planted
# slowdown is in Sinc alone, so 16 of the 20 cases do not change. Takes about half an hour.
#
#   scripts/measure-gate.sh [turns] [stored]    both by default
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

runs=20
choose_parts 'turns stored' "$@"
"$root/scripts/build.sh" tests
opgauge=$build_dir/bin/opgauge
slowed=$build_dir/tests/lib/libslowed.so
results=$build_dir/measure-gate
rm -rf "$results"
mkdir -p "$results"
cd "$results"

# run NAME PERCENT ARGS...: only the slowed library heeds PERCENT.
run() {
  SLOWED_ONLY=aclnnSinc SLOWED_PERCENT=$2 "$opgauge" run "$root/configs/gate.yaml" --mode time \
    --out "$1" "${@:3}" >"$1.log" || (($? == 1))
}

# gate NAME RUN...: notes an alarm, and whether it names a slowed case.
gate() {
  local status=0
  "$opgauge" compare "${@:2}" --format csv >compare.csv 2>/dev/null || status=$?
  ((status <= 1)) || die "cannot compare ${*:2}"
  ((status == 0)) || echo "$1 alarm" >>tally
  if grep -q '^slower,sinc/' compare.csv; then echo "$1 caught" >>tally; fi
}

count() { grep -cx "$1" tally || true; }

measure_turns() {
  for ((i = 1; i <= runs; i++)); do
    run "turns-$i" 0 --backend cpu --backend cpu
    gate turns "turns-$i"
    run "turns-slowed-$i" 10 --backend cpu --backend "$slowed"
    gate turns-slowed "turns-slowed-$i"
  done
  echo "In turns: $(count 'turns alarm') false alarms in $runs;" \
    "10% caught in $(count 'turns-slowed caught') of $runs"
}

# Each baseline is the run of the time before, so that no one lucky baseline decides the count.
measure_stored() {
  run stored-0 0 --backend cpu
  for ((i = 1; i <= runs; i++)); do
    run "stored-$i" 0 --backend cpu
    gate stored "stored-$((i - 1))" "stored-$i"
    run "stored-slowed-$i" 25 --backend "$slowed"
    gate stored-slowed "stored-$((i - 1))" "stored-slowed-$i"
  done
  echo "Against a stored run: $(count 'stored alarm') false alarms in $runs;" \
    "25% caught in $(count 'stored-slowed caught') of $runs"
}

: >tally
for part in "${parts[@]}"; do
  "measure_$part"
done
say "The runs are in $results"
