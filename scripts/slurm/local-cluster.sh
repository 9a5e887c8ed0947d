#!/usr/bin/env bash
# Starts a private Slurm cluster of two nodes, node1 and node2, runs a command, and stops it.
#
#   local-cluster.sh COMMAND [ARG...]
#
# Needs root. The daemons live in a temporary folder and in namespaces of their own: they see only a
# loopback interface, and end with the command however it ends.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

write_config() {
  cat <<END
ClusterName=opgauge
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/%n
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/%n.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=2,bf_interval=2
SlurmdParameters=config_overrides
ReturnToService=2
GresTypes=npu
NodeName=node1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6821 CPUs=2 Gres=npu:2
NodeName=node2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6822 CPUs=1
PartitionName=all Nodes=node1,node2 Default=YES State=UP
END
}

has_both_nodes() { [[ $(sinfo --noheader --states=idle --responding --format=%D 2>/dev/null) == 2 ]]; }

# await TEST...
await() {
  local try
  for ((try = 0; try < 300; ++try)); do
    if "$@"; then return; fi
    sleep 0.2
  done
  tail -n 20 "$state"/*.log >&2
  die "the cluster did not start"
}

start_cluster() {
  ip link set lo up
  # Slurm resolves no name unless the host has an address besides 127.0.0.1.
  ip address add 127.0.0.2/8 dev lo
  hostname localhost
  mkdir "$state"/{controller,node1,node2}
  mungekey --create --keyfile="$state/munge.key"
  munged --foreground --key-file="$state/munge.key" --socket="$state/munge.socket" \
    --pid-file="$state/munge.pid" --seed-file="$state/munge.seed" &>"$state/munge.log" &
  await test -S "$state/munge.socket"
  export SLURM_CONF=$state/slurm.conf
  write_config >"$SLURM_CONF"
  # Any two devices can stand for cards, since nothing opens them.
  printf 'NodeName=node1 Name=npu File=/dev/%s\n' null zero >"$state/gres.conf"
  slurmctld -D &>/dev/null &
  slurmd -D -N node1 &>/dev/null &
  slurmd -D -N node2 &>/dev/null &
  await has_both_nodes
}

PATH+=:/usr/sbin
if [[ ${1:-} == --inside ]]; then
  state=$2
  shift 2
  start_cluster
  "$@"
  exit
fi

(($# > 0)) || die "name a command to run in the cluster"
((EUID == 0)) || die "slurmd needs root"
install_packages slurm
state=$(mktemp -d /tmp/opgauge-slurm.XXXXXX)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state" # munged insists that all can reach its socket
setpriv --pdeathsig KILL unshare --net --uts --pid --kill-child --mount-proc \
  "${BASH_SOURCE[0]}" --inside "$state" "$@"
