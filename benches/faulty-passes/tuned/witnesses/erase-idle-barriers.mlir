func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %pair = gpu.alloc host_shared () : memref<2xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    memref.store %tx, %pair[%tx] : memref<2xindex>
    gpu.barrier
    %peer = arith.subi %c1, %tx : index
    %theirs = memref.load %pair[%peer] : memref<2xindex>
    gpu.barrier
    memref.store %theirs, %pair[%tx] : memref<2xindex>
    gpu.terminator
  }
  %x = memref.load %pair[%c0] : memref<2xindex>
  vector.print %x : index
  return
}
