memref.global "private" @cell : memref<i32> = dense<1>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %i1 = arith.constant 1 : i32
  %i4 = arith.constant 4 : i32
  %cell = memref.get_global @cell : memref<i32>
  %device = acc.copyin varPtr(%cell : memref<i32>) -> memref<i32> {dataClause = #acc<data_clause acc_copy>}
  acc.parallel dataOperands(%device : memref<i32>) num_gangs({%i4 : i32}) {
    acc.loop gang control(%i : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
      acc.loop control(%j : index) = (%c0 : index) to (%c4 : index) step (%c1 : index) {
        acc.atomic.update %device : memref<i32> {
        ^update(%old: i32):
          %new = arith.addi %old, %i1 : i32
          acc.yield %new : i32
        }
        acc.yield
      } attributes {seq = [#acc.device_type<none>]}
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.copyout accPtr(%device : memref<i32>) to varPtr(%cell : memref<i32>)
      {dataClause = #acc<data_clause acc_copy>}
  %x = memref.load %cell[] : memref<i32>
  vector.print %x : i32
  return
}
