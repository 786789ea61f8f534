// check: --route=gpu-spirv
// area: gpu-back-ends
// debatable: A signed `arith.cmpi` of `i1` has no pattern, though an unsigned one has.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, api=Vulkan, #spirv.resource_limits<subgroup_size = 8>>} {
  gpu.module @module1 {
    gpu.func @kernel2(%arg0: i1) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [3, 1, 1]>} {
      %false = arith.constant false
      %0 = arith.cmpi slt, %false, %arg0 : i1
      gpu.return
    }
  }
  func.func @main() {
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-gpu-to-spirv{use-64bit-index=true})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
