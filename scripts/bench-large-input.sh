#!/usr/bin/env bash
# The time and the memory of `check` on model dumps of growing size. Usage: bench-large-input.sh [MEGABYTES...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"
install_packages time
(($# > 0)) || set -- 100 1000

echo "| text, MB | seconds for each 100 MB | the largest process, in file sizes |"
echo "|---|---|---|"
for megabytes; do
  for ((number = 0; number < megabytes / 20; number++)); do
    printf 'memref.global @weights%d : memref<10000000xi8> = dense<"0x' "$number"
    head -c 10000000 /dev/urandom | basenc --base16 --wrap=0
    echo '">'
  done >"$scratch/model.mlir"
  command time --output "$scratch/time" --format '%e %M' "$hunt" check "$scratch/model.mlir" --passes cse >/dev/null
  awk -v size="$megabytes" '{ printf "| %d | %.1f | %.1f |\n", size, 100 * $1 / size, $2 / 1000 / size }' "$scratch/time"
done
