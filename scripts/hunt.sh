#!/usr/bin/env bash
# Installs what is missing, builds mlir-hunt, and hunts for a minute. Arguments replace `--time 1m`.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
arguments=("$@")
(($#)) || arguments=(--time 1m)
set --
# shellcheck source=scripts/setup.sh
source "$root/scripts/setup.sh"

status=0
cargo run --release --locked --manifest-path "$root/Cargo.toml" -- fuzz "${arguments[@]}" || status=$?
# Findings are what this command is for.
((status <= 1)) || exit "$status"
