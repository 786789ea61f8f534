module {
  func.func @main() {
    %token = async.execute {
      async.yield
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(async-to-async-runtime,async-runtime-ref-counting,convert-async-to-llvm,remove-dead-values)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
