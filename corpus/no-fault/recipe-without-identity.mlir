// check: --route=acc-host
// A sum starts from one, so its result depends on how many copies there are.
module {
  acc.reduction.recipe @r : memref<i32> reduction_operator <add> init {
  ^bb0(%arg0: memref<i32>):
    %alloca = memref.alloca() : memref<i32>
    %c1_i32 = arith.constant 1 : i32
    memref.store %c1_i32, %alloca[] : memref<i32>
    acc.yield %alloca : memref<i32>
  } combiner {
  ^bb0(%arg0: memref<i32>, %arg1: memref<i32>):
    %0 = memref.load %arg0[] : memref<i32>
    %1 = memref.load %arg1[] : memref<i32>
    %2 = arith.addi %0, %1 : i32
    memref.store %2, %arg0[] : memref<i32>
    acc.yield %arg0 : memref<i32>
  }
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %c5_i32 = arith.constant 5 : i32
    %true = arith.constant true
    %false = arith.constant false
    %alloca = memref.alloca() : memref<i32>
    memref.store %c5_i32, %alloca[] : memref<i32>
    %0 = acc.copyin varPtr(%alloca : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copy>}
    acc.serial dataOperands(%0 : memref<i32>) {
      %2 = acc.reduction varPtr(%0 : memref<i32>) recipe(@r) -> memref<i32>
      acc.loop tile({%c2_i32 : i32}) reduction(%2 : memref<i32>) control(%arg0 : i32) = (%c0_i32 : i32) to (%c5_i32 : i32)  step (%c1_i32 : i32) {
        %3 = memref.load %2[] : memref<i32>
        %4 = arith.addi %3, %c2_i32 : i32
        memref.store %4, %2[] : memref<i32>
        acc.yield
      } attributes {seq = [#acc.device_type<none>]}
      acc.yield
    }
    acc.copyout accPtr(%0 : memref<i32>) to varPtr(%alloca : memref<i32>) {dataClause = #acc<data_clause acc_copy>}
    %1 = memref.load %alloca[] : memref<i32>
    vector.print %1 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(acc-loop-tiling))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
