#!/usr/bin/env bash
# Tries the CUDA library on this host's GPU, and leaves one folder of results.
#
#   check-gpu.sh [--out DIR] [--seconds N] [TARBALL | FOLDER]
#
# It tries the unpacked tarball that it is in, or else the tarball or build that is named, or else
# this checkout's build. DIR must be new or empty; by default it is a new folder in reports/. The
# steps share N seconds, 450 by default. It exits 1 if a step failed.
set -uo pipefail
here=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# When each step must end, in percent of the time. What a step leaves over goes to the next.
declare -A ends_at=([host]=2 [gpu-tests]=15 [smoke]=19 [conformance]=46 [pytorch]=50
  [speed-large]=76 [speed]=88 [memcheck]=94 [racecheck]=100)

# stop CODE MESSAGE
stop() {
  printf 'error: %s\n' "$2" >&2
  exit "$1"
}

report() { printf '%s\n' "$@" | tee -a "$out/summary.txt"; }

# record STEP VERDICT NOTE
record() {
  [[ $2 != FAILED ]] || failures+=("$1")
  [[ $2 != "not run" ]] || not_run+=("$1")
  report "$(printf '%-12s %-8s %4d s  %s' "$1" "$2" $((SECONDS - recorded_at)) "$3")"
  recorded_at=$SECONDS
}

# start STEP LOG COMMAND...: runs until STEP must end. In the background, it does not delay Ctrl-C.
start() {
  local limit=$((seconds * ends_at[$1] / 100 - SECONDS))
  timeout --kill-after=5 $((limit > 1 ? limit : 1)) "${@:3}" </dev/null &>"$out/$2.log" &
}

# finish JOB: sets `trouble` if it did not end well.
finish() {
  wait "$1" 2>/dev/null
  local code=$?
  case $code in
    0) trouble= ;;
    124 | 137) trouble="out of time, or killed" ;;
    *) trouble="exit code $code" ;;
  esac
  [[ -z $trouble ]]
}

# attempt STEP COMMAND...
attempt() {
  start "$1" "$@"
  finish $!
}

# conclude STEP PATTERN: records the step, and quotes the lines of its log that match.
conclude() {
  if [[ -n $trouble ]]; then record "$1" FAILED "$trouble; see $1.log"; else record "$1" passed ""; fi
  { grep -E "$2" "$out/$1.log" || tail -n 1 "$out/$1.log"; } | head -n 6 | cut -c 1-300 |
    while IFS= read -r line; do report "    $line"; done
}

describe_host() {
  local command
  for command in 'date -u' 'uname -a' 'cat /etc/os-release' 'getconf GNU_LIBC_VERSION' lscpu \
    'free -h' 'printenv CUDA_VISIBLE_DEVICES' 'nvidia-smi -L' nvidia-smi 'nvidia-smi -q'; do
    printf '\n$ %s\n' "$command"
    $command
  done
  return 0
}

# The facts are for the reader. Whether there is a GPU is for the library to say.
host_step() {
  attempt host bash -c "$(declare -f describe_host); describe_host"
  report "$("$tool" --version 2>&1) from $subject, on $HOSTNAME" \
    "$(grep -E '^GPU [0-9]+: ' "$out/host.log" || echo 'nvidia-smi shows no GPU')" ""
}

# test_step STEP COMMAND...: GoogleTest exits 0 when it skips a test, or finds none.
test_step() {
  if attempt "$@"; then
    grep -q '^\[  PASSED  \] [1-9]' "$out/$1.log" || trouble="no test ran"
    ! grep -q '^\[  SKIPPED \]' "$out/$1.log" || trouble="a test was skipped"
  fi
  conclude "$1" '^\[  (PASSED|FAILED|SKIPPED) +\] [0-9]+ test|^=+ [A-Z]+ SUMMARY'
}

# run_step STEP RUN ARGS
run_step() {
  attempt "$1" "$tool" run --backend cuda "${@:2}" --set require.max_skips=0 --out "$out/$1"
  conclude "$1" '^[a-z]+ on device |x the time of |^(opgauge: error|unmet requirement):'
}

# The torch library is tied to one libtorch, so it is built here, while the first steps run.
start_torch_build() {
  local kernels=$tree/source/kernels
  [[ -d $kernels ]] || kernels=$here/../kernels
  if ! torch_root=$("$here/setup-torch.sh" --find); then
    no_torch="neither TORCH_ROOT nor python3 has PyTorch 2.4 or later"
  elif ! command -v cmake >/dev/null || ! command -v "${CXX:-c++}" >/dev/null; then
    no_torch="PyTorch is here, but its backend needs CMake and a C++ compiler"
  else
    ! command -v ninja >/dev/null || export CMAKE_GENERATOR=Ninja
    # shellcheck disable=SC2016 # for the inner shell
    start conformance pytorch-build bash -ec '
      cmake -S "$1" -B "$2" -DTORCH_ROOT="$3" -DACLNN_BUILD_CPU=OFF -DACLNN_BUILD_CUDA=OFF
      cmake --build "$2" --target aclnn_torch --parallel 4' bash "$kernels" "$work/torch" "$torch_root"
    torch_build=$!
  fi
}

# Sets `peer` only if PyTorch works on the GPU: a backend that does not would end the runs that
# time our own.
torch_step() {
  local alone="the speed steps run without it" folder
  local backend=(--backend "torch=$work/torch/lib/libaclnn_torch.so")
  if [[ -n $no_torch ]]; then
    record pytorch "not run" "$no_torch; $alone"
    return
  fi
  if ! finish "$torch_build"; then
    record pytorch FAILED "its backend was not built ($trouble; see pytorch-build.log); $alone"
    return
  fi
  # A wheel keeps CUDA's libraries beside it, and some of them open others by name.
  for folder in "$torch_root"/../nvidia/*/lib; do
    [[ ! -d $folder ]] || export LD_LIBRARY_PATH=$folder${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  done
  if ! attempt pytorch "$tool" run "${backend[@]}" --op lerps,sinc --shape 4096 --set rounds=1 \
    --set budget=10ms --out "$out/pytorch"; then
    trouble="it does not load or does not work, so $alone; $trouble"
  elif grep -q '(torch-cuda: ' "$out/pytorch.log"; then
    peer=("${backend[@]}" --gate off)
  else
    record pytorch "not run" "the PyTorch in $torch_root runs on the CPU, not the GPU; $alone"
    return
  fi
  conclude pytorch '^torch on device |^opgauge: error:'
}

sanitizer_step() {
  local sanitizer
  if sanitizer=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin command -v compute-sanitizer); then
    test_step "$1" "$sanitizer" --tool "$1" --error-exitcode 1 "$tests" \
      --gtest_filter='Paths.*:*Layout.*'
  else
    record "$1" "not run" "there is no compute-sanitizer on PATH or in CUDA_HOME"
  fi
}

read_arguments() {
  out='' seconds=450 subject=''
  while (($# > 0)); do
    case $1 in
      --help) exec sed -n '2,/^set/s/^# \?//p' "${BASH_SOURCE[0]}" ;;
      --out | --seconds)
        [[ -n ${2:-} ]] || stop 2 "$1 needs a value"
        printf -v "${1#--}" %s "$2"
        shift
        ;;
      -*) stop 2 "'$1' is no option; see --help" ;;
      *)
        [[ -z $subject ]] || stop 2 "name one tarball or folder, not both '$subject' and '$1'"
        subject=$1
        ;;
    esac
    shift
  done
  [[ $seconds =~ ^[1-9][0-9]{0,5}$ ]] || stop 2 "'$seconds' is not a number of seconds"
}

# A tarball and a build have the same layout.
find_tree() {
  if [[ -z $subject ]]; then
    subject=${here%/*}
    [[ -e $subject/bin/opgauge ]] || subject=${OPGAUGE_BUILD_DIR:-$subject/build}
  fi
  tree=$(realpath -ms -- "$subject")
  if [[ -f $tree ]]; then
    { mkdir "$work/tree" && tar -C "$work/tree" --strip-components=1 -xzf "$tree"; } ||
      stop 2 "cannot unpack $subject"
    tree=$work/tree
  fi
  tool=$tree/bin/opgauge tests=$tree/tests/bin/cuda_gpu_test configs=$tree/share/opgauge/configs
  [[ -x $tool ]] || stop 2 "$subject has no bin/opgauge; name a tarball of scripts/package.sh, or a build"
}

claim_results_folder() {
  out=$(realpath -ms -- "${out:-reports/gpu-$(date -u +%Y%m%dT%H%M%SZ)-$$}")
  { mkdir -p "$out" && [[ -w $out ]]; } || stop 3 "cannot write to $out"
  # Of two checks that start together, only one can create the file.
  { [[ -z $(ls -A "$out") ]] && (set -o noclobber && : >"$out/summary.txt"); } ||
    stop 2 "$out is not empty; name another folder"
}

clean_up() {
  local job
  for job in $(jobs -pr); do kill "$job"; done
  wait
  rm -rf "$work"
}

read_arguments "$@"
work=$(mktemp -d) || exit 3
trap clean_up EXIT
find_tree
claim_results_folder
trap 'report "" "FAILED: the check was stopped before its end"; exit 130' INT TERM HUP

# No setting of the caller's may leave out tests, or keep PyTorch off the GPU.
unset "${!GTEST_@}" ACLNN_TORCH_DEVICE
export RC_PARAMS=seed=1
failures=() not_run=() peer=() no_torch='' recorded_at=0

start_torch_build
host_step
test_step gpu-tests "$tests"
run_step smoke "$configs/smoke.yaml" --tolerance strict
run_step conformance "$configs/conformance.yaml" --tolerance strict
torch_step
# Setting a round up takes longer than its samples do, so the rounds are few.
run_step speed-large "$configs/perf-large.yaml" "${peer[@]}" --set rounds=2
run_step speed "$configs/perf.yaml" "${peer[@]}" --mode time --set rounds=2 --set budget=40ms
sanitizer_step memcheck
sanitizer_step racecheck

if ((${#failures[@]} == 0)); then report "" "Passed."; else report "" "FAILED: ${failures[*]}"; fi
((${#not_run[@]} == 0)) || report "Not run: ${not_run[*]}"
echo "results: $out"
((${#failures[@]} == 0))
