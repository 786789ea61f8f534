#!/usr/bin/env bash
# Whole hunts on each kind of compiler, in cases per CPU second and against the linked MLIR. The hunts take turns, one seed
# at a time, so that a change in the machine's load falls on all. Usage: bench-toolchains.sh [CASES [SEED...]]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages jq time
cases=${1:-5000}
seeds=("${@:2}")
((${#seeds[@]})) || seeds=(1)
export XDG_CACHE_HOME=$scratch/cache

names=("the linked MLIR" "torch-mlir's library" "FlyDSL's library" "Debian's tools")
toolchains=(linked "$(scripts/wheel.sh torch-mlir)" "$(scripts/wheel.sh flydsl)" "$(llvm-config --prefix)")

# timed FORMAT NAME ARGUMENT...: a hunt, whose times are added to $scratch/NAME.time.
timed() {
  local status=0
  command time --quiet --append --output "$scratch/$2.time" --format "$1" \
    "$hunt" fuzz --device sim --out "$(mktemp -d -p "$scratch" "$2.XXXX")" "${@:3}" >"$scratch/log" 2>&1 || status=$?
  ((status <= 1)) || { cat "$scratch/log" >&2 && exit "$status"; }
}

for number in "${!toolchains[@]}"; do
  for start in first second; do
    timed %e "$start-$number" --toolchain "${toolchains[number]}" --cases 0
  done
done
for seed in "${seeds[@]}"; do
  for number in "${!toolchains[@]}"; do
    timed '%U %S' "hunt-$number" --toolchain "${toolchains[number]}" --cases "$cases" --seed "$seed"
  done
done

echo "| compiler | cases per CPU second | against the linked | judged | first start, s | second start, s |"
echo "|---|---|---|---|---|---|"
for number in "${!toolchains[@]}"; do
  speed=$(awk -v cases="$cases" '{ seconds += $1 + $2 } END { print NR * cases / seconds }' "$scratch/hunt-$number.time")
  judged=$(jq --slurp '100 * (map(.verdicts | .ok + .finding) | add) / (map(.cases) | add)' "$scratch/hunt-$number".????/campaign.json)
  printf '| %s | %.1f | %.2f | %.1f%% | %.1f | %.1f |\n' "${names[number]}" "$speed" "$(jq -n "$speed / ${linked:-$speed}")" \
    "$judged" "$(<"$scratch/first-$number.time")" "$(<"$scratch/second-$number.time")"
  linked=${linked:-$speed}
done
