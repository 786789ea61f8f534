func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant 1 : i32
  %width = arith.constant 32 : i32
  %peers = gpu.alloc host_shared () : memref<32xi32>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %lane = gpu.lane_id
    %mine = arith.index_cast %lane : index to i32
    %theirs, %valid = gpu.shuffle xor %mine, %one, %width : i32
    memref.store %theirs, %peers[%tx] : memref<32xi32>
    gpu.terminator
  }
  %x = memref.load %peers[%c0] : memref<32xi32>
  vector.print %x : i32
  return
}
