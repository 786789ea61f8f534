// check: --route=acc-host
// Once the pass has put the variable in the place of a clause's result, it is open which clause is meant.
module {
  memref.global @variable3 : memref<i32> = dense<7>
  acc.private.recipe @acc_private__0_memref_i32_ : memref<i32> init {
  ^bb0(%arg0: memref<i32>):
    %copy = memref.alloca() : memref<i32>
    acc.yield %copy : memref<i32>
  }
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0 = memref.get_global @variable3 : memref<i32>
    %1 = acc.create varPtr(%0 : memref<i32>) -> memref<i32>
    %2 = acc.private varPtr(%0 : memref<i32>) recipe(@acc_private__0_memref_i32_) -> memref<i32>
    acc.serial dataOperands(%1 : memref<i32>) private(%2 : memref<i32>) {
      memref.store %c0_i32, %1[] : memref<i32>
      acc.yield
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(openacc-legalize-data-values{host-to-device=false}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
