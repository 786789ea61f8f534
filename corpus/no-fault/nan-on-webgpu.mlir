// check: --route=gpu-spirv
// WebGPU has no NaN.
module attributes {gpu.container_module, spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, api=Vulkan, #spirv.resource_limits<subgroup_size = 8>>} {
  gpu.module @module1 {
    gpu.func @kernel2(%arg0: memref<4xi64>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %c3 = arith.constant 3 : index
      %cst = arith.constant dense<0> : vector<2xi32>
      %cst_0 = arith.constant dense<[0x7FC00000, 0x7F800000]> : vector<2xf32>
      %0 = arith.extf %cst_0 : vector<2xf32> to vector<2xf64>
      %1 = arith.truncf %0 : vector<2xf64> to vector<2xf32>
      %2 = arith.cmpf uno, %1, %1 : vector<2xf32>
      %cst_1 = arith.constant dense<1> : vector<2xi32>
      %3 = arith.select %2, %cst_1, %cst : vector<2xi1>, vector<2xi32>
      %4 = arith.extui %3 : vector<2xi32> to vector<2xi64>
      %5 = vector.reduction <add>, %4 : vector<2xi64> into i64
      memref.store %5, %arg0[%c3] : memref<4xi64>
      gpu.return
    }
  }
  func.func @main() {
    %c3 = arith.constant 3 : index
    %memref = gpu.alloc  () : memref<4xi64>
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    gpu.launch_func  @module1::@kernel2 blocks in (%c1, %c1, %c1) threads in (%c4, %c1, %c1)  args(%memref : memref<4xi64>)
    %alloc = memref.alloc() : memref<4xi64>
    gpu.memcpy  %alloc, %memref : memref<4xi64>, memref<4xi64>
    %0 = memref.load %alloc[%c3] : memref<4xi64>
    vector.print %0 : i64
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(gpu-async-region),convert-gpu-to-spirv{use-64bit-index=true},spirv.module(spirv-webgpu-prepare))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
