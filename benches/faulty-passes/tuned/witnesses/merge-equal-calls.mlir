func.func @get(%cell: memref<i32>) -> i32 {
  %x = memref.load %cell[] : memref<i32>
  return %x : i32
}

func.func @clear(%cell: memref<i32>) {
  %zero = arith.constant 0 : i32
  memref.store %zero, %cell[] : memref<i32>
  return
}

func.func @main() {
  %i1 = arith.constant 1 : i32
  %cell = memref.alloca() : memref<i32>
  memref.store %i1, %cell[] : memref<i32>
  %old = call @get(%cell) : (memref<i32>) -> i32
  call @clear(%cell) : (memref<i32>) -> ()
  %x = call @get(%cell) : (memref<i32>) -> i32
  vector.print %x : i32
  return
}
