// check: --route=gpu-spirv
// With 32 bits for `index`, the shift gives poison.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, api=Vulkan, #spirv.resource_limits<subgroup_size = 8>>} {
  gpu.module @module3 {
    gpu.func @kernel4(%arg0: memref<128xi32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %c127 = arith.constant 127 : index
      %thread_id_x = gpu.thread_id  x
      %c32 = arith.constant 32 : index
      %0 = arith.shrui %thread_id_x, %c32 : index
      %1 = arith.index_castui %0 : index to i32
      memref.store %1, %arg0[%c127] : memref<128xi32>
      gpu.return
    }
  }
  func.func @main() {
    %c127 = arith.constant 127 : index
    %c1 = arith.constant 1 : index
    %memref = gpu.alloc  () : memref<128xi32>
    %c32 = arith.constant 32 : index
    gpu.launch_func  @module3::@kernel4 blocks in (%c1, %c1, %c1) threads in (%c32, %c1, %c1)  args(%memref : memref<128xi32>)
    %alloc = memref.alloc() : memref<128xi32>
    gpu.memcpy  %alloc, %memref : memref<128xi32>, memref<128xi32>
    %0 = memref.load %alloc[%c127] : memref<128xi32>
    vector.print %0 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(gpu-async-region),convert-gpu-to-spirv)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
