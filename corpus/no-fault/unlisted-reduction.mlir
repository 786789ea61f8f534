// check: --route=acc-codegen
// No construct lists the reduction.
module {
  acc.reduction.recipe @acc_reduction_add_0_memref_i64_ : memref<i32> reduction_operator <add> init {
  ^bb0(%arg0: memref<i32>):
    acc.yield
  } combiner {
  ^bb0(%arg0: memref<i32>, %arg1: memref<i32>):
    acc.yield %arg0 : memref<i32>
  }
  func.func @main() {
    %alloc = memref.alloc() : memref<i32>
    %0 = acc.reduction varPtr(%alloc : memref<i32>) recipe(@acc_reduction_add_0_memref_i64_) -> memref<i32>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(acc-recipe-materialization)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
