#!/usr/bin/env bash
# Measures how fair and how sharp the bound of a Python golden model is. It needs a build with the
# tests and PyTorch, and takes about 20 minutes on two cores.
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
  local fault op
  while read -r fault op; do
    PLANTED=$fault verdicts "$fault in $op" "$goldens/catalogue.yaml" --op "$op" \
      --set battery=types,values --backend "$libraries/libcatalogue.so"
  done <<<"log1p_cancels log1p
sigmoid_overflows sigmoid
exp_fp32_constant exp
maximum_drops_first_nan maximum"
  while read -r fault op; do
    PLANTED=$fault verdicts "$fault in $op" "$goldens/catalogue.yaml" --operators "$goldens/sums.yaml" \
      --op "$op" --set battery=types,values --backend "$libraries/libsums.so"
  done <<<"softmax_without_maximum softmax
maximum_starts_from_zero softmax
maximum_loses_last softmax
epsilon_outside_root rms_norm
epsilon_left_out rms_norm
fp16_accumulator my_attention
drops_middle my_attention
tf32_operands my_attention
flash_forgets_to_rescale my_attention"
  verdicts 'the example, with its bug' "$root/examples/attention/attention.yaml" \
    --set battery=types,values --backend "$libraries/libattention_bug.so"
}

choose_parts 'fair sharp' "$@"
for part in "${parts[@]}"; do "$part"; done
