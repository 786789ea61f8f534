// check: --route=acc-host --device=sim
module {
  func.func @main() {
    acc.kernel_environment {
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(acc-specialize-for-host{enable-host-fallback=true}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
