// check: --route=gpu-unlowered
// area: gpu
// cause: The token of a `gpu.launch` gets no range, so the ids of a launch that depends on it get none either, and a value that a loop computes from them is folded to its initial value.
module {
  func.func @main() {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %memref = gpu.alloc  () : memref<2xi32>
    %0 = gpu.launch async blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c1, %arg10 = %c1, %arg11 = %c1) {
      gpu.terminator
    }
    %1 = gpu.launch async [%0] blocks(%arg0, %arg1, %arg2) in (%arg6 = %c1, %arg7 = %c1, %arg8 = %c1) threads(%arg3, %arg4, %arg5) in (%arg9 = %c2, %arg10 = %c1, %arg11 = %c1) {
      %c0 = arith.constant 0 : index
      %c2_0 = arith.constant 2 : index
      %c1_1 = arith.constant 1 : index
      %c0_i32 = arith.constant 0 : i32
      %3 = scf.for %arg12 = %c0 to %c2_0 step %c1_1 iter_args(%arg13 = %c0_i32) -> (i32) {
        %4 = arith.index_castui %arg3 : index to i32
        %5 = arith.addi %4, %arg13 : i32
        scf.yield %5 : i32
      }
      memref.store %3, %memref[%arg3] : memref<2xi32>
      gpu.terminator
    }
    %alloc = memref.alloc() : memref<2xi32>
    gpu.memcpy [%1] %alloc, %memref : memref<2xi32>, memref<2xi32>
    %2 = memref.load %alloc[%c1] : memref<2xi32>
    vector.print %2 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(int-range-optimizations)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
