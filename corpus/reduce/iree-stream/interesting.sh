#!/usr/bin/env bash
# Fault: IREE 3.14.0 crashes in iree-hal-inline-executables (matched by the signal only: its library is stripped)
# Exit 0: same fault. 1: valid file, no such fault. 2: file does not verify.
ulimit -c 0
export LLVM_DISABLE_SYMBOLIZATION=1
iree-opt --mlir-disable-threading "$1" >/dev/null 2>&1 || exit 2
{ timeout 20 iree-opt --mlir-disable-threading --iree-hal-inline-executables "$1"; } >/dev/null 2>&1
[ $? -eq 139 ] || exit 1
