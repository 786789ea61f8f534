// check: --route=async --device=sim
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %token, %bodyResults = async.execute -> !async.value<i32> {
      async.yield %c0_i32 : i32
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(int-range-optimizations)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
