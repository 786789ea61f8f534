#!/usr/bin/env bash
# Whole hunts on each kind of compiler, in cases per CPU second and against the linked MLIR. The campaigns take turns,
# so that a change in the machine's speed falls on all. Usage: bench-toolchains.sh [CASES_PER_TURN [TURNS [SEED]]]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages jq time
cases=${1:-1000} turns=${2:-5} seed=${3:-1}
export XDG_CACHE_HOME=$scratch/cache

names=("the linked MLIR" "torch-mlir's library" "FlyDSL's library" "Debian's tools")
toolchains=(linked "$(scripts/wheel.sh torch-mlir)" "$(scripts/wheel.sh flydsl)" "$(llvm-config --prefix)")

# timed FORMAT NAME ARGUMENT...: a hunt into $scratch/NAME, whose times are added to $scratch/NAME.time.
timed() {
  local status=0
  command time --quiet --append --output "$scratch/$2.time" --format "$1" \
    "$hunt" fuzz --device sim --out "$scratch/$2" "${@:3}" >"$scratch/log" 2>&1 || status=$?
  ((status <= 1 || status == 3)) || { cat "$scratch/log" >&2 && exit "$status"; }
}

for number in "${!toolchains[@]}"; do
  for start in first second; do
    timed %e "$start-$number" --toolchain "${toolchains[number]}" --cases 0
  done
done
for _ in $(seq "$turns"); do
  for number in "${!toolchains[@]}"; do
    timed '%U %S' "hunt-$number" --toolchain "${toolchains[number]}" --cases "$cases" --seed "$seed"
  done
done

echo "| compiler | cases per CPU second | against the linked | judged | first start, s | second start, s |"
echo "|---|---|---|---|---|---|"
for number in "${!toolchains[@]}"; do
  speed=$(awk -v cases="$cases" '{ seconds += $1 + $2 } END { print NR * cases / seconds }' "$scratch/hunt-$number.time")
  judged=$(jq '100 * (.verdicts | .ok + .finding) / .cases' "$scratch/hunt-$number/campaign.json")
  printf '| %s | %.1f | %.2f | %.1f%% | %.1f | %.1f |\n' "${names[number]}" "$speed" "$(jq -n "$speed / ${linked:-$speed}")" \
    "$judged" "$(<"$scratch/first-$number.time")" "$(<"$scratch/second-$number.time")"
  linked=${linked:-$speed}
done
