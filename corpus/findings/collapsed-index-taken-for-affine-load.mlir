// check: --route=tensor
// area: sequential
// cause: Folding a `collapse_shape` of dynamic sizes into an `affine.load` reads those sizes inside the loop, so the indices made from them are no valid dimensions.
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc(%c0) : memref<2x?x2xi32>
    %alloc_0 = memref.alloc() : memref<2xindex>
    memref.store %c0, %alloc_0[%c1] : memref<2xindex>
    memref.store %c0, %alloc_0[%c0] : memref<2xindex>
    %reshape = memref.reshape %alloc(%alloc_0) : (memref<2x?x2xi32>, memref<2xindex>) -> memref<?x?xi32>
    %collapse_shape = memref.collapse_shape %reshape [[0, 1]] : memref<?x?xi32> into memref<?xi32>
    %alloc_1 = memref.alloc() : memref<1xi32>
    affine.for %arg0 = 0 to 0 {
      %0 = affine.load %collapse_shape[0] : memref<?xi32>
      affine.store %0, %alloc_1[0] : memref<1xi32>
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
