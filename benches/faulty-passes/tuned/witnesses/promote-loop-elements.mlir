memref.global "private" @row : memref<3xi32> = dense<[1, 2, 3]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %row = memref.get_global @row : memref<3xi32>
  scf.for %i = %c0 to %c3 step %c1 {
    %sum = memref.load %row[%c2] : memref<3xi32>
    %term = memref.load %row[%i] : memref<3xi32>
    %next = arith.addi %sum, %term : i32
    memref.store %next, %row[%c2] : memref<3xi32>
  }
  %x = memref.load %row[%c2] : memref<3xi32>
  vector.print %x : i32
  return
}
