func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %cell = memref.alloc() : memref<index>
  %row = memref.alloc() : memref<3xindex>
  scf.for %i = %c0 to %c3 step %c1 {
    memref.store %i, %cell[] : memref<index>
  }
  scf.for %i = %c0 to %c3 step %c1 {
    %last = memref.load %cell[] : memref<index>
    memref.store %last, %row[%i] : memref<3xindex>
  }
  %x = memref.load %row[%c0] : memref<3xindex>
  vector.print %x : index
  return
}
