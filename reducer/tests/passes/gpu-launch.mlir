// launches::drop_attributions
//   ~gpu.launch ^[19] workgroup_attributions=0 : i64
//   ~gpu.launch ^[19]
// tokens::drop_tokens
//   ~gpu.wait -> (); ~gpu.launch(1:index x5, %0, 1:index x3, 32:i32)
//   ~gpu.launch(1:index x5, %0, 1:index x3, 32:i32)
//   ~gpu.launch -> ()
//   ~gpu.wait -> (); ~gpu.launch(1:index x5, %0, 1:index x3, 32:i32) -> ()
// launches::simplify_sizes
//   ~gpu.launch(gpu.wait, 1:index x9, 32:i32)
//   ~gpu.launch(gpu.wait, 1:index x5, %0, 1:index x3)
//   ~gpu.launch(gpu.wait, 1:index x5, %0, 32:i32) ^[14]
//   ~gpu.lane_id -upper_bound
// launches::sink_constants
//   constants in func.func, func.func, gpu.launch
// host::run_on_host
//   -gpu.wait; -gpu.launch; -gpu.lane_id; -gpu.shuffle; -memref.store; -gpu.terminator; +scf.execute_region(); +vector.print(0:i32); +scf.yield()
// shuffles::simplify_shuffles
//   ~gpu.shuffle mode=#gpu<shuffle_mode xor>
"func.func"() <{function_type = (index, memref<i32>) -> (), sym_name = "f"}> ({
^bb0(%arg0: index, %arg1: memref<i32>):
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = 32 : i32}> : () -> i32
  %2 = "gpu.wait"() : () -> !gpu.async.token
  %3 = "gpu.launch"(%2, %0, %0, %0, %0, %0, %arg0, %0, %0, %0, %1) <{operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1>}> ({
  ^bb0(%arg2: index, %arg3: index, %arg4: index, %arg5: index, %arg6: index, %arg7: index, %arg8: index, %arg9: index, %arg10: index, %arg11: index, %arg12: index, %arg13: index, %arg14: index, %arg15: index, %arg16: index, %arg17: index, %arg18: index, %arg19: index, %arg20: memref<1xi32, 3>, %arg21: memref<1xi32, 5>):
    %4 = "gpu.lane_id"() <{upper_bound = 32 : index}> : () -> index
    %5:2 = "gpu.shuffle"(%1, %1, %1) <{mode = #gpu<shuffle_mode up>}> : (i32, i32, i32) -> (i32, i1)
    "memref.store"(%5#0, %arg1) : (i32, memref<i32>) -> ()
    "gpu.terminator"() : () -> ()
  }) {workgroup_attributions = 1 : i64} : (!gpu.async.token, index, index, index, index, index, index, index, index, index, i32) -> !gpu.async.token
  "func.return"() : () -> ()
}) : () -> ()
