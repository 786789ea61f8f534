#!/usr/bin/env bash
# Submits a hunt as a job array, and a job that merges it when every task is over. Prints the IDs of both.
# Usage: submit.sh DIR SHARDS OPTIONS_OF_FUZZ...
# DIR and mlir-hunt must be visible on every node. Slurm's options come from SBATCH_PARTITION, SBATCH_TIMELIMIT and so on.
set -euo pipefail
usage='usage: submit.sh DIR SHARDS OPTIONS_OF_FUZZ...'
out=$(realpath --canonicalize-missing -- "${1:?$usage}") shards=${2:?$usage}
shift 2
here=$(dirname "$(realpath "$0")")
MLIR_HUNT=$(realpath "$(command -v "${MLIR_HUNT:-mlir-hunt}")")
export MLIR_HUNT

# All tasks need one seed, and so does a second submission that resumes this one.
mkdir -p "$out/logs"
[[ -e $out/seed ]] || date +%s >"$out/seed"
logs=${out//%/%%}/logs
hunt=$(sbatch --parsable --array="0-$((shards - 1))" --output="$logs/shard-%a.log" "$here/hunt.sbatch" "$out" "$shards" "$@")
merge=$(sbatch --parsable --dependency="afterany:${hunt%%;*}" --output="$logs/merge.log" "$here/merge.sbatch" "$out")
echo "${hunt%%;*} ${merge%%;*}"
