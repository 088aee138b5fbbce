#!/usr/bin/env bash
# Runs a command against a throwaway one-node Slurm on loopback, waits for the jobs that it
# submits, and stops the daemons again. It needs Debian's slurm-wlm and munge, and root:
#   scripts/slurm-trial.sh scripts/slurm.sh configs/quick.toml 3 results/trial
set -euo pipefail

if (($# == 0)); then
    echo "usage: $0 COMMAND [ARGUMENT]..." >&2
    exit 2
fi
# The daemons listen on the address of the host's name.
address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }') || true
if [[ $address != 127.* ]]; then
    echo "error: $(hostname) must resolve to a loopback address, not to '$address'" >&2
    exit 2
fi

state=$(mktemp -d)
chmod 755 "$state"
daemons=()
stop() {
    # Jobs would outlive the daemons.
    if ((${#daemons[@]} == 3)); then timeout 5 scancel --partition trial 2>/dev/null || true; fi
    kill "${daemons[@]}" 2>/dev/null || true
    wait
    rm -rf "$state"
}
trap stop EXIT

# Retries a command for half a minute, and shows the daemons' logs if it never succeeds.
await() {
    for _ in {1..150}; do
        if "$@" 2>/dev/null; then return; fi
        sleep 0.2
    done
    tail "$state"/*.log >&2
    exit 1
}
node_is_idle() { [[ $(sinfo --noheader --format %t) == idle ]]; }

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$state/munge.socket
SlurmUser=root
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=trial Nodes=localhost Default=YES State=UP
CONF

mungekey --create --keyfile "$state/munge.key"
munged --foreground --key-file "$state/munge.key" --socket "$state/munge.socket" \
    --pid-file "$state/munged.pid" --seed-file "$state/munged.seed" &>"$state/munged.log" &
daemons+=($!)
await test -S "$state/munge.socket"
slurmctld -D &>"$state/slurmctld.log" &
daemons+=($!)
slurmd -D -N localhost &>"$state/slurmd.log" &
daemons+=($!)
await node_is_idle

"$@"
while [[ -n $(squeue --noheader) ]]; do sleep 1; done
