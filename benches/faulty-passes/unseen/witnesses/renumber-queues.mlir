memref.global "private" @row : memref<4xi32> = dense<1>

func.func @main() {
  %c0 = arith.constant 0 : index
  %queue = arith.constant 7 : i32
  %five = arith.constant 5 : i32
  %row = memref.get_global @row : memref<4xi32>
  %device = acc.copyin varPtr(%row : memref<4xi32>) -> memref<4xi32> {dataClause = #acc<data_clause acc_copy>}
  acc.data dataOperands(%device : memref<4xi32>) {
    acc.serial async(%queue : i32) {
      memref.store %five, %device[%c0] : memref<4xi32>
      acc.yield
    }
    acc.serial wait({%queue : i32}) {
      %old = memref.load %device[%c0] : memref<4xi32>
      %twice = arith.addi %old, %old : i32
      memref.store %twice, %device[%c0] : memref<4xi32>
      acc.yield
    }
    acc.wait
    acc.terminator
  }
  acc.copyout accPtr(%device : memref<4xi32>) to varPtr(%row : memref<4xi32>)
      {dataClause = #acc<data_clause acc_copy>}
  %x = memref.load %row[%c0] : memref<4xi32>
  vector.print %x : i32
  return
}
