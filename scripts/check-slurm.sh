#!/usr/bin/env bash
# Runs examples/slurm on a private one-node Slurm, kills and requeues one of four tasks, and checks the merge. Needs root.
set -euo pipefail
((EUID == 0)) || { echo "slurmd needs root" >&2 && exit 4; }
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages slurmctld slurmd slurm-client munge jq procps

readonly CASES=1600 PORT=${PORT:-16817}
host=$(hostname -s) night="$scratch/a night" daemons=()
export SLURM_CONF=$scratch/slurm.conf MLIR_HUNT=$hunt
trap 'scancel --me || true; kill "${daemons[@]}"; wait; rm -rf "$scratch"' EXIT

cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=$PORT
SlurmdPort=$((PORT + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.socket,cred_expire=5
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=2
NodeName=$host NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
END

# await SECONDS COMMAND...
await() {
  local deadline=$((SECONDS + $1))
  until "${@:2}" >/dev/null 2>&1; do
    ((SECONDS < deadline)) || { tail "$scratch"/*.log "$night"/logs/* >&2 || true; fail "timed out: ${*:2}"; }
    sleep 1
  done
}
is_idle() { sinfo --noheader --format=%T | grep -qx idle; }
is_over() { [[ -z $(squeue --noheader) ]]; }
expect() { [[ $2 == "$3" ]] || fail "$1: $2, but expected $3"; }

mungekey --create --keyfile="$scratch/munge.key"
munged --foreground --force --key-file="$scratch/munge.key" --socket="$scratch/munge.socket" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" &>"$scratch/munge.log" &
daemons+=($!)
await 20 test -S "$scratch/munge.socket"
mkdir "$scratch/state" "$scratch/spool"
for daemon in slurmctld slurmd; do
  "$daemon" -D &>"$scratch/$daemon.log" &
  daemons+=($!)
done
await 60 is_idle

read -r array _ < <(examples/slurm/submit.sh "$night" 4 --dialect async --cases "$CASES" --coverage off)
await 300 jq --exit-status '.cases >= 40' "$night/shard-2/campaign.json"
pkill -KILL --full -- "--out $night/shard-2"
killed_at=$(jq .cases "$night/shard-2/campaign.json") before=$(ls "$night/shard-2/findings")
scontrol requeue "${array}_2"
await 900 is_over

merged=$night/merged/campaign.json
((killed_at < CASES / 4)) || fail "the task had ended before it was killed"
expect "starts of the killed task" "$(grep -c '^Hunting in' "$night/logs/shard-2.log")" 2
expect cases "$(jq .cases "$merged")" "$CASES"
expect verdicts "$(jq '[.verdicts[]] | add' "$merged")" "$CASES"
expect "each shard's cases" "$(jq -c '[.parts[] | [.cases, .next, .unfinished, .has_ended]] | unique' "$merged")" \
  "[[$((CASES / 4)),$((CASES / 4)),[],true]]"
expect findings "$(ls "$night/merged/findings")" \
  "$({ echo "$before" && find "$night"/shard-*/findings -mindepth 1 -maxdepth 1 -printf '%f\n'; } | sort -u | grep .)"
expect hits "$(jq -s 'map(.hits) | add' "$night"/merged/findings/*/finding.json)" \
  "$(jq -s 'map(.hits) | add' "$night"/shard-*/findings/*/finding.json)"
cp -r "$night/merged" "$scratch/again"
"$hunt" merge --out "$scratch/again" "$night"/shard-*
diff --recursive "$night/merged" "$scratch/again"
test -s "$night/merged/report.html"
echo "Killed after $killed_at cases and requeued: nothing is lost or doubled."
