func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %sums = gpu.alloc host_shared () : memref<32xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %lane = arith.index_cast %tx : index to i32
    %sum = gpu.subgroup_reduce add %lane cluster(size = 4, stride = 2) : (i32) -> i32
    memref.store %sum, %sums[%tx] : memref<32xi32>
    gpu.terminator
  }
  %x = memref.load %sums[%c0] : memref<32xi32>
  vector.print %x : i32
  return
}
