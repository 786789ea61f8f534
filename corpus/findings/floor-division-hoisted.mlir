// check: --route=gpu-parallel
// area: sequential
// cause: `arith.floordivsi` counts as pure, unlike the other divisions, so one by zero is hoisted out of a loop that never runs.
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %arg0 = %c0 to %c0 step %c1 {
      %0 = arith.floordivsi %c0_i32, %c0_i32 : i32
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(loop-invariant-code-motion)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
