#!/usr/bin/env bash
# Measures the kernels, a call and the tool, for docs/performance.md. Run it on an idle machine.
#
#   scripts/measure-speed.sh [PART...]    all by default
#
# The parts are peers, kernels, calls, busy, checks, tool, catalogue and scale.
#
# BACKEND=cuda measures that library against PyTorch on the GPU instead; see docs/cuda.md.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

backend=${BACKEND:-cpu}
export ACLNN_TORCH_DEVICE=$backend
opgauge=$build_dir/bin/opgauge
results=$build_dir/measure-speed

# The peers take 5.4 GB, since PyPI has only the CUDA build of PyTorch.
measure_peers() {
  local torch=2.13.0 jax=0.10.2
  local peers=${XDG_CACHE_HOME:-$HOME/.cache}/opgauge/peers-$torch-$jax
  if [[ ! -e $peers/installed ]]; then
    python3 -m pip install --quiet --upgrade --no-compile --no-cache-dir --target "$peers" \
      "torch==$torch" "jax==$jax" >&2
    touch "$peers/installed"
  fi
  # Every contender gets huge pages, as our own aclrtMalloc does.
  GLIBC_TUNABLES=glibc.malloc.hugetlb=1 JAX_PLATFORMS=cpu PYTHONPATH=$peers \
    python3 -B "$root/scripts/peers/measure.py" "$build_dir/lib/libaclnn_cpu.so"
}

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

# timed ARGS...: runs the tool, and sets `seconds` and the peak `mib` of its largest process.
# Exit 1 is a finding about the library, and does not spoil the figures.
timed() {
  local kib status=0
  /usr/bin/time -q -f '%e %M' -o "$results/time" "$opgauge" "$@" &>"$results/job.log" || status=$?
  ((status <= 1)) || die "$(tail -n 3 "$results/job.log")"
  ((status == 0)) || say "exit 1: $(grep -m 1 '^fail' "$results/job.log" || tail -n 1 "$results/job.log")"
  read -r seconds kib <"$results/time"
  mib=$((kib / 1024))
}

# job LABEL ARGS...: a check.
job() {
  timed run --backend "$backend" --mode check --out "$results/check" --force "${@:2}"
  echo "$1: $seconds s, $mib MiB, $(($(wc -l <"$results/check/results.csv") - 1)) cases"
}

ranges() { seq -s, -f 'uniform(-5..%g)' "$1"; }

# rate LABEL CASES ARGS...: checks that many cases of 2^24 elements.
rate() {
  job "$1" --data "$(ranges "$2")" "${@:3}"
  awk "BEGIN { printf \"  %.1f million elements a second\n\", $2 * 2^24 / 1e6 / $seconds }"
}

# with_hogs COUNT ARGS...: as `timed`, while that many other processes want a core each.
with_hogs() {
  local i hogs=()
  for ((i = 0; i < $1; i++)); do
    # It ends with this script, however that ends.
    while kill -0 $$; do :; done 2>/dev/null &
    hogs+=($!)
  done
  timed "${@:2}"
  ((${#hogs[@]} == 0)) || kill "${hogs[@]}"
  wait
}

# busy_job LABEL ARGS...
busy_job() {
  local hogs line=$1:
  for hogs in 0 "$(nproc)" $((3 * $(nproc))); do
    with_hogs "$hogs" run --backend "$backend" --out none "${@:2}"
    line+="  $seconds s beside $hogs;"
  done
  echo "${line%;}"
}

measure_busy() {
  busy_job "The default run of example.yaml" example
  busy_job "The default run of smoke.yaml" smoke
  busy_job "A check of fp32 sinc on 2^24 elements, 4 times" --mode check --op sinc --shape 2^24 \
    --data "$(ranges 4)"
}

measure_checks() {
  local op unary
  for op in sinc lerps lt_tensor; do rate "fp32 $op" 16 --op "$op" --shape 2^24; done
  rate "fp64 sinc" 8 --op sinc --dtype fp64 --shape 2^24
  local backend=torch
  rate "fp32 gelu" 16 --op gelu --shape 2^24
  rate "fp32 softmax" 2 --op softmax --shape 4096x4096
  rate "fp16 layer norm" 1 --op layer_norm --dtype fp16 --shape 4096x4096
  job "An fp16 product of 4096 x 4096 x 4096" --op matmul --dtype fp16 --shape 4096x4096 --set N=4096
  unary=$("$opgauge" ops | awk '
    /^[a-z]/ { op = $1 }
    / tensor[, ]/ { ++tensors[op] }
    END { for (op in tensors) if (tensors[op] == 1) print op }' | sort | paste -sd,)
  job "Every 16-bit input of each operator of one tensor" --op "$unary" --dtype fp16,bf16 \
    --shape 2^16 --data bits
  cmake --build "$build_dir" --target judge_benchmark >&2
  "$build_dir/tests/bin/judge_benchmark" --benchmark_min_time=2 {sinc,lerps,gelu,gelu_v2}/fp32/2^24
}

measure_tool() {
  job "One small case" --op sinc --shape 8
  job "Conformance and invalid calls" conformance invalid-calls --tolerance strict
  job "fp32 sinc on 2^28 elements, in 2 GiB of tensors" --op sinc --shape 2^28
  job "Every fp32 input of sinc" exhaustive --filter 'sinc/fp32/*' --tolerance strict
}

measure_catalogue() {
  local backend=torch
  job "A tenth of the catalogue" catalogue --shard 1/10
}

# The first sweep has as many cases as the catalogue's.
measure_scale() {
  local times
  for times in 1 10; do
    job "Small cases" --op lerps,le_scalar,lt_tensor,sinc --shapes 1..35:1x1..10:1 \
      --dtype fp32,fp16 --data "$(ranges $((75 * times)))"
    timed compare "$results/check" "$results/check/results.csv"
    echo "  compared with themselves: $seconds s, $mib MiB"
  done
}

choose_parts 'peers kernels calls busy checks tool catalogue scale' "$@"
install_packages measure
"$root/scripts/build.sh" "$backend" torch tests
mkdir -p "$results"
for part in "${parts[@]}"; do
  "measure_$part"
done
