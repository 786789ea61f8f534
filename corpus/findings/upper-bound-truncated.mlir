// check: --route=gpu --device=sim
// area: gpu
// cause: An id's `upper_bound` of 2³² is cut to 32 bits, which makes its range empty. Optimised kernels also go wrong.
module {
  func.func private @function3(%arg0: memref<1xi32, #gpu.address_space<workgroup>>) {
    %c0 = arith.constant 0 : index
    %block_dim_z = gpu.grid_dim x upper_bound 4294967296
    %0 = arith.cmpi sge, %block_dim_z, %c0 : index
    %1 = arith.extsi %0 : i1 to i32
    memref.store %1, %arg0[%c0] : memref<1xi32, #gpu.address_space<workgroup>>
    return
  }
  func.func @main() {
    %c1 = arith.constant 1 : index
    gpu.launch blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c1, %arg10 = %c1, %arg11 = %c1) workgroup(%arg12 : memref<1xi32, #gpu.address_space<workgroup>>) {
      func.call @function3(%arg12) : (memref<1xi32, #gpu.address_space<workgroup>>) -> ()
      gpu.terminator
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(gpu-kernel-outlining,convert-vector-to-scf,gpu.module(convert-gpu-to-nvvm{has-redux}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
