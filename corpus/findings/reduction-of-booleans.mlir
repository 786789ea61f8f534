// check: --route=gpu-spirv
// area: gpu-back-ends
// cause: A `vector.reduction <mul>` of `i1` becomes `spirv.IMul`, which takes no booleans.
// taken-for: addition-of-booleans
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, api=Vulkan, #spirv.resource_limits<>>} {
  gpu.module @module2 {
    gpu.func @kernel3() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %cst = arith.constant dense<false> : vector<2xi1>
      %0 = vector.reduction <mul>, %cst : vector<2xi1> into i1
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
