#!/usr/bin/env bash
# Start a one-node Slurm, run the demo through profiles/slurm, compare with a local run, and stop.
#
#     sudo apt-get install slurmctld slurmd slurm-client munge iproute2
#     sudo python3 bootstrap.py scripts/check_slurm.sh [key=value ...]
#
# All of it happens in private network, mount and process namespaces: a Slurm that this machine
# already has is neither seen nor touched, and no daemon outlives the script.
set -euo pipefail

if [[ ${1:-} != --inside ]]; then
    [[ $EUID == 0 ]] || { echo "This needs root, to make namespaces and run Slurm." >&2; exit 1; }
    for program in slurmctld slurmd sbatch munged mungekey ip snakemake; do
        command -v "$program" >/dev/null || { echo "$program is not installed." >&2; exit 1; }
    done
    scratch=$(mktemp -d)
    chmod 755 "$scratch"
    if unshare --net --mount --pid --fork --kill-child --mount-proc \
        bash "$0" --inside "$scratch" "$@"; then
        rm -rf "$scratch"
        exit 0
    fi
    echo "The check failed. Its logs are in $scratch" >&2
    exit 1
fi

scratch=$2
settings=("${@:3}")
checkout=$(cd "$(dirname "$0")/.." && pwd)
host=$(hostname -s)
mkdir "$scratch"/{etc,state,spool,cluster,local}

ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only 127.0.0.1, Slurm's address look-up fails

# The job-step plugin drops SLURM_CONF, so the config has to appear at the default place.
mount --bind "$scratch/etc" /etc/slurm
echo "CgroupPlugin=cgroup/v1" >/etc/slurm/cgroup.conf
cat >/etc/slurm/slurm.conf <<CONF
ClusterName=check
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$scratch/munge.sock
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
ReturnToService=2
MinJobAge=3600
MailProg=/bin/true
SlurmdParameters=config_overrides
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES MaxTime=INFINITE State=UP
CONF

cd "$scratch"
mungekey --create --keyfile munge.key
munged --foreground --force --key-file "$scratch/munge.key" --socket "$scratch/munge.sock" \
    --pid-file "$scratch/munge.pid" --seed-file "$scratch/munge.seed" &>munged.log &
await() {
    for _ in {1..60}; do eval "$1" && return; sleep 0.5; done
    echo "Gave up waiting for: $1" >&2
    return 1
}
await "[[ -S munge.sock ]]"
slurmctld -D &>slurmctld.log &
slurmd -D &>slurmd.log &
await '[[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]'

run() { snakemake --snakefile "$checkout/Snakefile" "$@" --config name=check "${settings[@]}"; }
# This Slurm has no accounting database.
(cd cluster && run --profile "$checkout/profiles/slurm" --slurm-status-command squeue --slurm-no-account)
(cd local && run --cores 2)

squeue --states all --format "%.4i %.10T %.5C %.10m %.10l %.8M"
if [[ $(squeue --noheader --states all --format %T | sort -u) != COMPLETED ]]; then
    echo "Not every submission completed." >&2
    exit 1
fi
for file in metrics.json predictions.csv; do
    diff {cluster,local}/results/check/$file
done
echo "Slurm and the local run gave the same metrics and predictions."
