// check: --route=gpu-spirv
// area: gpu-back-ends
// cause: `addui_extended` on `i1` becomes an op that takes no booleans.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, api=Vulkan, #spirv.resource_limits<>>} {
  gpu.module @module1 {
    gpu.func @kernel2(%arg0: memref<2xi32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 32, 2]>} {
      %c1 = arith.constant 1 : index
      %c0 = arith.constant 0 : index
      %input = memref.load %arg0[%c1] : memref<2xi32>
      %flag = arith.trunci %input : i32 to i1
      %sum, %overflow = arith.addui_extended %flag, %flag : i1, i1
      %wide = arith.extui %sum : i1 to i32
      memref.store %wide, %arg0[%c0] : memref<2xi32>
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
