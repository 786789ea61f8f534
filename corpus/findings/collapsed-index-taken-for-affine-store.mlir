// check: --route=tensor-transform
// area: sequential
// cause: Folding a `collapse_shape` of dynamic sizes into an `affine.store` reads those sizes inside the loop, so the indices made from them are no valid dimensions.
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc(%c0) : memref<1x?x1xi32>
    %collapse_shape = memref.collapse_shape %alloc [[0, 1, 2]] : memref<1x?x1xi32> into memref<?xi32>
    affine.for %arg0 = 0 to 0 {
      affine.store %c0_i32, %collapse_shape[0] : memref<?xi32>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(affine-fold-memref-alias-ops)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
