#!/usr/bin/env bash
# Measures how fair and how sharp the bound of a Python golden model is. It needs a build with the
# tests and PyTorch, and takes about 10 minutes.
#
#   scripts/measure-golden.sh [fair] [sharp]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

goldens=$root/tests/libraries/goldens
libraries=$build_dir/tests/lib

# verdicts LABEL ARGS...: runs a battery, and counts its verdicts.
verdicts() {
  local counts
  counts=$({
    "$build_dir/bin/opgauge" run "${@:2}" --python /usr/bin/python3 --mode check --out none --quiet \
      --format csv --columns verdict --no-header 2>/dev/null || true
  } | sort | uniq -c | xargs)
  printf '%-44s %s\n' "$1" "$counts"
}

fair() {
  verdicts PyTorch "$goldens/catalogue.yaml" --backend torch
  verdicts 'the example' "$root/examples/attention/attention.yaml" --backend "$libraries/libattention.so"
}

# A part of the battery is enough for each fault.
sharp() {
  local library op faults fault
  # The fault `none` shows that the library passes without one.
  while read -r library op faults; do
    for fault in none $faults; do
      PLANTED=${fault#none} verdicts "$op: $fault" --operators "$goldens/catalogue.yaml" \
        --operators "$goldens/sums.yaml" --op "$op" --set battery=types,values \
        --backend "$libraries/lib$library.so"
    done
  done <<<"catalogue log1p log1p_cancels
catalogue sigmoid sigmoid_overflows
catalogue exp exp_fp32_constant
catalogue maximum maximum_drops_first_nan
sums softmax softmax_without_maximum maximum_starts_from_zero maximum_loses_last
sums rms_norm epsilon_outside_root epsilon_left_out
sums matmul tf32_operands
sums my_attention fp16_accumulator drops_middle flash_forgets_to_rescale"
  verdicts 'the example, with its bug' "$root/examples/attention/attention.yaml" \
    --set battery=types,values --backend "$libraries/libattention_bug.so"
}

choose_parts 'fair sharp' "$@"
for part in "${parts[@]}"; do "$part"; done
