#!/usr/bin/env bash
# Prints the model as iree-compile has it after a stage.
exec iree-compile "$(dirname "$0")/model.mlir" --compile-to="${1:-flow}" --iree-hal-target-device=local \
  --iree-hal-local-target-device-backends=llvm-cpu --iree-llvmcpu-target-cpu=generic
