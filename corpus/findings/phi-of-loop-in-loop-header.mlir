// check: --route=gpu-spirv
// area: gpu-back-ends
// cause: The serialiser splits a loop's header that holds another loop, but the inner loop's `OpPhi` still names the first half as its predecessor.
module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Int8, Int16, Int64, Int64Atomics, Float16, Float64, StorageBuffer8BitAccess, StorageBuffer16BitAccess, GroupNonUniform, GroupNonUniformArithmetic, GroupNonUniformShuffle, GroupNonUniformShuffleRelative], [SPV_KHR_storage_buffer_storage_class, SPV_KHR_8bit_storage, SPV_KHR_16bit_storage]>, api=Vulkan, #spirv.resource_limits<subgroup_size = 8>>} {
  gpu.module @module1 {
    gpu.func @kernel2() kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [2, 1, 1]>} {
      %false = arith.constant false
      %c0_i32 = arith.constant 0 : i32
      scf.while : () -> () {
        scf.while (%arg0 = %c0_i32) : (i32) -> () {
          scf.condition(%false)
        } do {
          scf.yield %c0_i32 : i32
        }
        scf.condition(%false)
      } do {
        scf.yield
      }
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
      pipeline: "builtin.module(func.func(gpu-async-region),lower-affine,arith-expand,convert-gpu-to-spirv{use-64bit-index=true},spirv.module(spirv-lower-abi-attrs),spirv.module(spirv-update-vce),mlir-hunt-nest-spirv,gpu-module-to-binary{format=llvm},convert-vector-to-scf,convert-scf-to-cf,expand-strided-metadata,gpu-to-llvm{use-bare-pointers-for-kernels},convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
