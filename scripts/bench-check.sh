#!/usr/bin/env bash
# Cases per CPU second of `check -O0` and of `mlir-opt | mlir-runner -O0`, on the same 100-op programs and passes.
# Usage: bench-check.sh [PROGRAMS]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

generate "${1:-200}" 100
# A program that hits a fault is not compiled to its end by either side.
mapfile -t programs < <({ "$hunt" check --stock-runtime "$scratch"/*.mlir || true; } | sed -n 's/: ok$//p')
declare -A pipelines
for program in "${programs[@]}"; do pipelines[$program]=$(pipeline_of "$program"); done

# The user and system time of a command and all its children.
cpu_seconds() {
  local TIMEFORMAT='%3U %3S'
  { time "$@" >/dev/null 2>&1; } 2>&1 | awk '{ print $1 + $2 }'
}

all_on_stock() {
  for program in "${programs[@]}"; do run_stock "$program" "${pipelines[$program]}" || true; done
}

ours=$(cpu_seconds "$hunt" check -O0 -j1 "${programs[@]}")
stock=$(cpu_seconds all_on_stock)
awk -v count="${#programs[@]}" -v ours="$ours" -v stock="$stock" 'BEGIN {
  printf "%d programs\n", count
  printf "check -O0                    %6.1f cases per CPU second\n", count / ours
  printf "mlir-opt | mlir-runner -O0   %6.1f cases per CPU second\n", count / stock
  printf "ratio                        %6.1f\n", stock / ours
}'
