// check: --route=gpu-async
// area: gpu
// cause: A store at a constant negative index, in a branch that never runs, becomes a `memref.reinterpret_cast` with a negative static offset, which does not verify.
module {
  func.func @main() {
    %false = arith.constant false
    %c1 = arith.constant 1 : index
    scf.if %false {
      gpu.launch blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c1, %arg10 = %c1, %arg11 = %c1) workgroup(%arg12 : memref<1xi32, #gpu.address_space<workgroup>>) {
        %c0_i32 = arith.constant 0 : i32
        %c-3 = arith.constant -3 : index
        memref.store %c0_i32, %arg12[%c-3] : memref<1xi32, #gpu.address_space<workgroup>>
        gpu.terminator
      }
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(gpu-decompose-memrefs)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
