// check: --route=async
// area: sequential
// cause: The check for inlining into an `affine.for` takes the loop's body for the affine scope, so an argument that varies in the loop becomes a symbol of an `affine.store`.
module {
  memref.global @table7 : memref<1x1xi32> = dense<1>
  func.func @update9(%arg0: memref<1x1xi32>, %arg1: index) {
    %c0_i32 = arith.constant 0 : i32
    affine.store %c0_i32, %arg0[symbol(%arg1), 0] : memref<1x1xi32>
    return
  }
  func.func @main() {
    %0 = memref.get_global @table7 : memref<1x1xi32>
    affine.for %arg0 = 0 to 0 {
      %c0 = arith.constant 0 : index
      %1 = arith.subi %c0, %arg0 : index
      func.call @update9(%0, %1) : (memref<1x1xi32>, index) -> ()
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(inline)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
