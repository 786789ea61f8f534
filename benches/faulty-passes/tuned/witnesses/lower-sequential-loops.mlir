memref.global "private" @row : memref<8xi32> = dense<1>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %five = arith.constant 5 : i32
  %row = memref.get_global @row : memref<8xi32>
  %device = acc.copyin varPtr(%row : memref<8xi32>) -> memref<8xi32> {dataClause = #acc<data_clause acc_copy>}
  acc.serial dataOperands(%device : memref<8xi32>) {
    acc.loop control(%i : index) = (%c0 : index) to (%c3 : index) step (%c2 : index) {
      memref.store %five, %device[%i] : memref<8xi32>
      acc.yield
    } attributes {inclusiveUpperbound = array<i1: true>, seq = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%device : memref<8xi32>) to varPtr(%row : memref<8xi32>)
      {dataClause = #acc<data_clause acc_copy>}
  %x = memref.load %row[%c4] : memref<8xi32>
  vector.print %x : i32
  return
}
