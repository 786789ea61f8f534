// check: --route=gpu-unlowered
// area: gpu
// cause: `gpu.rotate` counts as pure, so it is sunk into a branch that only some lanes take, though its first `width` lanes must be active.
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    gpu.launch blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c16, %arg10 = %c1, %arg11 = %c1) {
      %c0_i32 = arith.constant 0 : i32
      %c0_i64 = arith.constant 0 : i64
      %rotateResult, %valid = gpu.rotate %c0_i32, 2, 4 : i32
      %0 = arith.extsi %rotateResult : i32 to i64
      %c0 = arith.constant 0 : index
      %1 = arith.cmpi eq, %arg3, %c0 : index
      scf.if %1 {
        gpu.printf "> %lx %u %llu\0A", %0, %c0_i32, %c0_i64 : i64, i32, i64
      }
      gpu.terminator
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(control-flow-sink)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
