memref.global "private" @row : memref<2xi32> = dense<[1, 2]>

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i9 = arith.constant 9 : i32
  %row = memref.get_global @row : memref<2xi32>
  %copy = memref.alloca() : memref<2xi32>
  memref.copy %row, %copy : memref<2xi32> to memref<2xi32>
  scf.for %i = %c0 to %c2 step %c1 {
    %x = memref.load %copy[%i] : memref<2xi32>
    vector.print %x : i32
    memref.store %i9, %row[%c1] : memref<2xi32>
  }
  return
}
