#!/usr/bin/env bash
# Fault: MLIR 22.1.8 crashes as it parses a masked vector.transfer_read whose map is no permutation
# Exit 0: same fault. 1: no such fault.
ulimit -c 0
export LLVM_DISABLE_SYMBOLIZATION=1
OPT=${MLIR_OPT:-mlir-opt}
out=$(exec 2>/dev/null; timeout 20 "$OPT" --mlir-disable-threading "$1" 2>&1 >/dev/null | tr -d '\0'; exit "${PIPESTATUS[0]}")
[ $? -eq 139 ] || exit 1
case $out in *'inferTransferOpMaskType'*) exit 0 ;; esac
exit 1
