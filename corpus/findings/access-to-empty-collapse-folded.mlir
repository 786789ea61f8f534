// check: --route=tensor
// area: sequential
// cause: A load from a collapsed buffer without elements, in a loop that never runs, is folded to an `affine.delinearize_index` with a basis of 0, which does not verify.
module {
  func.func @main() {
    %alloc = memref.alloc() : memref<0x1xi32>
    %c0 = arith.constant 0 : index
    %collapse_shape = memref.collapse_shape %alloc [[0, 1]] : memref<0x1xi32> into memref<0xi32>
    %c1 = arith.constant 1 : index
    %c0_i64 = arith.constant 0 : i64
    %0 = scf.for %arg0 = %c0 to %c0 step %c1 iter_args(%arg1 = %c0_i64) -> (i64) {
      %1 = memref.load %collapse_shape[%arg0] : memref<0xi32>
      %2 = arith.extui %1 : i32 to i64
      scf.yield %2 : i64
    }
    vector.print %0 : i64
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(fold-memref-alias-ops)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
