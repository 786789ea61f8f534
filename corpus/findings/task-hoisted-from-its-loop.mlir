// check: --route=async --device=sim
// area: async
// cause: A task is hoisted out of a loop whose counter it uses.
// reported: https://github.com/llvm/llvm-project/issues/216545
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    affine.for %arg0 = 1 to %c0 {
      %token = async.execute {
        %0 = arith.index_castui %arg0 : index to i32
        async.yield
      }
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-invariant-code-motion))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
