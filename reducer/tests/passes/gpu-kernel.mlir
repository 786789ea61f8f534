// kernels::drop_kernel_parameters
//   ~gpu.func ^[2] function_type=(memref<i32>) -> (); ~memref.store(0:i32, %0); ~gpu.launch_func(1:index x6, memref.alloc)
//   -memref.store; ~gpu.func ^[2] function_type=(i32) -> (); ~gpu.launch_func(1:index x6, 7:i32)
// kernels::inline_kernels
//   -gpu.module; -gpu.func; -gpu.return; -gpu.launch_func; +gpu.launch(1:index x6); ~memref.store(7:i32, memref.alloc); +gpu.terminator()
// signatures::drop_parameters_and_results
"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "gpu.func"() <{function_type = (i32, memref<i32>) -> ()}> ({
    ^bb0(%arg0: i32, %arg1: memref<i32>, %arg2: memref<1xi32, 3>):
      "memref.store"(%arg0, %arg1) : (i32, memref<i32>) -> ()
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "kernel", workgroup_attributions = 1 : i64} : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "f"}> ({
    %0 = "arith.constant"() <{value = 1 : index}> : () -> index
    %1 = "arith.constant"() <{value = 7 : i32}> : () -> i32
    %2 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
    "gpu.launch_func"(%0, %0, %0, %0, %0, %0, %1, %2) <{kernel = @kernels::@kernel, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 2, 0>}> : (index, index, index, index, index, index, i32, memref<i32>) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) {gpu.container_module} : () -> ()
