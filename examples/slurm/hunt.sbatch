#!/usr/bin/env bash
# One shard of a hunt, as submit.sh starts it. A task that is requeued goes on where it was.
#SBATCH --job-name=mlir-hunt
#SBATCH --cpus-per-task=8
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
out=$1 shards=$2
shift 2

# Slurm signals every process of the job. Outliving that gives mlir-hunt the time to write what it has.
trap : TERM
status=0
"$MLIR_HUNT" fuzz --resume --seed "$(<"$out/seed")" --shard "$SLURM_ARRAY_TASK_ID/$shards" \
  --jobs "${SLURM_CPUS_PER_TASK:-1}" --out "$out/shard-$SLURM_ARRAY_TASK_ID" "$@" || status=$?
# Findings are for the merge to report.
exit $((status == 1 ? 0 : status))
