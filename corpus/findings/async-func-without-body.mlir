// check: --route=async --device=sim
module {
  async.func private @coroutine5(memref<?xi32>) -> !async.token
  func.func @main() {
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(async-func-to-async-runtime)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
