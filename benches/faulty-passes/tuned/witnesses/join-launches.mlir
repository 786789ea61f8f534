func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pair = gpu.alloc host_shared () : memref<2xindex>
  %swapped = gpu.alloc host_shared () : memref<2xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    memref.store %bx, %pair[%bx] : memref<2xindex>
    gpu.terminator
  }
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %peer = arith.subi %c1, %bx : index
    %theirs = memref.load %pair[%peer] : memref<2xindex>
    memref.store %theirs, %swapped[%bx] : memref<2xindex>
    gpu.terminator
  }
  %x = memref.load %swapped[%c0] : memref<2xindex>
  vector.print %x : index
  return
}
