// check: --route=affine
// area: sequential
// cause: Fusion gives a private buffer to a producer that also reads the original with `memref.load`, and asserts when that use cannot be replaced.
module {
  memref.global @table10 : memref<2x2xi32> = dense<1>
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = memref.get_global @table10 : memref<2x2xi32>
    affine.for %arg0 = 0 to 2 {
      affine.store %c0_i32, %0[0, %arg0] : memref<2x2xi32>
      %1 = memref.load %0[%c0, %arg0] : memref<2x2xi32>
    }
    affine.for %arg0 = 0 to 2 {
      %1 = affine.load %0[0, 0] : memref<2x2xi32>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(affine-loop-fusion)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
