// check: --route=tensor-transform
// area: tensor
// cause: The analysis of where a buffer comes from crashes on one that a loop carries, or that a rewrite has replaced.
module {
  memref.global @__constant_1xi32 : memref<1xi32> = dense<0>
  func.func @function3(%arg0: i1) -> memref<1xi32> {
    %0 = memref.get_global @__constant_1xi32 : memref<1xi32>
    return %0 : memref<1xi32>
  }
  func.func @main() {
    %false = arith.constant false
    %alloc = memref.alloc() : memref<1x1x1xi32>
    %false_0 = arith.constant false
    %0 = call @function3(%false_0) : (i1) -> memref<1xi32>
    bufferization.dealloc (%alloc, %0 : memref<1x1x1xi32>, memref<1xi32>) if (%false, %false_0)
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(buffer-deallocation-simplification)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
