// check: --route=acc-gpu
// One value names two copies that one construct makes.
module {
  acc.reduction.recipe @acc_reduction_add_0_memref_i32_ : memref<i32> reduction_operator <add> init {
  ^bb0(%arg0: memref<i32>):
    %c1_i32 = arith.constant 1 : i32
    memref.store %c1_i32, %arg0[] : memref<i32>
    acc.yield %arg0 : memref<i32>
  } combiner {
  ^bb0(%arg0: memref<i32>, %arg1: memref<i32>):
    %0 = memref.load %arg1[] : memref<i32>
    vector.print %0 : i32
    acc.yield %arg0 : memref<i32>
  }
  acc.private.recipe @acc_private__0_memref_i32_ : memref<i32> init {
  ^bb0(%arg0: memref<i32>):
    %alloca = memref.alloca() : memref<i32>
    acc.yield %alloca : memref<i32>
  }
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %alloca = memref.alloca() : memref<i32>
    %0 = acc.reduction varPtr(%alloca : memref<i32>) recipe(@acc_reduction_add_0_memref_i32_) -> memref<i32>
    %1 = acc.private varPtr(%0 : memref<i32>) recipe(@acc_private__0_memref_i32_) -> memref<i32>
    acc.serial private(%1 : memref<i32>) reduction(%0 : memref<i32>) {
      memref.store %c0_i32, %0[] : memref<i32>
      acc.yield
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(openacc-legalize-data-values))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
