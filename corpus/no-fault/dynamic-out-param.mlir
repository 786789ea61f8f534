// check: --route=tensor
// The pass says that it cannot do this.
module {
  func.func private @function8(%arg0: memref<?x1x?x?xi32, strided<[?, ?, ?, ?], offset: ?>>) -> memref<?x1x?x?xi32, strided<[?, ?, ?, ?], offset: ?>> {
    return %arg0 : memref<?x1x?x?xi32, strided<[?, ?, ?, ?], offset: ?>>
  }
  func.func @main() {
    %c0 = arith.constant 0 : index
    %alloc = memref.alloc(%c0, %c0, %c0) : memref<?x1x?x?xi32>
    %cast = memref.cast %alloc : memref<?x1x?x?xi32> to memref<?x1x?x?xi32, strided<[?, ?, ?, ?], offset: ?>>
    %0 = call @function8(%cast) : (memref<?x1x?x?xi32, strided<[?, ?, ?, ?], offset: ?>>) -> memref<?x1x?x?xi32, strided<[?, ?, ?, ?], offset: ?>>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(buffer-results-to-out-params)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
