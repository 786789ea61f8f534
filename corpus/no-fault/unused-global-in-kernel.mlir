// check: --route=gpu-unlowered
// To get a global is pure, so it may leave a loop that never runs.
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    gpu.launch blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c1, %arg10 = %c1, %arg11 = %c1) {
      %c1_0 = arith.constant 1 : index
      %c0 = arith.constant 0 : index
      scf.for %arg12 = %c0 to %c0 step %c1_0 {
        %0 = memref.get_global @input2 : memref<i32>
      }
      gpu.terminator
    }
    return
  }
  memref.global @input2 : memref<i32>
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(loop-invariant-code-motion)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
