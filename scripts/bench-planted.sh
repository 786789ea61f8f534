#!/usr/bin/env bash
# Plants miscompilations in MLIR's passes, one at a time, and hunts for each. Usage: bench-planted.sh [SEED [PART_OF_A_NAME...]]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

cargo bench --locked --quiet --bench planted -- "$@"
