// check: --route=gpu-swizzle
// The pass assumes that all accesses use the allocation itself.
module {
  func.func @main() {
    %true = arith.constant true
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %cst = arith.constant 2.000000e+00 : f32
    %alloc = memref.alloc() : memref<32x32xf32, 3>
    memref.store %cst, %alloc[%c1, %c0] : memref<32x32xf32, 3>
    %0 = memref.load %alloc[%c1, %c0] : memref<32x32xf32, 3>
    %cast = memref.cast %alloc : memref<32x32xf32, 3> to memref<32x32xf32, 3>
    %1 = memref.load %cast[%c1, %c0] : memref<32x32xf32, 3>
    vector.print %0 : f32
    vector.print %1 : f32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(nvgpu-optimize-shared-memory))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
