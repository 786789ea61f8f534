func.func @main() {
  %true = arith.constant true
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %cell = memref.alloca() : memref<i32>
  memref.store %one, %cell[] : memref<i32>
  %old = memref.load %cell[] : memref<i32>
  scf.if %true {
    memref.store %two, %cell[] : memref<i32>
    vector.print %old : i32
  }
  return
}
