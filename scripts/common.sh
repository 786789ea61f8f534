#!/usr/bin/env bash
# For the benchmarks and comparisons: builds the release binary, makes a scratch folder, and names the upstream tools.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
# Naming a package keeps the caller's own arguments from being taken for some.
# shellcheck source=scripts/setup.sh
source scripts/setup.sh coreutils
cargo build --release --locked --quiet
hunt=${CARGO_TARGET_DIR:-$PWD/target}/release/mlir-hunt
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
libraries=$(llvm-config --libdir)

# generate COUNT OPS [ROUTE]: programs for the seeds from 1, as $scratch/SEED.mlir.
generate() {
  local seed
  for ((seed = 1; seed <= $1; seed++)); do
    "$hunt" generate --route "${3:-async}" --seed "$seed" --ops "$2" >"$scratch/$seed.mlir"
  done
}

# pipeline_of FILE: what `check` would run on it.
pipeline_of() {
  { "$hunt" check --json "$1" || true; } | sed -E 's/.*"pipeline":"([^"]*)".*/\1/'
}

# run_upstream FILE PIPELINE. Buffered, the output would follow the result, and be lost in an abort.
run_upstream() {
  local result=void
  if grep -qE '@main\(\) -> i32|-> i32, sym_name = "main"' "$1"; then result=i32; fi
  mlir-opt "$1" --pass-pipeline="$2" | timeout 10 stdbuf -oL mlir-runner -O0 --entry-point-result="$result" \
    --shared-libs="$libraries/libmlir_c_runner_utils.so,$libraries/libmlir_runner_utils.so,$libraries/libmlir_async_runtime.so"
}
