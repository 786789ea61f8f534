// check: --route=affine
// area: sequential
// cause: A slice of the producer is copied into the consumer while the producer stays, so its iterations run again on memory that it has already overwritten.
// taken-for: fusion-misses-plain-load fusion-ignores-producer-reads
// reported: https://github.com/llvm/llvm-project/pull/189236
module {
  memref.global @table1 : memref<4xi32> = dense<7>
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = memref.get_global @table1 : memref<4xi32>
    affine.for %arg0 = 0 to 4 {
      %2 = affine.load %0[%arg0] : memref<4xi32>
      affine.store %2, %0[0] : memref<4xi32>
      affine.store %c0_i32, %0[%arg0] : memref<4xi32>
    }
    affine.for %arg0 = 2 to 4 {
      %2 = affine.load %0[-%arg0 + 5] : memref<4xi32>
    }
    %1 = memref.load %0[%c0] : memref<4xi32>
    vector.print %1 : i32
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
