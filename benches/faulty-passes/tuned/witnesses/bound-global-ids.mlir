func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %row = gpu.alloc host_shared () : memref<4xindex>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c2, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c2, %sy = %c1, %sz = %c1) {
    %id = gpu.global_id x
    %rest = arith.remui %id, %c3 : index
    memref.store %rest, %row[%id] : memref<4xindex>
    gpu.terminator
  }
  %x = memref.load %row[%c3] : memref<4xindex>
  vector.print %x : index
  return
}
