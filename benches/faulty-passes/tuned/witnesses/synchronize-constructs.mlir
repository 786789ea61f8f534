memref.global "private" @cell : memref<i32> = dense<1>

func.func @main() {
  %i1 = arith.constant 1 : i32
  %i5 = arith.constant 5 : i32
  %i7 = arith.constant 7 : i32
  %cell = memref.get_global @cell : memref<i32>
  %device = acc.copyin varPtr(%cell : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copy>}
  acc.data dataOperands(%device : memref<i32>) {
    acc.serial async(%i1 : i32) {
      memref.store %i5, %device[] : memref<i32>
      acc.yield
    }
    acc.serial async(%i1 : i32) {
      memref.store %i7, %device[] : memref<i32>
      acc.yield
    }
    acc.wait(%i1 : i32)
    acc.terminator
  }
  acc.copyout accPtr(%device : memref<i32>) to varPtr(%cell : memref<i32>)
      {dataClause = #acc<data_clause acc_copy>}
  %x = memref.load %cell[] : memref<i32>
  vector.print %x : i32
  return
}
