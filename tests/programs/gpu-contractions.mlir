// passes: func.func(convert-vector-to-gpu)
func.func @run(%a: memref<16x16xf16>, %b: memref<16x16xf16>, %c: memref<16x16xf16>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one) {
    %z = arith.constant 0 : index
    %p = arith.constant 0.0 : f16
    %A = vector.transfer_read %a[%z, %z], %p {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
    %B = vector.transfer_read %b[%z, %z], %p {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
    %C = vector.transfer_read %c[%z, %z], %p {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
    %D = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>],
                          iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>}
        %A, %B, %C : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
    %E = arith.addf %D, %C : vector<16x16xf16>
    vector.transfer_write %E, %c[%z, %z] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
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
  %m2 = gpu.alloc host_shared () : memref<16x16xf16>
  %n2 = arith.constant 256 : index
  %w2 = arith.constant 16 : index
  scf.for %i = %c0 to %n2 step %c1 {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f16
    memref.store %z, %m2[%row, %column] : memref<16x16xf16>
  }
  call @run(%m0, %m1, %m2) : (memref<16x16xf16>, memref<16x16xf16>, memref<16x16xf16>) -> ()
  %digest = scf.for %i = %c0 to %n2 step %c1 iter_args(%sum = %c0) -> index {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = memref.load %m2[%row, %column] : memref<16x16xf16>
    %y = arith.fptosi %x : f16 to i32
    %z = index.casts %y : i32 to index
    %scaled = index.mul %sum, %c31
    %next = index.add %scaled, %z
    scf.yield %next : index
  }
  vector.print %digest : index  // > 6433147708366856477
  return
}
// -----
// passes: func.func(convert-vector-to-gpu{use-nvgpu})
func.func @run(%a: memref<16x16xf16>, %b: memref<8x16xf16>, %c: memref<16x8xf16>) {
  %one = arith.constant 1 : index
  %n = arith.constant 32 : index
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%tx, %ty, %tz) in (%sx = %n, %sy = %one, %sz = %one)
             workgroup(%sa: memref<16x16xf16, #gpu.address_space<workgroup>>, %sb: memref<8x16xf16, #gpu.address_space<workgroup>>) {
    %z = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c8 = arith.constant 8 : index
    %c16 = arith.constant 16 : index
    %lo = index.remu %tx, %c16
    %hi = index.divu %tx, %c16
    %hi8 = index.mul %hi, %c8
    %va = vector.load %a[%lo, %hi8] : memref<16x16xf16>, vector<8xf16>
    vector.store %va, %sa[%lo, %hi8] : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<8xf16>
    %row = index.divu %tx, %c4
    %q = index.remu %tx, %c4
    %q4 = index.mul %q, %c4
    %vb = vector.load %b[%row, %q4] : memref<8x16xf16>, vector<4xf16>
    vector.store %vb, %sb[%row, %q4] : memref<8x16xf16, #gpu.address_space<workgroup>>, vector<4xf16>
    gpu.barrier
    %p = arith.constant 0.0 : f16
    %A = vector.transfer_read %sa[%z, %z], %p {in_bounds = [true, true]} : memref<16x16xf16, #gpu.address_space<workgroup>>, vector<16x16xf16>
    %B = vector.transfer_read %sb[%z, %z], %p {in_bounds = [true, true]} : memref<8x16xf16, #gpu.address_space<workgroup>>, vector<8x16xf16>
    %C = vector.transfer_read %c[%z, %z], %p {in_bounds = [true, true]} : memref<16x8xf16>, vector<16x8xf16>
    %D = vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>],
                          iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<add>}
        %A, %B, %C : vector<16x16xf16>, vector<8x16xf16> into vector<16x8xf16>
    vector.transfer_write %D, %c[%z, %z] {in_bounds = [true, true]} : vector<16x8xf16>, memref<16x8xf16>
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
  %m2 = gpu.alloc host_shared () : memref<16x8xf16>
  %n2 = arith.constant 128 : index
  %w2 = arith.constant 8 : index
  scf.for %i = %c0 to %n2 step %c1 {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = index.remu %i, %c7
    %y = index.casts %x : index to i32
    %z = arith.sitofp %y : i32 to f16
    memref.store %z, %m2[%row, %column] : memref<16x8xf16>
  }
  call @run(%m0, %m1, %m2) : (memref<16x16xf16>, memref<8x16xf16>, memref<16x8xf16>) -> ()
  %digest = scf.for %i = %c0 to %n2 step %c1 iter_args(%sum = %c0) -> index {
    %row = index.divu %i, %w2
    %column = index.remu %i, %w2
    %x = memref.load %m2[%row, %column] : memref<16x8xf16>
    %y = arith.fptosi %x : f16 to i32
    %z = index.casts %y : i32 to index
    %scaled = index.mul %sum, %c31
    %next = index.add %scaled, %z
    scf.yield %next : index
  }
  vector.print %digest : index  // > 1466448424142697972
  return
}
