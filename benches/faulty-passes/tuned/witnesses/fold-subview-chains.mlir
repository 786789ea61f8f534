memref.global "private" @row : memref<8xi32> = dense<[0, 1, 2, 3, 4, 5, 6, 7]>

func.func @main() {
  %c1 = arith.constant 1 : index
  %row = memref.get_global @row : memref<8xi32>
  %even = memref.subview %row[0] [4] [2] : memref<8xi32> to memref<4xi32, strided<[2]>>
  %tail = memref.subview %even[1] [3] [1]
      : memref<4xi32, strided<[2]>> to memref<3xi32, strided<[2], offset: 2>>
  %x = memref.load %tail[%c1] : memref<3xi32, strided<[2], offset: 2>>
  vector.print %x : i32
  return
}
