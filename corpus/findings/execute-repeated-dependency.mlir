// check: --route=async --device=sim
module {
  func.func @main() {
    %token = async.execute {
      async.yield
    }
    %token_0 = async.execute [%token, %token] {
      async.yield
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(async-to-async-runtime)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
