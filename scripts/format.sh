#!/usr/bin/env bash
# Formats all Rust code, or with --check says what is not formatted. `cargo fmt` misses the dialects: a macro declares their modules.
set -euo pipefail
cd "$(dirname "$0")/.."
find benches examples fuzz ir oracle reducer src tests -name target -prune -o -name '*.rs' -print0 | xargs -0 rustfmt --edition 2024 "$@"
