#!/usr/bin/env bash
# The resident memory of one worker as it lowers, compiles and runs many cases. Usage: bench-memory.sh [CASES]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
cases=${1:-20000}

generate 500 100
# A finding would restart the worker.
cd "$scratch"
mapfile -t sound < <({ "$hunt" check ./*.mlir || true; } | sed -n 's/: ok$//p')
programs=()
while ((${#programs[@]} < cases)); do programs+=("${sound[@]}"); done

# Some more than are counted, so that the worker is still there for the last reading.
mkfifo verdicts
"$hunt" check -O0 -j1 "${programs[@]:0:cases}" "${sound[@]}" >verdicts &
supervisor=$!
done_so_far=0
printf '%8s %8s %8s\n' cases worker MiB
while read -r _; do
  if ((++done_so_far % (cases / 10) == 0 && done_so_far <= cases)); then
    read -r parent < <(cat /proc/"$supervisor"/task/*/children && echo)
    read -r worker < <(cat /proc/"$parent"/task/*/children && echo)
    printf '%8d %8d %8d\n' "$done_so_far" "$worker" "$(awk '/^VmRSS/ { print int($2 / 1024) }' "/proc/$worker/status")"
  fi
done <verdicts
wait "$supervisor"
