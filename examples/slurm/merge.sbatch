#!/usr/bin/env bash
# Merges the shards and writes the reports. It fails if there is a new finding, if too little was tested, or if a shard cannot be read.
#SBATCH --job-name=mlir-hunt-merge
set -euo pipefail
out=$1

status=0
"$MLIR_HUNT" merge --out "$out/merged" "$out"/shard-* || status=$?
"$MLIR_HUNT" report --fail-on-new "$out/merged"
exit "$status"
