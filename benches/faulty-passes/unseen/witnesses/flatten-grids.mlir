func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %counts = gpu.alloc host_shared () : memref<2xi32>
  memref.store %zero, %counts[%c0] : memref<2xi32>
  memref.store %zero, %counts[%c1] : memref<2xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c2, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c1, %sy = %c1, %sz = %c1) {
    %old = memref.atomic_rmw addi %one, %counts[%by] : (i32, memref<2xi32>) -> i32
    gpu.terminator
  }
  %x = memref.load %counts[%c1] : memref<2xi32>
  vector.print %x : i32
  return
}
