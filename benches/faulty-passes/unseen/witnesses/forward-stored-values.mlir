func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %row = memref.alloc() : memref<4xi32>
  %tail = memref.subview %row[1] [3] [1] : memref<4xi32> to memref<3xi32, strided<[1], offset: 1>>
  memref.store %one, %row[%c1] : memref<4xi32>
  memref.store %two, %tail[%c0] : memref<3xi32, strided<[1], offset: 1>>
  %x = memref.load %row[%c1] : memref<4xi32>
  vector.print %x : i32
  return
}
