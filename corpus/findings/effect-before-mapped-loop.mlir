// check: --route=gpu-parallel
// area: gpu
// cause: A side effect before an inner mapped loop is accepted if that loop does not touch its buffer, and then runs once for each thread.
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c1 = arith.constant 1 : index
    %c-9 = arith.constant -9 : index
    %c-8 = arith.constant -8 : index
    %alloc = memref.alloc() : memref<i32>
    memref.store %c0_i32, %alloc[] : memref<i32>
    %c0 = arith.constant 0 : index
    scf.parallel (%arg0) = (%c-9) to (%c-8) step (%c1) {
      %1 = memref.atomic_rmw addi %c1_i32, %alloc[] : (i32, memref<i32>) -> i32
      scf.parallel (%arg1) = (%c-8) to (%c0) step (%c1) {
        scf.reduce 
      }
      scf.reduce 
    }
    %0 = memref.load %alloc[] : memref<i32>
    vector.print %0 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(gpu-map-parallel-loops),func.func(convert-parallel-loops-to-gpu))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
