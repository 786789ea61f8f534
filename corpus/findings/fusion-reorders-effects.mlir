// check: --route=tensor-transform
module {
  memref.global @__constant_2x2x2xi32 : memref<1x1x1xi32> = dense<0>
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0 = memref.get_global @__constant_2x2x2xi32 : memref<1x1x1xi32>
    affine.for %arg0 = 0 to 2 {
      affine.for %arg1 = 0 to 2 {
        %1 = affine.load %0[0, 0, 0] : memref<1x1x1xi32>
        %2 = arith.addi %1, %c0_i32 : i32
        vector.print %2 : i32
      }
    }
    affine.for %arg0 = 0 to 2 {
      %1 = affine.load %0[0, 0, 0] : memref<1x1x1xi32>
      vector.print %1 : i32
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
