// check: --route=async --device=sim
module {
  func.func @main() {
    %false = arith.constant false
    %token = async.execute {
      scf.if %false {
        cf.assert %false, "assertion"
      }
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
