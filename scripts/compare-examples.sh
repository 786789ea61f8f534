#!/usr/bin/env bash
# Checks the examples of each finding on another compiler. If some are fixed there and some are not, the finding may hold
# two causes. Usage: compare-examples.sh CAMPAIGN TOOLCHAIN
set -euo pipefail
campaign=$(realpath "${1:?name a campaign}")
toolchain=$(realpath "${2:?name a toolchain}")
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages jq

for route in $(jq --raw-output .route "$campaign"/findings/*/finding.json | sort -u); do
  files=()
  for finding in "$campaign"/findings/*; do
    if [[ -d $finding/examples && $(jq --raw-output .route "$finding/finding.json") == "$route" ]]; then
      files+=("$finding/reduced.mlir" "$finding"/examples/*.mlir)
    fi
  done
  ((${#files[@]} == 0)) || "$hunt" check --json --toolchain "$toolchain" --route "$route" "${files[@]}" 2>/dev/null || true
done | jq --slurp --raw-output '
  map(select(.verdict == "ok" or .verdict == "finding") | {id: (.file | capture(".*/findings/(?<id>[^/]+)").id), verdict})
  | group_by(.id) | map(select(length > 1))
  | map(select(map(.verdict) | unique | length > 1) | .[0].id) as $mixed
  | $mixed[], "\($mixed | length) of \(length) findings have examples that are fixed and examples that are not"'
