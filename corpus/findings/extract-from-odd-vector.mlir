// check: --route=gpu --device=sim
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %memref = gpu.alloc  () : memref<2xi32>
    gpu.launch blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c1, %arg10 = %c1, %arg11 = %c1) {
      %c1_0 = arith.constant 1 : index
      %cst = arith.constant dense<[0, -2]> : vector<2xi19>
      %1 = vector.extract %cst[%arg11] : i19 from vector<2xi19>
      %2 = arith.extui %1 : i19 to i32
      memref.store %2, %memref[%c1_0] : memref<2xi32>
      gpu.terminator
    }
    %alloc = memref.alloc() : memref<2xi32>
    gpu.memcpy  %alloc, %memref : memref<2xi32>, memref<2xi32>
    %0 = memref.load %alloc[%c1] : memref<2xi32>
    vector.print %0 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(canonicalize,gpu-kernel-outlining,symbol-dce,func.func(gpu-async-region),convert-vector-to-scf,expand-strided-metadata,lower-affine,arith-expand,nvvm-attach-target{chip=sm_90 features=+ptx80},convert-scf-to-cf,gpu.module(convert-gpu-to-nvvm{has-redux}),gpu.module(convert-math-to-llvm),gpu.module(reconcile-unrealized-casts),gpu-to-llvm,gpu-module-to-binary{format=isa},convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
