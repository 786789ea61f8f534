#!/usr/bin/env bash
# Compares `interpret` with upstream `mlir-opt | mlir-runner` on generated programs. A difference is explained if `check`
# finds a fault in that program, and the script fails if one is not. Usage: compare-upstream.sh [PROGRAMS [ROUTE]]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages jq
count=${1:-500}
ulimit -c 0

generate "$count" 100 "${2:-async}"
{ "$hunt" check --json --stock-runtime --schedules 2 "$scratch"/*.mlir || true; } >"$scratch/verdicts"

# compare FILE PIPELINE FINDING
compare() {
  local expected actual status=0 expected_status=0
  expected=$("$hunt" interpret "$1" 2>"$1.note")
  actual=$(run_upstream "$1" "$2" 2>/dev/null) || status=$?
  if grep -q aborts "$1.note"; then expected_status=134; fi
  if [[ $status == "$expected_status" && $actual == "$expected" ]]; then
    echo "agree"
  else
    echo "${3:+explained by }${3:-UNEXPLAINED: seed $(basename "$1" .mlir), status $status}"
  fi
}
export -f compare run_upstream
export hunt libraries
jq --join-output '(.file, .pipeline, if .kind then "\(.kind) in \(.pass)" else "" end) + "\u0000"' "$scratch/verdicts" |
  xargs --null -n3 -P "$(nproc)" bash -c 'compare "$@"' _ | sort | uniq -c | sort -rn | tee "$scratch/summary"
! grep -q UNEXPLAINED "$scratch/summary"
