// A 64×64×64 matmul on tensor cores, with a block for each tile of the result. The GPU benchmark times it.
// route: gpu-wmma
// verdict: ok
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf32, "COp">
func.func @matmul(%a: memref<64x64xf16>, %b: memref<64x64xf16>, %c: memref<64x64xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %c32 = arith.constant 32 : index
  %c64 = arith.constant 64 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c4, %gy = %c4, %gz = %c1)
             threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %i = arith.muli %by, %c16 : index
    %j = arith.muli %bx, %c16 : index
    %start = gpu.subgroup_mma_load_matrix %c[%i, %j] {leadDimension = 64 : index} : memref<64x64xf32> -> !c
    %total = scf.for %k = %c0 to %c64 step %c16 iter_args(%sum = %start) -> !c {
      %left = gpu.subgroup_mma_load_matrix %a[%i, %k] {leadDimension = 64 : index} : memref<64x64xf16> -> !a
      %right = gpu.subgroup_mma_load_matrix %b[%k, %j] {leadDimension = 64 : index} : memref<64x64xf16> -> !b
      %next = gpu.subgroup_mma_compute %left, %right, %sum : !a, !b -> !c
      scf.yield %next : !c
    }
    gpu.subgroup_mma_store_matrix %total, %c[%i, %j] {leadDimension = 64 : index} : !c, memref<64x64xf32>
    gpu.terminator
  }
  return
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c7 = arith.constant 7 : index
  %c31 = arith.constant 31 : index
  %m0 = gpu.alloc host_shared () : memref<64x64xf16>
  %n0 = arith.constant 4096 : index
  %w0 = arith.constant 64 : index
  scf.for %i = %c0 to %n0 step %c1 {
    %row = index.divu %i, %w0
    %column = index.remu %i, %w0
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f16
    memref.store %z, %m0[%row, %column] : memref<64x64xf16>
  }
  %m1 = gpu.alloc host_shared () : memref<64x64xf16>
  %n1 = arith.constant 4096 : index
  %w1 = arith.constant 64 : index
  scf.for %i = %c0 to %n1 step %c1 {
    %row = index.divu %i, %w1
    %column = index.remu %i, %w1
    %x = index.remu %i, %c3
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f16
    memref.store %z, %m1[%row, %column] : memref<64x64xf16>
  }
  %m2 = gpu.alloc host_shared () : memref<64x64xf32>
  %n2 = arith.constant 4096 : index
  %w2 = arith.constant 64 : index
  scf.for %i = %c0 to %n2 step %c1 {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f32
    memref.store %z, %m2[%row, %column] : memref<64x64xf32>
  }
  call @matmul(%m0, %m1, %m2) : (memref<64x64xf16>, memref<64x64xf16>, memref<64x64xf32>) -> ()
  %digest = scf.for %i = %c0 to %n2 step %c1 iter_args(%sum = %c0) -> index {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = memref.load %m2[%row, %column] : memref<64x64xf32>
    %y = arith.fptosi %x : f32 to i32
    %z = index.casts %y : i32 to index
    %scaled = index.mul %sum, %c31
    %next = index.add %scaled, %z
    scf.yield %next : index
  }
  vector.print %digest : index
  return
}
