// check: --route=cpu
// area: sequential
// cause: Two loops whose ends are below their starts get negative trip counts, whose product is positive, so the body runs.
module {
  func.func @main() {
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    %0:2 = scf.for %arg0 = %c1_i32 to %c0_i32 step %c1_i32 iter_args(%arg1 = %c1_i32, %arg2 = %c1_i32) -> (i32, i32)  : i32 {
      %1:2 = scf.for %arg3 = %c1_i32 to %c0_i32 step %c1_i32 iter_args(%arg4 = %arg1, %arg5 = %arg2) -> (i32, i32)  : i32 {
        scf.yield %c0_i32, %c0_i32 : i32, i32
      }
      scf.yield %1#0, %1#1 : i32, i32
    }
    vector.print %0#0 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-coalescing))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
