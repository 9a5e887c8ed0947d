#!/usr/bin/env bash
# Measures the kernels, a call and the tool, for docs/performance.md. Run it on an idle machine.
#
#   scripts/measure-speed.sh [kernels] [calls] [tool] [catalogue] [sums]    all by default
#
# BACKEND=cuda measures that library against PyTorch on the GPU instead; see docs/torch.md.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

backend=${BACKEND:-cpu}
export ACLNN_TORCH_DEVICE=$backend
opgauge=$build_dir/bin/opgauge
results=$build_dir/measure-speed

# Only the last columns can hold a comma, and these are none of them.
measure_kernels() {
  "$opgauge" run perf --backend "$backend" --backend torch --mode time --set rounds=5 \
    --set budget=0.3 --out "$results/perf" --force >"$results/perf.log"
  awk -F, '
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
    $column["backend"] != "torch" { share = $column["roof_pct"]; roof = $column["roof_gbps"]; next }
    $column["time_ratio"] == "" { print "PyTorch does not run " $1; next }
    {
      ratio = $column["time_ratio"]
      ++cases
      if (ratio < 1.2) near = near sprintf("  %.2fx  %s\n", ratio, $1)
      if (ratio < 0.95) ++behind
    }
    $1 ~ /^(lerps|le_scalar|lt_tensor|sinc|logspace)\/(fp32|fp16|bf16)\/(16777216|4096x4096)/ &&
    $1 !~ /=4096x1/ {
      printf "%-62s %4.0f%% of %.1f GB/s  %6.1fx PyTorch\n", $1, share, roof, ratio
      logs += log(ratio)
      ++headline
    }
    END {
      printf "Geometric mean of these %d: %.1fx\n", headline, exp(logs / headline)
      printf "Of all %d cases, %d are under 0.95x PyTorch. Under 1.2x:\n%s", cases, behind, near
    }' "$results/perf/results.csv"
}

# The libraries take turns, so that both meet the same states of the machine.
measure_calls() {
  local library
  for _ in {1..15}; do
    for library in "$backend" torch; do
      "$build_dir/tests/bin/call_benchmark" "$build_dir/lib/libaclnn_$library.so" \
        --benchmark_min_time=0.05 --benchmark_format=csv 2>"$results/calls.log" |
        awk -F '[",/]+' -v library="$library" 'NR > 1 { print $2, library, $5 }' ||
        die "$(<"$results/calls.log")"
    done
  done >"$results/calls"
  sort -k1,2 -k3,3g "$results/calls" | awk '
    NR % 15 == 1 { least = $3 }
    NR % 15 == 8 { printf "%-10s %-5s median %5.0f ns, least %5.0f ns\n", $1, $2, $3, least }'
}

# job LABEL ARGS...: the wall time of a check, and the peak memory of its largest process.
job() {
  /usr/bin/time -f "$1: %e s, %M KiB" -o "$results/time" "$opgauge" run --backend "$backend" \
    --mode check --out "$results/check" --force "${@:2}" >"$results/check.log"
  echo "$(<"$results/time"), $(($(wc -l <"$results/check/results.csv") - 1)) cases"
}

measure_tool() {
  job "One small case" --op sinc --shape 8
  job "Small cases" --op lerps,le_scalar,lt_tensor,sinc --shapes 1..50:1x1..20:1 --dtype fp32,fp16
  job "Ten times the acceptance sweep's count" --op lerps,le_scalar,lt_tensor,sinc \
    --shapes 1..50:1x1..20:1 --dtype fp32,fp16 --data "$(seq -s, -f 'uniform(-5..%g)' 50)"
  job "Acceptance and contract" acceptance contract --tolerance strict
  job "fp32 sinc on 2^28 elements, in 2 GiB of tensors" --op sinc --shape 2^28
  job "Every fp32 input of sinc" exhaustive --filter 'sinc/fp32/*' --tolerance strict
}

measure_catalogue() {
  cmake --build "$build_dir" --target judge_benchmark >&2
  "$build_dir/tests/bin/judge_benchmark" --benchmark_min_time=2 {gelu,sinc,lerps,gelu_v2}/fp32/2^24
  backend=torch job "fp32 gelu on 2^24 elements, 16 times" --op gelu --shape 2^24 \
    --data "$(seq -s, -f 'uniform(-5..%g)' 16)"
  backend=torch job "fp32 gelu on 2^28 elements, in 2 GiB of tensors" --op gelu --shape 2^28
  backend=torch job "The catalogue" catalogue
}

measure_sums() {
  local backend=torch
  job "An fp16 product of 4096 x 4096 x 4096" --op matmul --dtype fp16 --shape 4096x4096 --set N=4096
  job "fp32 softmax on 4096 x 4096" --op softmax --shape 4096x4096
  job "fp16 layer norm on 4096 x 4096" --op layer_norm --dtype fp16 --shape 4096x4096
}

choose_parts 'kernels calls tool catalogue sums' "$@"
install_packages measure
"$root/scripts/build.sh" "$backend" torch tests
mkdir -p "$results"
for part in "${parts[@]}"; do
  "measure_$part"
done
