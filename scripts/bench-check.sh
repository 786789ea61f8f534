#!/usr/bin/env bash
# Cases per CPU second of `check`, compiled and only interpreted, and of `mlir-opt | mlir-runner -O0`, on the same 100-op programs and passes.
# Usage: bench-check.sh [PROGRAMS]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

generate "${1:-400}" 100
# A program that hits a fault is not compiled to its end by either side.
mapfile -t programs < <({ "$hunt" check --stock-runtime "$scratch"/*.mlir || true; } | sed -n 's/: ok$//p')
declare -A pipelines
for program in "${programs[@]}"; do pipelines[$program]=$(pipeline_of "$program"); done

# seconds FORMAT COMMAND...: the sum of the times that FORMAT names, of a command and all its children.
seconds() {
  local TIMEFORMAT=$1
  { time "${@:2}" >/dev/null 2>&1; } 2>&1 | awk '{ print $1 + $2 }'
}

# share_on_upstream ROUND: that round's share of the programs.
share_on_upstream() {
  local index
  for ((index = $1; index < ${#programs[@]}; index += rounds)); do
    run_upstream "${programs[index]}" "${pipelines[${programs[index]}]}" || true
  done
}

# The same passes, down to the LLVM dialect.
printf '%s\n' 'name = "lowered"' 'then = "async"' 'executes = false' >"$scratch/lowered.toml"
# A shared machine changes its speed from minute to minute, so the sides take turns.
rounds=6
cpu='%3U %3S'
for ((round = 0; round < rounds; round++)); do
  echo "upstream $(seconds "$cpu" share_on_upstream "$round")"
  echo "compiled $(seconds "$cpu" "$hunt" check -O0 -j1 "${programs[@]}")"
  echo "interpreted $(seconds "$cpu" "$hunt" check --interpret-only -j1 "${programs[@]}")"
  echo "lowered $(seconds "$cpu" "$hunt" check --route "$scratch/lowered.toml" -j1 "${programs[@]}")"
  echo "one $(seconds %3R "$hunt" check -O0 -j1 "${programs[@]}")"
  echo "two $(seconds %3R "$hunt" check -O0 -j2 "${programs[@]}")"
done | awk -v count="${#programs[@]}" -v rounds="$rounds" '
  function row(label, name) {
    printf "%-28s %6.1f, %.1f times that\n", label, count * rounds / total[name], total["upstream"] * rounds / total[name]
  }
  { total[$1] += $2 }
  END {
    printf "%d programs\n", count
    printf "mlir-opt | mlir-runner -O0   %6.1f cases per CPU second\n", count / total["upstream"]
    row("check -O0", "compiled")
    row("all passes, but no compiling", "lowered")
    row("check --interpret-only", "interpreted")
    printf "two workers against one      %6.2f\n", total["one"] / total["two"]
  }'
