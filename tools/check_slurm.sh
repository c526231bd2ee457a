#!/usr/bin/env bash
# Run the demo through profiles/slurm on a real Slurm, and compare its tables with a local run's.
#
# It installs and starts a one-node cluster on loopback, so run it as root on a disposable Debian
# machine, after `make install`. It will not touch a Slurm that is already configured.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
conf=/etc/slurm/slurm.conf # the executor plugin reads it from nowhere else
if [ -e "$conf" ]; then
  echo "$conf exists: this machine has a Slurm of its own." >&2
  exit 1
fi
if ! command -v slurmctld >/dev/null; then
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends slurm-wlm munge
fi

work=$(mktemp -d)
daemons=()
stop() {
  kill "${daemons[@]}" 2>/dev/null || true
  rm -f "$conf"
}
trap stop EXIT

host=$(hostname -s)
cat >"$conf" <<CONF
ClusterName=icimark
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=$host NodeAddr=127.0.0.1 CPUs=8 RealMemory=32000 State=UNKNOWN
PartitionName=main Nodes=$host Default=YES MaxTime=INFINITE State=UP
CONF
mkdir -p "$work"/{state,spool,local,cluster} /run/munge
chown munge: /run/munge
if ! munge -n >/dev/null 2>&1; then
  setpriv --reuid=munge --regid=munge --clear-groups munged --foreground >"$work/munged.log" 2>&1 &
  daemons+=($!)
fi
timeout 30 sh -c 'until munge -n >/dev/null 2>&1; do sleep 1; done'
for daemon in slurmctld slurmd; do
  $daemon -D >"$work/$daemon.log" 2>&1 &
  daemons+=($!)
done
timeout 60 sh -c 'until sinfo -h -o %T 2>/dev/null | grep -qx idle; do sleep 1; done'

export PATH="$root/.venv/bin:$PATH"
demo=(--snakefile "$root/Snakefile" --configfile "$root/config/demo.yaml")
(cd "$work/local" && snakemake --cores all "${demo[@]}")
(cd "$work/cluster" && snakemake --profile "$root/profiles/slurm" "${demo[@]}" \
  --slurm-status-command squeue --slurm-no-account) # this cluster keeps no accounts

tables() {
  cd "$work/$1/results/demo"
  find . \( -name '*.tsv' -o -path './models/*.json' \) -not -path './benchmarks/*' | sort | xargs sha256sum
}
diff <(tables local) <(tables cluster)
echo "$(tables cluster | wc -l) tables and models are identical on Slurm and locally. They are in $work."
