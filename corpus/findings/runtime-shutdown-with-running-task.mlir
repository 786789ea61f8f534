// check: --route=async --device=sim --stock-runtime
module {
  async.func @coroutine1() -> !async.value<index> {
    %c0 = arith.constant 0 : index
    return %c0 : index
  }
  func.func @main() {
    %token = async.execute {
      %0 = async.call @coroutine1() : () -> !async.value<index>
      async.yield
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(async-func-to-async-runtime,async-to-async-runtime,convert-scf-to-cf,async-runtime-policy-based-ref-counting,convert-async-to-llvm,convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
