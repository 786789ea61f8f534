#!/usr/bin/env bash
# Hunts with and without guidance, side by side with one job each, and counts blocks and faults.
# Usage: bench-guidance.sh [TIME [SEED...]]. DIALECTS may name some, such as "tensor affine".
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages jq time
duration=${1:-3m}
read -ra dialects <<<"${DIALECTS:-}"
seeds=("${@:2}")
((${#seeds[@]})) || seeds=(1 2 3)

echo "| seed | \`--coverage\` | CPU seconds | cases | blocks | findings | symptoms |"
echo "|---|---|---|---|---|---|---|"
for seed in "${seeds[@]}"; do
  for use in report guide; do
    command time --quiet --output "$scratch/$seed-$use.time" --format '%U %S' \
      "$hunt" fuzz --coverage "$use" --time "$duration" --seed "$seed" -j1 --device sim "${dialects[@]/#/--dialect=}" --out "$scratch/$seed-$use" >/dev/null 2>&1 &
  done
  wait
  for use in report guide; do
    out=$scratch/$seed-$use
    echo "| $seed | $use | $(awk '{ printf "%d", $1 + $2 }' "$out.time") | $(jq .cases "$out/campaign.json")" \
      "| $(jq .reached "$out/coverage.json") | $(jq --slurp --raw-output '"\(length) | \(map(.symptom) | unique | length)"' "$out"/findings/*/finding.json) |"
  done
done
