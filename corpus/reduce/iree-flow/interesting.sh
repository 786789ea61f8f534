#!/usr/bin/env bash
# Fault: IREE 3.14.0 cannot lower `math.cbrt` on the host
# Exit 0: same fault. 1: valid file, no such fault. 2: file does not verify.
ulimit -c 0
export LLVM_DISABLE_SYMBOLIZATION=1
iree-opt --mlir-disable-threading "$1" >/dev/null 2>&1 || exit 2
out=$(timeout 60 iree-compile --mlir-disable-threading --compile-from=flow "$1" -o /dev/null 2>&1)
case $out in *"failed to legalize operation 'math.cbrt'"*) exit 0 ;; esac
exit 1
