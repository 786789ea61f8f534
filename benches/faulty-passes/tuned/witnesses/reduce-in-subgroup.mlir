func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant 1 : i32
  %counts = gpu.alloc host_shared () : memref<2x32xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c2, %sz = %c1) {
    %count = gpu.all_reduce add %one uniform {} : (i32) -> i32
    memref.store %count, %counts[%ty, %tx] : memref<2x32xi32>
    gpu.terminator
  }
  %x = memref.load %counts[%c0, %c0] : memref<2x32xi32>
  vector.print %x : i32
  return
}
