#!/usr/bin/env bash
# Prints another case's file, with a masked read in its midst whose map is no permutation.
sed '/%v136 = arith.addi/a\
      %mask = vector.create_mask %v132 : vector<4xi1>\
      %read = vector.transfer_read %m[%v132], %v136, %mask {permutation_map = affine_map<(d0) -> (d0 + 1)>} : memref<16xi32>, vector<4xi32>' \
  "$(dirname "$0")/../async-llvm-tensor/input.mlir"
