#!/usr/bin/env bash
# Installs the last commit with `cargo install --git`, unpacks a release archive, and hunts with each outside the checkout.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

archive=$(scripts/release.sh "$scratch")
checkout=$PWD
cd "$scratch"
mkdir unpacked
tar --extract --file="$archive" --strip-components=1 --directory=unpacked
# As the manual has it: with no more than llvm-config on PATH.
env -u MLIR_SYS_220_PREFIX -u TABLEGEN_220_PREFIX cargo install --quiet --locked --git "file://$checkout" --root installed mlir-hunt

for way in unpacked installed; do
  status=0
  env PATH=/usr/bin:/bin "$way/bin/mlir-hunt" doctor
  env PATH=/usr/bin:/bin "$way/bin/mlir-hunt" fuzz --seed 1 --cases 200 --out "$way/hunt" || status=$?
  ((status == 1)) || fail "$way: a hunt exits with $status"
  "$way/bin/mlir-hunt" report "$way/hunt"
  "$way/bin/mlir-hunt" known mlir-22.1.8 >"$way/known.txt"
done
echo "Both hunt outside the checkout."
