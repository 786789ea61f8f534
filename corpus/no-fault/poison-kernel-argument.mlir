// check: --route=gpu-spirv
// Nothing looks at the argument.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, api=Vulkan, #spirv.resource_limits<subgroup_size = 8>>} {
  gpu.module @module4 {
    gpu.func @kernel5(%arg0: index) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [48, 1, 1]>} {
      gpu.return
    }
  }
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c-1_i32 = arith.constant -1 : i32
    %c1 = arith.constant 1 : index
    %0 = arith.shli %c0_i32, %c-1_i32 : i32
    %1 = arith.index_castui %0 : i32 to index
    %c48 = arith.constant 48 : index
    gpu.launch_func  @module4::@kernel5 blocks in (%c1, %c1, %c1) threads in (%c48, %c1, %c1)  args(%1 : index)
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(gpu-async-region),convert-gpu-to-spirv{use-64bit-index=true},spirv.module(spirv-lower-abi-attrs))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
