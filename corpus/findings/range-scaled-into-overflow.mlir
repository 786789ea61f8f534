// check: --route=async
// area: sequential
// cause: A product of the counter with a positive constant is folded into the loop, whose bound then wraps, so a loop without iterations runs.
module {
  func.func @main() {
    %c2147483647_i32 = arith.constant 2147483647 : i32
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    %c2_i32 = arith.constant 2 : i32
    %c0 = arith.constant 0 : index
    scf.for %arg0 = %c2147483647_i32 to %c0_i32 step %c1_i32  : i32 {
      %0 = arith.muli %arg0, %c2_i32 : i32
      vector.print %c0 : index
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(scf-for-loop-range-folding)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
