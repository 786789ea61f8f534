// Ids in three dimensions, with clusters. One thread prints.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "arith.constant"() <{value = 3 : index}> : () -> index
  %3 = "arith.constant"() <{value = 4 : index}> : () -> index
  %4 = "arith.constant"() <{value = 11 : index}> : () -> index
  "gpu.launch"(%0, %3, %0, %4, %1, %1, %0, %1, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index, %arg13: index, %arg14: index, %arg15: index, %arg16: index, %arg17: index):
    %5 = "gpu.global_id"() <{dimension = #gpu<dim y>}> : () -> index
    %6 = "gpu.lane_id"() : () -> index
    %7 = "arith.constant"() <{value = 7 : index}> : () -> index
    %8 = "arith.cmpi"(%5, %7) <{predicate = 0 : i64}> : (index, index) -> i1
    %9 = "arith.cmpi"(%6, %2) <{predicate = 0 : i64}> : (index, index) -> i1
    %10 = "arith.andi"(%8, %9) : (i1, i1) -> i1
    "scf.if"(%10) ({
      %11 = "gpu.cluster_block_id"() <{dimension = #gpu<dim y>}> : () -> index
      %12 = "gpu.cluster_dim_blocks"() <{dimension = #gpu<dim y>}> : () -> index
      "gpu.printf"(%arg3, %arg4, %arg5, %arg1, %11, %12, %arg13) <{format = "%lld %lld %lld in %lld, %lld of %lld in %lld\0A"}> : (index, index, index, index, index, index, index) -> ()
      "scf.yield"() : () -> ()
    }, {
    }) : (i1) -> ()
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 2 1 1 in 3, 1 of 2 in 1

// -----

// Formats.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %0, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    %1 = "arith.constant"() <{value = -26 : i32}> : () -> i32
    %2 = "arith.constant"() <{value = 2.500000e+00 : f32}> : () -> f32
    "gpu.printf"(%1, %1, %1, %1) <{format = "%05d|%-5d|%x|%u|100%%\0A"}> : (i32, i32, i32, i32) -> ()
    "gpu.printf"(%2, %2, %2) <{format = "%f|%+6.1f|%g\0A"}> : (f32, f32, f32) -> ()
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > -0026|-26  |ffffffe6|4294967270|100%
// > 2.500000|  +2.5|2.5

// -----

// Collectives in a block with a partial warp, into registered memory. All threads store the same total.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 31 : index}> : () -> index
  %3 = "arith.constant"() <{value = 36 : index}> : () -> index
  %4 = "arith.constant"() <{value = 37 : index}> : () -> index
  %5 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<38xi32>
  %6 = "memref.cast"(%5) : (memref<38xi32>) -> memref<*xi32>
  "gpu.host_register"(%6) : (memref<*xi32>) -> ()
  "gpu.launch"(%1, %1, %1, %4, %1, %1) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    %10 = "arith.index_cast"(%arg3) : (index) -> i32
    %11 = "gpu.all_reduce"(%10) <{op = #gpu<all_reduce_op add>, uniform}> ({
    }) : (i32) -> i32
    "memref.store"(%11, %5, %4) : (i32, memref<38xi32>, index) -> ()
    %12 = "gpu.subgroup_reduce"(%10) <{cluster_stride = 1 : i32, op = #gpu<all_reduce_op maxsi>, uniform}> : (i32) -> i32
    "memref.store"(%12, %5, %arg3) : (i32, memref<38xi32>, index) -> ()
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  %7 = "memref.load"(%5, %4) : (memref<38xi32>, index) -> i32
  "vector.print"(%7) : (i32) -> ()
  %8 = "memref.load"(%5, %0) : (memref<38xi32>, index) -> i32
  "vector.print"(%8) : (i32) -> ()
  %9 = "memref.load"(%5, %3) : (memref<38xi32>, index) -> i32
  "vector.print"(%9) : (i32) -> ()
  "gpu.host_unregister"(%6) : (memref<*xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 666
// > 31
// > 36

// -----

// The four shuffles.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 2 : index}> : () -> index
  %2 = "arith.constant"() <{value = 32 : index}> : () -> index
  "gpu.launch"(%0, %0, %0, %2, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    %3 = "arith.index_cast"(%arg3) : (index) -> i32
    %4 = "arith.constant"() <{value = 3 : i32}> : () -> i32
    %5 = "arith.constant"() <{value = 32 : i32}> : () -> i32
    %6:2 = "gpu.shuffle"(%3, %4, %5) <{mode = #gpu<shuffle_mode xor>}> : (i32, i32, i32) -> (i32, i1)
    %7:2 = "gpu.shuffle"(%3, %4, %5) <{mode = #gpu<shuffle_mode down>}> : (i32, i32, i32) -> (i32, i1)
    %8:2 = "gpu.shuffle"(%3, %4, %5) <{mode = #gpu<shuffle_mode idx>}> : (i32, i32, i32) -> (i32, i1)
    %9:2 = "gpu.shuffle"(%3, %4, %5) <{mode = #gpu<shuffle_mode up>}> : (i32, i32, i32) -> (i32, i1)
    %10 = "arith.extui"(%9#1) : (i1) -> i32
    %11 = "arith.cmpi"(%arg3, %1) <{predicate = 0 : i64}> : (index, index) -> i1
    "scf.if"(%11) ({
      "gpu.printf"(%6#0, %7#0, %8#0, %10) <{format = "%d %d %d %d\0A"}> : (i32, i32, i32, i32) -> ()
      "scf.yield"() : () -> ()
    }, {
    }) : (i1) -> ()
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 1 5 3 0

// -----

// Two streams fill what a kernel in a module then reads, through dynamic shared memory and a helper.
"builtin.module"() ({
  "gpu.module"() <{sym_name = "kernels"}> ({
    "func.func"() <{function_type = () -> (), sym_name = "synchronise"}> ({
      "gpu.barrier"() : () -> ()
      "func.return"() : () -> ()
    }) : () -> ()
    "gpu.func"() <{function_type = (memref<2xi32>, memref<2xi32>, memref<i32>) -> ()}> ({
    ^bb0(%arg0: memref<2xi32>, %arg1: memref<2xi32>, %arg2: memref<i32>):
      %15 = "arith.constant"() <{value = 0 : index}> : () -> index
      %16 = "arith.constant"() <{value = 1 : index}> : () -> index
      %17 = "gpu.thread_id"() <{dimension = #gpu<dim x>}> : () -> index
      %18 = "arith.subi"(%16, %17) : (index, index) -> index
      %19 = "gpu.dynamic_shared_memory"() : () -> memref<?xi8, #gpu.address_space<workgroup>>
      %20 = "memref.view"(%19, %15) : (memref<?xi8, #gpu.address_space<workgroup>>, index) -> memref<2xi32, #gpu.address_space<workgroup>>
      %21 = "memref.load"(%arg0, %17) : (memref<2xi32>, index) -> i32
      "memref.store"(%21, %20, %17) : (i32, memref<2xi32, #gpu.address_space<workgroup>>, index) -> ()
      "func.call"() <{callee = @synchronise}> : () -> ()
      %22 = "memref.load"(%20, %18) : (memref<2xi32, #gpu.address_space<workgroup>>, index) -> i32
      %23 = "memref.load"(%arg1, %17) : (memref<2xi32>, index) -> i32
      %24 = "arith.muli"(%22, %23) : (i32, i32) -> i32
      %25 = "memref.atomic_rmw"(%24, %arg2) <{kind = 1 : i64}> : (i32, memref<i32>) -> i32
      "gpu.return"() : () -> ()
    }) {gpu.kernel, sym_name = "add", workgroup_attributions = 0 : i64} : () -> ()
  }) : () -> ()
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %0 = "arith.constant"() <{value = 1 : index}> : () -> index
    %1 = "arith.constant"() <{value = 2 : index}> : () -> index
    %2 = "arith.constant"() <{value = 3 : index}> : () -> index
    %3 = "arith.constant"() <{value = 5 : i32}> : () -> i32
    %4 = "arith.constant"() <{value = 8 : i32}> : () -> i32
    %5 = "gpu.alloc"() <{hostShared, operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<i32>
    "memref.store"(%3, %5) : (i32, memref<i32>) -> ()
    %6 = "gpu.wait"() : () -> !gpu.async.token
    %7:2 = "gpu.alloc"(%6) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!gpu.async.token) -> (memref<2xi32>, !gpu.async.token)
    %8 = "gpu.memset"(%7#1, %7#0, %3) : (!gpu.async.token, memref<2xi32>, i32) -> !gpu.async.token
    %9 = "gpu.wait"() : () -> !gpu.async.token
    %10:2 = "gpu.alloc"(%9) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!gpu.async.token) -> (memref<2xi32>, !gpu.async.token)
    %11 = "gpu.memset"(%10#1, %10#0, %4) : (!gpu.async.token, memref<2xi32>, i32) -> !gpu.async.token
    %12 = "gpu.wait"(%8, %11) : (!gpu.async.token, !gpu.async.token) -> !gpu.async.token
    %13 = "gpu.launch_func"(%12, %2, %0, %0, %1, %0, %0, %4, %7#0, %10#0, %5) <{kernel = @kernels::@add, operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 1, 3, 0>}> : (!gpu.async.token, index, index, index, index, index, index, i32, memref<2xi32>, memref<2xi32>, memref<i32>) -> !gpu.async.token
    "gpu.wait"(%13) : (!gpu.async.token) -> ()
    %14 = "memref.load"(%5) : (memref<i32>) -> i32
    "vector.print"(%14) : (i32) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) {gpu.container_module} : () -> ()
// > 245

// -----

// GPU work in a task.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1:2 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    %3 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xindex>
    %4 = "gpu.alloc"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<2xindex>
    %5 = "arith.constant"() <{value = 2 : index}> : () -> index
    "gpu.launch"(%5, %0, %0, %0, %0, %0) <{operandSegmentSizes = array<i32: 0, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
    ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
      %7 = "arith.addi"(%arg0, %arg6) : (index, index) -> index
      "memref.store"(%7, %4, %arg0) : (index, memref<2xindex>, index) -> ()
      "gpu.terminator"() : () -> ()
    }) {workgroup_attributions = 0 : i64} : (index, index, index, index, index, index) -> ()
    "gpu.memcpy"(%3, %4) : (memref<2xindex>, memref<2xindex>) -> ()
    %6 = "memref.load"(%3, %0) : (memref<2xindex>, index) -> index
    "async.yield"(%6) : (index) -> ()
  }) : () -> (!async.token, !async.value<index>)
  %2 = "async.await"(%1#1) : (!async.value<index>) -> index
  "vector.print"(%2) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 3
// facts: leak

// -----

// The kernel has no argument that points into the memory which is freed after it.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "gpu.alloc"() <{hostShared, operandSegmentSizes = array<i32: 0, 0, 0>}> : () -> memref<1xmemref<4xi32>>
  %3 = "gpu.wait"() : () -> !gpu.async.token
  %4:2 = "gpu.alloc"(%3) <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (!gpu.async.token) -> (memref<4xi32>, !gpu.async.token)
  "gpu.wait"(%4#1) : (!gpu.async.token) -> ()
  "memref.store"(%4#0, %2, %0) : (memref<4xi32>, memref<1xmemref<4xi32>>, index) -> ()
  %5 = "gpu.wait"() : () -> !gpu.async.token
  %6 = "gpu.launch"(%5, %1, %1, %1, %1, %1, %1) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0>}> ({
  ^bb0(%arg0: index, %arg1: index, %arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index):
    %8 = "memref.load"(%2, %arg0) : (memref<1xmemref<4xi32>>, index) -> memref<4xi32>
    %9 = "arith.constant"() <{value = 7 : i32}> : () -> i32
    "memref.store"(%9, %8, %arg0) : (i32, memref<4xi32>, index) -> ()
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 0 : i64} : (!gpu.async.token, index, index, index, index, index, index) -> !gpu.async.token
  %7 = "gpu.dealloc"(%6, %4#0) : (!gpu.async.token, memref<4xi32>) -> !gpu.async.token
  "gpu.wait"(%7) : (!gpu.async.token) -> ()
  "vector.print"(%1) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 1

// -----

// A stream is waited for twice.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "gpu.wait"() : () -> !gpu.async.token
  "gpu.wait"(%0) : (!gpu.async.token) -> ()
  "gpu.wait"(%0) : (!gpu.async.token) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// facts: reuses_streams

// -----

// Nothing waits for the stream.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "gpu.wait"() : () -> !gpu.async.token
  "func.return"() : () -> ()
}) : () -> ()
// facts: leaves_streams_open
