#!/usr/bin/env bash
# Runs a sweep or an acceptance as Slurm jobs, waits, and exits with the verdict.
#
#   submit.sh shards COUNT DIR [OPTION...] -- RUN ARGS    a job array, then `opgauge merge`
#   submit.sh nodes LIST DIR [OPTION...] -- RUN ARGS      one run on each node, then `opgauge fleet`
#   submit.sh accept LIST DIR [OPTION...] -- ARGS         `opgauge accept` on each node, then one certificate
#
# DIR must be new or empty. --no-wait prints the last job's id and returns; every other OPTION is
# sbatch's. $OPGAUGE names the tool.
set -euo pipefail
here=$(CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# stop CODE MESSAGE
stop() {
  printf 'error: %s\n' "$2" >&2
  exit "$1"
}

find_tool() {
  if [[ -n ${OPGAUGE:-} ]]; then
    command -v "$OPGAUGE"
  else
    command -v "${OPGAUGE_BUILD_DIR:-$here/../../build}/bin/opgauge" ||
      command -v "$here/../../bin/opgauge" || command -v opgauge
  fi
}

# submit LOG SBATCH-OPTION... -- TASK ARGS: adds the job's id to `jobs`.
submit() {
  # To Slurm, the whole path of a log is a pattern.
  local own=(--output="${folder//%/%%}/$1") id
  shift
  while [[ $1 != -- ]]; do own+=("$1") && shift; done
  shift
  id=$(sbatch "${options[@]}" "${own[@]}" --parsable --nodes=1 --ntasks=1 --chdir="$folder" \
    --open-mode=append "$here/job.sh" "$tool" "$PWD" "$folder" "$@") ||
    stop 3 "sbatch refused the job"
  jobs+=("${id%%;*}")
}

# afterany, since a run that failed or was lost must be reported too.
submit_last() {
  local IFS=:
  submit "$1.log" --job-name="opgauge-$1" --dependency="afterany:${jobs[*]}" -- "$@"
}

submit_shards() {
  submit shard-%a.log "${limits[@]}" --job-name=opgauge-shard --array="1-$target" \
    -- shard "$target" "$@"
  submit_last "$last" "$target"
}

submit_nodes() {
  local node
  for node in "${nodes[@]}"; do
    submit "node-$node.log" "${limits[@]}" --job-name=opgauge-node --nodelist="$node" \
      --exclusive -- "$kind" "$node" "$@"
  done
  submit_last "$last" "${nodes[@]}"
}

# A controller that does not answer says nothing about the job.
has_left_the_queue() {
  local state
  if state=$(squeue --noheader --jobs="$1" --format=%T 2>&1); then
    [[ -z $state ]]
  else
    [[ $state == *'Invalid job id'* ]]
  fi
}

# The verdict is a file, since `sbatch --wait` cannot tell every cancelled job from one that passed.
wait_for_verdict() {
  local second misses=0
  for ((second = 1; misses < 2; ++second)); do
    # Listing the folder makes NFS look at it again.
    ls "$folder" >/dev/null
    [[ ! -s $folder/exit-code ]] || return 0
    if ((second % 10 == 0)) && has_left_the_queue "${jobs[-1]}"; then ((++misses)); fi
    sleep 1
  done
  stop 3 "job ${jobs[-1]} ended without a verdict; see the logs in $folder"
}

usage="say 'shards COUNT', 'nodes LIST' or 'accept LIST', then DIR [OPTION...] -- RUN ARGS"
if [[ ${1:-} == --help ]]; then exec sed -n '2,/^set/s/^# \?//p' "${BASH_SOURCE[0]}"; fi
[[ $# -ge 4 && $3 != -* ]] || stop 2 "$usage"
kind=$1 target=$2 folder=$3
shift 3
options=() limits=() waits=true
while (($# > 0)) && [[ $1 != -- ]]; do
  case $1 in
    --no-wait) waits=false ;;
    --deadline=*) limits+=("$1") ;; # the last job must outlive it
    -?*) options+=("$1") ;;
    *) stop 2 "'$1' is no option; write sbatch's as --name=value, and opgauge's after --" ;;
  esac
  shift
done
(($# > 1)) || stop 2 "$usage"
shift
for word in "$@"; do
  case ${word%%=*} in
    --out | --shard | --force | --resume) stop 2 "${word%%=*} is for this script to set" ;;
    -) stop 2 "a job has no standard input; name a config file" ;;
  esac
done

command -v sbatch >/dev/null || stop 3 "there is no sbatch here"
tool=$(find_tool) || stop 3 "cannot find opgauge; build it, or set OPGAUGE to its path"
tool=$(realpath --no-symlinks -- "$tool")
case $kind in
  shards) [[ $target =~ ^[1-9][0-9]*$ ]] || stop 2 "'$target' is not a number of shards" ;;
  nodes | accept)
    mapfile -t nodes < <(scontrol show hostnames "$target" | sort -uV)
    ((${#nodes[@]} > 0)) || stop 2 "'$target' is not a list of nodes, such as gpu[01-16]"
    ;;
  *) stop 2 "$usage" ;;
esac
declare -A last_task=([shards]=merge [nodes]=fleet [accept]=certificate)
last=${last_task[$kind]}
folder=$(realpath --canonicalize-missing --no-symlinks -- "$folder")
[[ $folder != *\\* ]] || stop 2 "Slurm cannot write logs to a path with a backslash: $folder"
mkdir -p "$folder" || stop 3 "cannot create $folder"
# An earlier run's shard must never stand in for a lost one.
[[ -z $(ls -A "$folder") ]] || stop 2 "$folder is not empty; name another folder"

# Whatever ends this script early takes its jobs along.
jobs=()
trap '((${#jobs[@]} == 0)) || scancel --quiet "${jobs[@]}"' EXIT
if [[ $kind == shards ]]; then submit_shards "$@"; else submit_nodes "$@"; fi
printf 'submitted jobs %s; logs and reports: %s\n' "${jobs[*]}" "$folder" >&2
if ! $waits; then
  trap - EXIT
  echo "${jobs[-1]}"
  exit
fi
wait_for_verdict
trap - EXIT
cat "$folder/$last.log"
exit "$(<"$folder/exit-code")"
