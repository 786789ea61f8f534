// check: --route=gpu
// area: gpu
// cause: `gpu.subgroup_reduce` counts as free of effects, so a `uniform` one is sunk into a branch that only some lanes take.
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    gpu.launch blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c2, %arg10 = %c1, %arg11 = %c1) {
      %thread_id_x = gpu.thread_id x
      %c0_i32 = arith.constant 0 : i32
      %cst = arith.constant 0.000000e+00 : f32
      %0 = gpu.subgroup_reduce or %c0_i32 uniform : (i32) -> i32
      %1 = arith.trunci %0 : i32 to i8
      %2 = arith.sitofp %1 : i8 to f32
      %c0 = arith.constant 0 : index
      %3 = arith.cmpi eq, %thread_id_x, %c0 : index
      scf.if %3 {
        gpu.printf "%% %lld %g %f\0A", %thread_id_x, %cst, %2 : index, f32, f32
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
