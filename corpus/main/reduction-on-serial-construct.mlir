// check: --route=acc-codegen
// area: acc
// cause: The pass aborts on a reduction of `acc.serial`.
acc.reduction.recipe @add : memref<i32> reduction_operator <add> init {
^bb0(%a: memref<i32>):
  %m = memref.alloca() : memref<i32>
  %z = arith.constant 0 : i32
  memref.store %z, %m[] : memref<i32>
  acc.yield %m : memref<i32>
} combiner {
^bb0(%a: memref<i32>, %b: memref<i32>):
  %x = memref.load %a[] : memref<i32>
  %y = memref.load %b[] : memref<i32>
  %s = arith.addi %x, %y : i32
  memref.store %s, %a[] : memref<i32>
  acc.yield %a : memref<i32>
}
func.func @main() {
  %m = memref.alloca() : memref<i32>
  %z = arith.constant 0 : i32
  memref.store %z, %m[] : memref<i32>
  %c = acc.copyin varPtr(%m : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copy>}
  %r = acc.reduction varPtr(%c : memref<i32>) recipe(@add) -> memref<i32>
  acc.serial dataOperands(%c : memref<i32>) reduction(%r : memref<i32>) {
    acc.yield
  }
  acc.copyout accPtr(%c : memref<i32>) to varPtr(%m : memref<i32>) {dataClause = #acc<data_clause acc_copy>}
  return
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
