// check: --route=async
// Counting by policy assumes one await, and a task that is hoisted from a loop has one for each iteration.
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2 = arith.constant 2 : index
    affine.for %arg0 = 0 to %c2 {
      %token, %bodyResults = async.execute -> !async.value<i32> {
        async.yield %c0_i32 : i32
      }
      %0 = async.await %bodyResults : !async.value<i32>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-invariant-code-motion),async-to-async-runtime,async-runtime-policy-based-ref-counting)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
