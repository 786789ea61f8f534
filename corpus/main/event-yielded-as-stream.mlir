// check: --route=gpu-async --device=sim
// area: gpu
// cause: The lowering of `async.yield` takes every gpu token for a stream, so one that a task only passes on, and that arrives as an event, is recorded on and destroyed as a stream. `gpu-async-region` makes such a task.
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %token = async.execute {
      gpu.launch blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c1, %arg10 = %c1, %arg11 = %c1) {
        gpu.terminator
      }
      async.yield
    }
    %token_0 = async.execute [%token] {
      async.yield
    }
    async.await %token_0 : !async.token
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(gpu-kernel-outlining,symbol-dce,func.func(gpu-async-region),convert-vector-to-scf,expand-strided-metadata,lower-affine,arith-expand,nvvm-attach-target{chip=sm_86 features=+ptx80},gpu.module(convert-scf-to-cf),gpu.module(convert-gpu-to-nvvm{has-redux}),gpu.module(convert-math-to-llvm),gpu.module(reconcile-unrealized-casts),gpu-to-llvm,gpu-module-to-binary{format=isa},async-to-async-runtime,async-runtime-ref-counting,convert-async-to-llvm,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
