#!/usr/bin/env bash
# Compares `interpret` with upstream `mlir-opt | mlir-runner` on generated programs. A difference is explained if `check`
# finds a fault in that program, and the script fails if one is not. Usage: compare-upstream.sh [PROGRAMS [ROUTE]]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
count=${1:-500}
ulimit -c 0

generate "$count" 100 "${2:-async}"
for ((seed = 1; seed <= count; seed++)); do
  program=$scratch/$seed.mlir
  expected=$("$hunt" interpret "$program" 2>"$scratch/note")
  status=0
  actual=$(run_upstream "$program" "$(pipeline_of "$program")" 2>/dev/null) || status=$?
  if grep -q aborts "$scratch/note"; then expected_status=134; else expected_status=0; fi
  if [[ $status == "$expected_status" && $actual == "$expected" ]]; then
    echo "agree"
  else
    verdict=$({ "$hunt" check --stock-runtime "$program" || true; } | sed -n '1s/.*: finding: //p')
    echo "${verdict:+explained by }${verdict:-UNEXPLAINED: seed $seed, status $status}"
  fi
done | sort | uniq -c | sort -rn | tee "$scratch/summary"
! grep -q UNEXPLAINED "$scratch/summary"
