// check: --route=async
// area: sequential
// cause: A store through a cast goes to a fast buffer, which is copied back only after a load from the original buffer that should see it.
module {
  memref.global @table1 : memref<6x6xi32> = dense<1>
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c0 = arith.constant 0 : index
    %0 = memref.get_global @table1 : memref<6x6xi32>
    %c6 = arith.constant 6 : index
    %alloc = memref.alloc(%c6) : memref<6x?xi32>
    memref.copy %0, %alloc : memref<6x6xi32> to memref<6x?xi32>
    %cast = memref.cast %alloc : memref<6x?xi32> to memref<?x?xi32>
    affine.store %c0_i32, %cast[0, 0] : memref<?x?xi32>
    %c1 = arith.constant 1 : index
    %1 = scf.for %arg0 = %c0 to %c6 step %c1 iter_args(%arg1 = %c0_i32) -> (i32) {
      %2 = memref.load %alloc[%arg0, %c0] : memref<6x?xi32>
      %3 = arith.addi %arg1, %2 : i32
      scf.yield %3 : i32
    }
    vector.print %1 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(int-range-optimizations,func.func(affine-data-copy-generate))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
