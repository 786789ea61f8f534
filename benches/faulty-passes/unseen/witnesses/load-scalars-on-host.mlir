memref.global "private" @row : memref<4xi32> = dense<1>
memref.global "private" @cell : memref<i32> = dense<0>

func.func @main() {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %row = memref.get_global @row : memref<4xi32>
  %cell = memref.get_global @cell : memref<i32>
  %kept = acc.copyin varPtr(%row : memref<4xi32>) -> memref<4xi32>
  acc.data dataOperands(%kept : memref<4xi32>) {
    acc.serial {
      memref.store %five, %kept[%c0] : memref<4xi32>
      acc.yield
    }
    %in = acc.copyin varPtr(%row : memref<4xi32>) -> memref<4xi32>
    %out = acc.copyin varPtr(%cell : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copy>}
    acc.serial dataOperands(%in, %out : memref<4xi32>, memref<i32>) {
      %first = memref.load %in[%c0] : memref<4xi32>
      memref.store %first, %out[] : memref<i32>
      acc.yield
    }
    acc.copyout accPtr(%out : memref<i32>) to varPtr(%cell : memref<i32>) {dataClause = #acc<data_clause acc_copy>}
    acc.delete accPtr(%in : memref<4xi32>) {dataClause = #acc<data_clause acc_copyin>}
    acc.terminator
  }
  acc.delete accPtr(%kept : memref<4xi32>) {dataClause = #acc<data_clause acc_copyin>}
  %x = memref.load %cell[] : memref<i32>
  vector.print %x : i32
  return
}
