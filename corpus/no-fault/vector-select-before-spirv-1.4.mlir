// check: --route=gpu-spirv
// One condition for a whole vector needs a later version than the target has.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, api=Vulkan, #spirv.resource_limits<>>} {
  gpu.module @module1 {
    gpu.func @kernel2(%arg0: i1) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 1, 1]>} {
      %cst = arith.constant dense<0> : vector<2xi32>
      %cst_0 = arith.constant dense<0> : vector<2xi32>
      %0 = arith.select %arg0, %cst, %cst_0 : vector<2xi32>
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
