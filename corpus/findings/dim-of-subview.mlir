// check: --route=gpu-parallel --device=sim
module {
  func.func @main() {
    %0 = memref.get_global @opaque9 : memref<index>
    %1 = memref.load %0[] : memref<index>
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc(%c1) : memref<?x1xi32>
    %subview = memref.subview %alloc[%c0, 0] [1, 1] [1, %c0] : memref<?x1xi32> to memref<1xi32, strided<[?], offset: ?>>
    %dim = memref.dim %subview, %1 : memref<1xi32, strided<[?], offset: ?>>
    %2 = arith.index_castui %dim : index to i32
    affine.store %2, %alloc[%c0, %1] : memref<?x1xi32>
    return
  }
  memref.global @opaque9 : memref<index> = dense<0>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(expand-strided-metadata)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
