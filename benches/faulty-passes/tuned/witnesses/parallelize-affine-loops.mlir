memref.global "private" @row : memref<4xi32> = dense<[1, 2, 3, 4]>

func.func @main() {
  %row = memref.get_global @row : memref<4xi32>
  affine.for %i = 0 to 3 {
    %next = affine.load %row[%i + 1] : memref<4xi32>
    affine.store %next, %row[%i] : memref<4xi32>
  }
  %first = affine.load %row[0] : memref<4xi32>
  vector.print %first : i32
  return
}
