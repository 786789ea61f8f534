// max(a × transpose(b) + c, 1), by one subgroup.
func.func @run(%a: memref<16x16xf16>, %b: memref<16x16xf16>, %c: memref<16x16xf32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %z = arith.constant 0 : index
    %f = arith.constant 1.0 : f32
    %A = gpu.subgroup_mma_load_matrix %a[%z, %z] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    %B = gpu.subgroup_mma_load_matrix %b[%z, %z] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
    %C = gpu.subgroup_mma_load_matrix %c[%z, %z] {leadDimension = 16 : index} : memref<16x16xf32> -> !gpu.mma_matrix<16x16xf32, "COp">
    %K = gpu.subgroup_mma_constant_matrix %f : !gpu.mma_matrix<16x16xf32, "COp">
    %D = gpu.subgroup_mma_compute %A, %B, %C {b_transpose} : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
    %E = gpu.subgroup_mma_elementwise maxf %D, %K : (!gpu.mma_matrix<16x16xf32, "COp">, !gpu.mma_matrix<16x16xf32, "COp">) -> !gpu.mma_matrix<16x16xf32, "COp">
    gpu.subgroup_mma_store_matrix %E, %c[%z, %z] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf32, "COp">, memref<16x16xf32>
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
  %m0 = gpu.alloc host_shared () : memref<16x16xf16>
  %n0 = arith.constant 256 : index
  %w0 = arith.constant 16 : index
  scf.for %i = %c0 to %n0 step %c1 {
    %row = index.divu %i, %w0
    %column = index.remu %i, %w0
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f16
    memref.store %z, %m0[%row, %column] : memref<16x16xf16>
  }
  %m1 = gpu.alloc host_shared () : memref<16x16xf16>
  %n1 = arith.constant 256 : index
  %w1 = arith.constant 16 : index
  scf.for %i = %c0 to %n1 step %c1 {
    %row = index.divu %i, %w1
    %column = index.remu %i, %w1
    %x = index.remu %i, %c3
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f16
    memref.store %z, %m1[%row, %column] : memref<16x16xf16>
  }
  %m2 = gpu.alloc host_shared () : memref<16x16xf32>
  %n2 = arith.constant 256 : index
  %w2 = arith.constant 16 : index
  scf.for %i = %c0 to %n2 step %c1 {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f32
    memref.store %z, %m2[%row, %column] : memref<16x16xf32>
  }
  call @run(%m0, %m1, %m2) : (memref<16x16xf16>, memref<16x16xf16>, memref<16x16xf32>) -> ()
  %digest = scf.for %i = %c0 to %n2 step %c1 iter_args(%sum = %c0) -> index {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = memref.load %m2[%row, %column] : memref<16x16xf32>
    %y = arith.fptosi %x : f32 to i32
    %z = index.casts %y : i32 to index
    %scaled = index.mul %sum, %c31
    %next = index.add %scaled, %z
    scf.yield %next : index
  }
  vector.print %digest : index  // > 17247763896904758747
  return
}
// -----
// Each lane loads its fragments with `ldmatrix`, and stores its own sums.
func.func @run(%a: memref<16x16xf16>, %b: memref<8x16xf16>, %c: memref<32x4xf32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one)
             workgroup(%sa: memref<16x16xf16, #gpu.address_space<workgroup>>, %sb: memref<8x16xf16, #gpu.address_space<workgroup>>) {
    %z = arith.constant 0 : index
    %two = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %lo = arith.remui %tx, %c16 : index
    %hi = arith.divui %tx, %c16 : index
    %hi8 = arith.muli %hi, %c8 : index
    %va = vector.load %a[%lo, %hi8] : memref<16x16xf16>, vector<8xf16>
    vector.store %va, %sa[%lo, %hi8] : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<8xf16>
    %row = arith.divui %tx, %c4 : index
    %q = arith.remui %tx, %c4 : index
    %q4 = arith.muli %q, %c4 : index
    %vb = vector.load %b[%row, %q4] : memref<8x16xf16>, vector<4xf16>
    vector.store %vb, %sb[%row, %q4] : memref<8x16xf16, #gpu.address_space<workgroup>>, vector<4xf16>
    gpu.barrier
    %br = arith.remui %lo, %c8 : index
    %bc = arith.subi %lo, %br : index
    %A = nvgpu.ldmatrix %sa[%lo, %hi8] {numTiles = 4 : i32, transpose = false} : memref<16x16xf16, #gpu.address_space<workgroup>> -> vector<4x2xf16>
    %B = nvgpu.ldmatrix %sb[%br, %bc] {numTiles = 2 : i32, transpose = false} : memref<8x16xf16, #gpu.address_space<workgroup>> -> vector<2x2xf16>
    %C = arith.constant dense<0.0> : vector<2x2xf32>
    %D = nvgpu.mma.sync(%A, %B, %C) {mmaShape = [16, 8, 16]} : (vector<4x2xf16>, vector<2x2xf16>, vector<2x2xf32>) -> vector<2x2xf32>
    %d0 = vector.extract %D[0] : vector<2xf32> from vector<2x2xf32>
    %d1 = vector.extract %D[1] : vector<2xf32> from vector<2x2xf32>
    vector.store %d0, %c[%tx, %z] : memref<32x4xf32>, vector<2xf32>
    vector.store %d1, %c[%tx, %two] : memref<32x4xf32>, vector<2xf32>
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
  %m0 = gpu.alloc host_shared () : memref<16x16xf16>
  %n0 = arith.constant 256 : index
  %w0 = arith.constant 16 : index
  scf.for %i = %c0 to %n0 step %c1 {
    %row = index.divu %i, %w0
    %column = index.remu %i, %w0
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f16
    memref.store %z, %m0[%row, %column] : memref<16x16xf16>
  }
  %m1 = gpu.alloc host_shared () : memref<8x16xf16>
  %n1 = arith.constant 128 : index
  %w1 = arith.constant 16 : index
  scf.for %i = %c0 to %n1 step %c1 {
    %row = index.divu %i, %w1
    %column = index.remu %i, %w1
    %x = index.remu %i, %c3
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f16
    memref.store %z, %m1[%row, %column] : memref<8x16xf16>
  }
  %m2 = gpu.alloc host_shared () : memref<32x4xf32>
  %n2 = arith.constant 128 : index
  %w2 = arith.constant 4 : index
  scf.for %i = %c0 to %n2 step %c1 {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f32
    memref.store %z, %m2[%row, %column] : memref<32x4xf32>
  }
  call @run(%m0, %m1, %m2) : (memref<16x16xf16>, memref<8x16xf16>, memref<32x4xf32>) -> ()
  %digest = scf.for %i = %c0 to %n2 step %c1 iter_args(%sum = %c0) -> index {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = memref.load %m2[%row, %column] : memref<32x4xf32>
    %y = arith.fptosi %x : f32 to i32
    %z = index.casts %y : i32 to index
    %scaled = index.mul %sum, %c31
    %next = index.add %scaled, %z
    scf.yield %next : index
  }
  vector.print %digest : index  // > 508011252650483283
  return
}
// -----
// One copy is whole, and the other is filled up with a zero.
func.func @run(%a: memref<32x32xf32>, %c: memref<32xf32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one)
             workgroup(%s: memref<32x32xf32, #gpu.address_space<workgroup>>) {
    %z = arith.constant 0 : index
    %c3 = arith.constant 3 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %t0 = nvgpu.device_async_copy %a[%tx, %z], %s[%tx, %z], 4 {bypassL1} : memref<32x32xf32> to memref<32x32xf32, #gpu.address_space<workgroup>>
    %t1 = nvgpu.device_async_copy %a[%tx, %c4], %s[%tx, %c4], 4, %c3 : memref<32x32xf32> to memref<32x32xf32, #gpu.address_space<workgroup>>
    %g = nvgpu.device_async_create_group %t0, %t1
    nvgpu.device_async_wait %g
    gpu.barrier
    %j = arith.remui %tx, %c8 : index
    %v = memref.load %s[%c3, %j] : memref<32x32xf32, #gpu.address_space<workgroup>>
    memref.store %v, %c[%tx] : memref<32xf32>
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
  %m0 = gpu.alloc host_shared () : memref<32x32xf32>
  %n0 = arith.constant 1024 : index
  %w0 = arith.constant 32 : index
  scf.for %i = %c0 to %n0 step %c1 {
    %row = index.divu %i, %w0
    %column = index.remu %i, %w0
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f32
    memref.store %z, %m0[%row, %column] : memref<32x32xf32>
  }
  %m1 = gpu.alloc host_shared () : memref<32xf32>
  %n1 = arith.constant 32 : index
  %w1 = arith.constant 32 : index
  scf.for %i = %c0 to %n1 step %c1 {
    %x = index.remu %i, %c3
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f32
    memref.store %z, %m1[%i] : memref<32xf32>
  }
  call @run(%m0, %m1) : (memref<32x32xf32>, memref<32xf32>) -> ()
  %digest = scf.for %i = %c0 to %n1 step %c1 iter_args(%sum = %c0) -> index {
    %x = memref.load %m1[%i] : memref<32xf32>
    %y = arith.fptosi %x : f32 to i32
    %z = index.casts %y : i32 to index
    %scaled = index.mul %sum, %c31
    %next = index.add %scaled, %z
    scf.yield %next : index
  }
  vector.print %digest : index  // > 6125346474362889596
  return
}
// -----
// A test after a wait is true.
!bar = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
func.func @run(%c: memref<32xi1>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %z = arith.constant 0 : index
    %k = arith.constant 32 : index
    %ticks = arith.constant 1000 : index
    %phase = arith.constant false
    %first = arith.cmpi eq, %tx, %z : index
    %m = nvgpu.mbarrier.create -> !bar
    nvgpu.mbarrier.init %m[%z], %k, predicate = %first : !bar
    gpu.barrier
    %t = nvgpu.mbarrier.arrive %m[%z] : !bar -> !nvgpu.mbarrier.token
    nvgpu.mbarrier.try_wait.parity %m[%z], %phase, %ticks : !bar
    %done = nvgpu.mbarrier.test.wait %m[%z], %t : !bar, !nvgpu.mbarrier.token
    memref.store %done, %c[%tx] : memref<32xi1>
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
  %m0 = gpu.alloc host_shared () : memref<32xi1>
  %n0 = arith.constant 32 : index
  %w0 = arith.constant 32 : index
  scf.for %i = %c0 to %n0 step %c1 {
    %x = index.remu %i, %c7
    %z = index.casts %x : index to i1
    memref.store %z, %m0[%i] : memref<32xi1>
  }
  call @run(%m0) : (memref<32xi1>) -> ()
  %digest = scf.for %i = %c0 to %n0 step %c1 iter_args(%sum = %c0) -> index {
    %x = memref.load %m0[%i] : memref<32xi1>
    %z = index.castu %x : i1 to index
    %scaled = index.mul %sum, %c31
    %next = index.add %scaled, %z
    scf.yield %next : index
  }
  vector.print %digest : index  // > 5041513988431036928
  return
}
// -----
// Two swizzled tiles, and their product by a warpgroup.
!bar = !nvgpu.mbarrier.group<memorySpace = #gpu.address_space<workgroup>>
!map = !nvgpu.tensormap.descriptor<tensor = memref<64x64xf16, 3>, swizzle = swizzle_128b, l2promo = none, oob = zero, interleave = none>
!desc = !nvgpu.warpgroup.descriptor<tensor = memref<64x64xf16, 3>>
!sum = !nvgpu.warpgroup.accumulator<fragmented = vector<64x64xf32>>
memref.global "private" @a : memref<64x64xf16, 3> = uninitialized {alignment = 1024}
memref.global "private" @b : memref<64x64xf16, 3> = uninitialized {alignment = 1024}
memref.global "private" @c : memref<64x64xf32, 3> = uninitialized {alignment = 1024}
func.func @run(%a: memref<64x64xf16>, %b: memref<64x64xf16>, %c: memref<64x64xf32>) {
  %one = arith.constant 1 : index
  %n = arith.constant 128 : index
  %c64 = arith.constant 64 : index
  %ua = memref.cast %a : memref<64x64xf16> to memref<*xf16>
  %ub = memref.cast %b : memref<64x64xf16> to memref<*xf16>
  %ma = nvgpu.tma.create.descriptor %ua box[%c64, %c64] : memref<*xf16> -> !map
  %mb = nvgpu.tma.create.descriptor %ub box[%c64, %c64] : memref<*xf16> -> !map
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %sa = memref.get_global @a : memref<64x64xf16, 3>
    %sb = memref.get_global @b : memref<64x64xf16, 3>
    %sc = memref.get_global @c : memref<64x64xf32, 3>
    %z = arith.constant 0 : index
    %k = arith.constant 1 : index
    %bytes = arith.constant 16384 : index
    %ticks = arith.constant 1000 : index
    %phase = arith.constant false
    %first = arith.cmpi eq, %tx, %z : index
    %m = nvgpu.mbarrier.create -> !bar
    nvgpu.mbarrier.init %m[%z], %k, predicate = %first : !bar
    gpu.barrier
    scf.if %first {
      nvgpu.mbarrier.arrive.expect_tx %m[%z], %bytes : !bar
      nvgpu.tma.async.load %ma[%z, %z], %m[%z] to %sa : !map, !bar -> memref<64x64xf16, 3>
      nvgpu.tma.async.load %mb[%z, %z], %m[%z] to %sb : !map, !bar -> memref<64x64xf16, 3>
    }
    nvgpu.mbarrier.try_wait.parity %m[%z], %phase, %ticks : !bar
    %da = nvgpu.warpgroup.generate.descriptor %sa, %ma : memref<64x64xf16, 3>, !map -> !desc
    %db = nvgpu.warpgroup.generate.descriptor %sb, %mb : memref<64x64xf16, 3>, !map -> !desc
    %C = nvgpu.warpgroup.mma.init.accumulator -> !sum
    %D = nvgpu.warpgroup.mma %da, %db, %C {transposeB, waitGroup = 0} : !desc, !desc, !sum -> !sum
    nvgpu.warpgroup.mma.store %D, %sc : !sum to memref<64x64xf32, 3>
    gpu.barrier
    %v = memref.load %sc[%z, %z] : memref<64x64xf32, 3>
    memref.store %v, %c[%z, %z] : memref<64x64xf32>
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
  call @run(%m0, %m1, %m2) : (memref<64x64xf16>, memref<64x64xf16>, memref<64x64xf32>) -> ()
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
  vector.print %digest : index  // > 9540791345466202656
  return
}
