#!/usr/bin/env bash
# Fault: torch-mlir's pipeline to linalg refuses `torch.aten.silu`
# Exit 0: same fault. 1: valid file, no such fault. 2: file does not verify.
ulimit -c 0
export LLVM_DISABLE_SYMBOLIZATION=1
torch-mlir-opt --mlir-disable-threading "$1" >/dev/null 2>&1 || exit 2
out=$(timeout 20 torch-mlir-opt --mlir-disable-threading --torch-backend-to-linalg-on-tensors-backend-pipeline "$1" 2>&1 >/dev/null)
case $out in *"failed to legalize operation 'torch.aten.silu'"*) exit 0 ;; esac
exit 1
