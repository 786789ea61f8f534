#!/usr/bin/env bash
# Cases per CPU second of `check`, compiled and only interpreted, and of `mlir-opt | mlir-runner -O0`, on the same 100-op programs and passes.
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

wall_seconds() {
  local TIMEFORMAT=%3R
  { time "$@" >/dev/null 2>&1; } 2>&1
}

# The same passes, down to the LLVM dialect.
printf '%s\n' 'name = "lowered"' 'then = "async"' 'executes = false' >"$scratch/lowered.toml"
compiled=$(cpu_seconds "$hunt" check -O0 -j1 "${programs[@]}")
lowered=$(cpu_seconds "$hunt" check --route "$scratch/lowered.toml" -j1 "${programs[@]}")
interpreted=$(cpu_seconds "$hunt" check --interpret-only -j1 "${programs[@]}")
stock=$(cpu_seconds all_on_stock)
one=$(wall_seconds "$hunt" check -O0 -j1 "${programs[@]}")
two=$(wall_seconds "$hunt" check -O0 -j2 "${programs[@]}")
awk -v count="${#programs[@]}" -v compiled="$compiled" -v lowered="$lowered" -v interpreted="$interpreted" -v stock="$stock" \
  -v one="$one" -v two="$two" 'BEGIN {
  printf "%d programs\n", count
  printf "mlir-opt | mlir-runner -O0   %6.1f cases per CPU second\n", count / stock
  printf "check -O0                    %6.1f, %.1f times that\n", count / compiled, stock / compiled
  printf "all passes, but no compiling %6.1f, %.1f times that\n", count / lowered, stock / lowered
  printf "check --interpret-only       %6.1f, %.1f times that\n", count / interpreted, stock / interpreted
  printf "two workers against one      %6.2f\n", one / two
}'
