#!/usr/bin/env bash
# Counts the verdicts on generated programs, with a route's default passes and the simulator.
# Usage: count-verdicts.sh ROUTE [PROGRAMS]
set -euo pipefail
route=${1:?name a route, such as gpu or acc-gpu}
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

generate "${2:-10000}" 100 "$route"
cd "$scratch"
# A program that does not verify is counted as an error.
{ "$hunt" check --route "$route" --device sim --schedules 2 ./*.mlir 2>&1 || true; } |
  grep -v '^ ' | sed 's/^[^ ]*\.mlir: //' | sort | uniq -c | sort -rn
