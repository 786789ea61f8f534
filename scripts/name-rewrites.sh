#!/usr/bin/env bash
# Prints the rewrite that is named for each case in corpus/findings.
# Usage: name-rewrites.sh [OPTION OF CHECK...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

for case in corpus/findings/*.mlir; do
  read -ra options < <(sed -n '1s|^// check: ||p' "$case")
  rewrite=$({ "$hunt" check "$case" "${options[@]}" "$@" || true; } | sed -n 's/^    rewrite: //p')
  echo "$(basename "$case" .mlir): ${rewrite:-none}"
done
