"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %1, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: memref<2xindex, #gpu.address_space<workgroup>>):
    %2 = "memref.load"(%arg12, %0) : (memref<2xindex, #gpu.address_space<workgroup>>, index) -> index // ^
    "memref.store"(%arg3, %arg12, %arg3) : (index, memref<2xindex, #gpu.address_space<workgroup>>, index) -> () // ! Race: race on memory: `memref.store` and `memref.load` are not ordered
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 1 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

// A barrier does not order blocks.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "gpu.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<2xindex>
  "gpu.launch"(%1, %0, %0, %0, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    "gpu.barrier"() : () -> ()
    "memref.store"(%arg0, %2, %0) : (index, memref<2xindex>, index) -> () // ! Race: race on memory: `memref.store` and `memref.store` are not ordered
    "gpu.barrier"() : () -> ()
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Both write 1 in the end, but the first thread may read the second's.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "gpu.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<2xindex>
  "gpu.launch"(%0, %0, %0, %1, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    %3 = "arith.cmpi"(%arg3, %0) <{predicate = 6 : i64}> : (index, index) -> i1
    "scf.if"(%3) ({
      %4 = "memref.load"(%2, %0) : (memref<2xindex>, index) -> index // ^
      "scf.yield"() : () -> ()
    }, {
    }) : (i1) -> ()
    "memref.store"(%0, %2, %0) : (index, memref<2xindex>, index) -> () // ! Race: race on memory: `memref.store` and `memref.load` are not ordered
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Two streams.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "gpu.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<2xindex>
  %3 = "gpu.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<2xindex>
  %4 = "gpu.memset"(%2, %0) : (memref<2xindex>, index) -> !gpu.async.token // ^
  %5 = "gpu.memcpy"(%3, %2) : (memref<2xindex>, memref<2xindex>) -> !gpu.async.token // ! Race: race on memory: `gpu.memcpy` and `gpu.memset` are not ordered
  "gpu.wait"(%4, %5) : (!gpu.async.token, !gpu.async.token) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

// A wait without tokens waits for nothing.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "gpu.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<2xindex>
  %3 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xindex>
  %4 = "gpu.memcpy"(%3, %2) : (memref<2xindex>, memref<2xindex>) -> !gpu.async.token // ^
  "gpu.wait"() : () -> ()
  %5 = "memref.load"(%3, %0) : (memref<2xindex>, index) -> index // ! Race: race on memory: `memref.load` and `gpu.memcpy` are not ordered
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "gpu.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<2xindex>
  %3 = "memref.load"(%2, %0) : (memref<2xindex>, index) -> index // ! Undefined: the host accesses device memory
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xindex>
  "gpu.launch"(%0, %0, %0, %0, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    "memref.store"(%arg3, %2, %arg3) : (index, memref<2xindex>, index) -> () // ! Device: a kernel accesses host memory that is not registered
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "gpu.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<2xindex>
  "memref.dealloc"(%2) : (memref<2xindex>) -> () // ! Undefined: memory that did not come from `memref.alloc` is freed
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Each thread comes to the barrier, but in another round.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "arith.constant"() <{value = 0 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %1, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    "scf.for"(%2, %1, %0) ({
    ^bb0(%arg12: index):
      %3 = "arith.cmpi"(%arg12, %arg3) <{predicate = 0 : i64}> : (index, index) -> i1
      "scf.if"(%3) ({
        "gpu.barrier"() : () -> () // ! Undefined: `gpu.barrier` is divergent: not all threads of the block run it together
        "scf.yield"() : () -> ()
      }, {
      }) : (i1) -> ()
      "scf.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %1, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    %2 = "arith.constant"() <{value = 4 : i32}> : () -> i32
    %3:2 = "gpu.shuffle"(%2, %2, %2) <{mode = #gpu<shuffle_mode down>}> : (i32, i32, i32) -> (i32, i1) // ! Undefined: `gpu.shuffle` is divergent: not all lanes that it needs run it together
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %1, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    %2 = "arith.constant"() <{value = 2 : i32}> : () -> i32
    %3:2 = "gpu.shuffle"(%2, %2, %2) <{mode = #gpu<shuffle_mode down>}> : (i32, i32, i32) -> (i32, i1)
    "gpu.printf"(%3#0) <{format = "%d"}> : (i32) -> () // ! Unspecified: a value that the documentation leaves open is observed
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %1, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    "gpu.printf"(%arg3) <{format = "%lld"}> : (index) -> () // ! Race: race on the output, whose order depends on the schedule: `gpu.printf` and `gpu.printf` are not ordered
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %1, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    %2 = "gpu.thread_id"() <{dimension = #gpu<dim x>, upper_bound = 1 : index}> : () -> index // ! Undefined: `gpu.thread_id` exceeds its `upper_bound`
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "arith.constant"() <{value = 1025 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %2, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({ // ! Device: a kernel is launched with an invalid block size
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "func.func"() <{function_type = () -> (), sym_name = "of_eight"}> ({
      "func.return"() : () -> ()
    }) {gpu.known_block_size = array<i32: 8, 1, 1>} : () -> ()
    "gpu.func"() <{function_type = () -> ()}> ({
      "func.call"() <{callee = @of_eight}> : () -> () // ! Undefined: a kernel is launched with another size than its `known_block_size`
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "kernel", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %0 = "arith.constant"() <{value = 1 : index}> : () -> index
    "gpu.launch_func"(%0, %0, %0, %0, %0, %0) <{kernel = @kernels::@kernel, operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0>}> : (index, index, index, index, index, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) {gpu.container_module} : () -> ()

// -----

"memref.global"() <{constant, initial_value = dense<[1, 2]> : tensor<2xi32>, sym_name = "table", sym_visibility = "private", type = memref<2xi32>}> : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.get_global"() <{name = @table}> : () -> memref<2xi32>
  %1 = "memref.cast"(%0) : (memref<2xi32>) -> memref<*xi32>
  "gpu.host_register"(%1) : (memref<*xi32>) -> () // ! Unspecified: a constant global is registered, which CUDA may refuse
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = false}> : () -> i1
  "gpu.launch"(%0, %0, %0, %0, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    "cf.assert"(%1) <{msg = "no"}> : (i1) -> () // ! Unspecified: an assertion fails in a kernel
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Nothing waits for the task that launches.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({ // ! Race: race on the kernels, which the end of `@main` unloads: `func.func` and `gpu.launch` are not ordered
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "gpu.launch"(%0, %0, %0, %0, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({ // ^
    ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
      "gpu.terminator"() : () -> ()
    }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
    "async.yield"() : () -> ()
  }) : () -> !async.token
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1xi32>
  %1 = "memref.cast"(%0) : (memref<1xi32>) -> memref<*xi32>
  "gpu.host_register"(%1) : (memref<*xi32>) -> ()
  "memref.dealloc"(%0) : (memref<1xi32>) -> ()
  %2 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1xi32>
  %3 = "memref.cast"(%2) : (memref<1xi32>) -> memref<*xi32>
  "gpu.host_register"(%3) : (memref<*xi32>) -> () // ! Unspecified: memory is registered after other memory was freed while it was registered
  "func.return"() : () -> ()
}) : () -> ()
