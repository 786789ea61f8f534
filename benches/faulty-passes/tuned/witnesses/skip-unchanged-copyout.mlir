memref.global "private" @row : memref<4xi32> = dense<1>

func.func @main() {
  %c0 = arith.constant 0 : index
  %five = arith.constant 5 : i32
  %row = memref.get_global @row : memref<4xi32>
  %device = acc.copyin varPtr(%row : memref<4xi32>) -> memref<4xi32> {dataClause = #acc<data_clause acc_copy>}
  acc.serial dataOperands(%device : memref<4xi32>) {
    %head = memref.subview %device[0] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1]>>
    memref.store %five, %head[%c0] : memref<2xi32, strided<[1]>>
    acc.yield
  }
  acc.copyout accPtr(%device : memref<4xi32>) to varPtr(%row : memref<4xi32>)
      {dataClause = #acc<data_clause acc_copy>}
  %x = memref.load %row[%c0] : memref<4xi32>
  vector.print %x : i32
  return
}
