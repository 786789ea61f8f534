// check: --route=gpu-async --device=sim
// area: gpu
// cause: `gpu-async-region` gives each user of a task's gpu token its own copy, but changes the list of uses while it walks it, so of three users two share one event, and both destroy it.
module {
  func.func @main() {
    %token = async.execute {
      %memref = gpu.alloc  () : memref<1xi32>
      async.yield
    }
    %token_0 = async.execute [%token] {
      %token_1 = async.execute [%token] {
        %token_2 = async.execute [%token] {
          async.yield
        }
        async.yield
      }
      async.yield
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(gpu-kernel-outlining,symbol-dce,func.func(gpu-async-region),convert-vector-to-scf,expand-strided-metadata,lower-affine,arith-expand,nvvm-attach-target{chip=sm_80 features=+ptx80},gpu.module(convert-scf-to-cf),gpu.module(convert-gpu-to-nvvm{has-redux}),gpu.module(convert-math-to-llvm),gpu.module(reconcile-unrealized-casts),gpu-to-llvm,gpu-module-to-binary{format=isa},async-to-async-runtime,async-runtime-ref-counting,convert-async-to-llvm,convert-scf-to-cf,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
