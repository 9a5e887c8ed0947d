#!/usr/bin/env bash
# What submit.sh has Slurm run: job.sh TOOL WORKING-DIR DIR TASK ARGS
set -uo pipefail
tool=$1 working_folder=$2 folder=$3 task=$4
shift 4

# run_into NAME RUN ARGS: a job that Slurm has requeued carries on where it stopped.
run_into() {
  local again=()
  ((${SLURM_RESTART_COUNT:-0} == 0)) || again=(--resume)
  cd "$working_folder" || return 3
  "$tool" run --out "$folder/$1" "${again[@]}" "${@:2}"
}

# accept_into NAME ACCEPT ARGS: a requeued job starts again, since a load must be in one piece.
accept_into() {
  cd "$working_folder" || return 3
  "$tool" accept --out "$folder/$1" --force "${@:2}"
}

# Prints the indexes of this shard's NPUs, as in 2,3. A site may have declared them as GPUs.
allocated_npus() {
  local ranges range cards=()
  # A plain job id may stand for the whole array.
  ranges=$(scontrol --details show job "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID" |
    grep -oiP '^ +Nodes=.* GRES=(\S*,)?(npu|ascend)[^(\s]*\(IDX:\K[0-9,-]+') || ranges=${SLURM_JOB_GPUS:-}
  for range in ${ranges//,/ }; do cards+=("$(seq -s , "${range%-*}" "${range#*-}")"); done
  (IFS=, && echo "${cards[*]}")
}

# Slurm sets a variable that confines a job to its GPUs, and none for NPUs. Where the site hides the
# other cards' device files, the job is confined already.
confine_to_npus() {
  local cards file
  for file in /dev/davinci[0-9]*; do [[ ! -e $file || -r $file ]] || return 0; done
  cards=$(allocated_npus)
  [[ -z $cards ]] || export ASCEND_RT_VISIBLE_DEVICES=$cards
}

# leave_code FILE CODE
leave_code() {
  echo "$2" >"$folder/$1.part" && mv "$folder/$1.part" "$folder/$1"
  exit "$2"
}

# Every shard is named, so that merge refuses when one is not there.
merge_shards() {
  local index shards=()
  for ((index = 1; index <= $1; ++index)); do shards+=("shard-$index"); done
  "$tool" merge "${shards[@]}" --out "$folder/merged" --force
}

# The nodes that left a run are compared whatever became of the others, which fail the check.
compare_nodes() {
  local node runs=() code=1 troubles=()
  for node in "$@"; do
    if [[ ! -s node-$node.exit-code ]]; then
      troubles+=("$node did not finish its run")
    elif [[ $(<"node-$node.exit-code") != 0 ]]; then
      troubles+=("$node ended with exit code $(<"node-$node.exit-code"); see node-$node.log")
    fi
    if [[ -e node-$node/results.csv ]]; then runs+=("node-$node"); fi
  done
  if ((${#runs[@]} > 0)); then
    "$tool" fleet "${runs[@]}" --out "$folder/fleet" --force
    code=$?
  fi
  ((${#troubles[@]} > 0)) || return "$code"
  printf 'failed: node %s\n' "${troubles[@]}"
  return 1
}

cd "$folder" || exit 3
case $task in
  shard)
    confine_to_npus
    run_into "shard-$SLURM_ARRAY_TASK_ID" --shard "$SLURM_ARRAY_TASK_ID/$1" "${@:2}"
    ;;
  nodes)
    run_into "node-$1" "${@:2}"
    leave_code "node-$1.exit-code" $?
    ;;
  accept)
    accept_into "node-$1" "${@:2}"
    leave_code "node-$1.exit-code" $?
    ;;
  merge)
    merge_shards "$1"
    leave_code exit-code $?
    ;;
  certificate)
    # Every node is named, so that the certificate shows one that left nothing.
    for node in "$@"; do mkdir -p "node-$node"; done
    "$tool" fleet "${@/#/node-}" --out "$folder/fleet" --force
    leave_code exit-code $?
    ;;
  fleet)
    compare_nodes "$@"
    leave_code exit-code $?
    ;;
  *) exit 2 ;;
esac
