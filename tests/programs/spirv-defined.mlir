// Two buffers, a scalar, shared memory, a barrier and a reduction in subgroups of 8.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<
  #spirv.vce<v1.3, [Shader, Int64, GroupNonUniform, GroupNonUniformArithmetic], [SPV_KHR_storage_buffer_storage_class]>,
  #spirv.resource_limits<subgroup_size = 8>>} {
  gpu.module @kernels {
    gpu.func @k(%a: memref<16xi32>, %b: memref<16xi32>, %n: i32) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 1, 1]>} {
      %last = arith.constant 15 : index
      %t = gpu.thread_id x
      %s = memref.alloc() : memref<16xi32, 3>
      %v = memref.load %a[%t] : memref<16xi32>
      memref.store %v, %s[%t] : memref<16xi32, 3>
      gpu.barrier
      %u = arith.subi %last, %t : index
      %w = memref.load %s[%u] : memref<16xi32, 3>
      %r = gpu.subgroup_reduce add %w : (i32) -> i32
      %x = arith.addi %r, %n : i32
      memref.store %x, %b[%t] : memref<16xi32>
      gpu.return
    }
  }
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c7 = arith.constant 7 : index
    %c31 = arith.constant 31 : index
    %m0 = gpu.alloc host_shared () : memref<16xi32>
    %n0 = arith.constant 16 : index
    %w0 = arith.constant 16 : index
    scf.for %i = %c0 to %n0 step %c1 {
      %x = index.remu %i, %c7
      %z = index.casts %x : index to i32
      memref.store %z, %m0[%i] : memref<16xi32>
    }
    %m1 = gpu.alloc host_shared () : memref<16xi32>
    %n1 = arith.constant 16 : index
    %w1 = arith.constant 16 : index
    scf.for %i = %c0 to %n1 step %c1 {
      %x = index.remu %i, %c3
      %z = index.casts %x : index to i32
      memref.store %z, %m1[%i] : memref<16xi32>
    }
    %five = arith.constant 5 : i32
    gpu.launch_func @kernels::@k blocks in (%c1, %c1, %c1) threads in (%n0, %c1, %c1)
        args(%m0 : memref<16xi32>, %m1 : memref<16xi32>, %five : i32)
    %digest = scf.for %i = %c0 to %n1 step %c1 iter_args(%sum = %c0) -> index {
      %x = memref.load %m1[%i] : memref<16xi32>
      %z = index.castu %x : i32 to index
      %scaled = index.mul %sum, %c31
      %next = index.add %scaled, %z
      scf.yield %next : index
    }
    vector.print %digest : index  // > 5862396486320892544
    return
  }
}
