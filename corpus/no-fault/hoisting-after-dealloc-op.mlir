// check: --route=tensor
// Buffers are hoisted before deallocations of either kind are inserted.
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c7_i32 = arith.constant 7 : i32
    %true = arith.constant true
    scf.for %arg0 = %c0 to %c2 step %c1 {
      %alloc = memref.alloc() : memref<3xi32>
      memref.store %c7_i32, %alloc[%c0] : memref<3xi32>
      bufferization.dealloc (%alloc : memref<3xi32>) if (%true)
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(buffer-loop-hoisting))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
