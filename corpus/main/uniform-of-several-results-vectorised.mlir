// check: --route=affine
// area: sequential
// cause: The broadcast of a value from outside the loop is registered as replacing that value's whole op, which asserts if the op has several results.
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0:2 = affine.for %arg0 = 0 to 0 iter_args(%arg1 = %c0_i32, %arg2 = %c0_i32) -> (i32, i32) {
      affine.yield %c0_i32, %c0_i32 : i32, i32
    }
    affine.for %arg0 = 0 to 0 {
      %1 = arith.addi %c0_i32, %0#0 : i32
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-super-vectorize{virtual-vector-size=4}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
