// check: --route=tensor
// area: sequential
// cause: Only the producer's stores are checked against the consumer, so after fusion the producer reads an element that the consumer has already overwritten.
// reported: https://github.com/llvm/llvm-project/issues/212032
module {
  func.func @main() {
    %c1_i32 = arith.constant 1 : i32
    %c0_i32 = arith.constant 0 : i32
    %alloc = memref.alloc() : memref<i32>
    affine.store %c0_i32, %alloc[] : memref<i32>
    %alloc_0 = memref.alloc() : memref<2xi32>
    affine.for %arg0 = 0 to 2 {
      %1 = affine.load %alloc[] : memref<i32>
      %2 = arith.xori %1, %c1_i32 : i32
      affine.store %2, %alloc_0[%arg0] : memref<2xi32>
    }
    affine.for %arg0 = 0 to 2 {
      %1 = affine.load %alloc_0[0] : memref<2xi32>
      affine.store %1, %alloc[] : memref<i32>
    }
    %0 = memref.load %alloc[] : memref<i32>
    vector.print %0 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(affine-loop-fusion)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
