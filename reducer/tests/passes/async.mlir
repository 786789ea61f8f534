// slots::drop_slots
//   -async.await; ~async.execute -> (!async.token); ~async.yield(); ~vector.print(0:i32)
//   ~async.execute()
// hoist::hoist_bodies
//   -async.execute; -async.yield; -async.add_to_group; -async.await; ~vector.print(%0)
// shrink_groups
//   -async.add_to_group; ~async.create_group(1:index)
// inline::inline_calls
//   -async.func; -async.return; -async.call; ~async.execute() -> (!async.token); +async.yield(); +async.execute(async.execute)
// erase::any_ops
//   -async.create_group; -async.add_to_group
//   -async.call; ~async.execute()
//   -async.execute; -async.yield; -async.add_to_group; -async.await; ~vector.print(0:i32)
//   -async.add_to_group
//   -async.await; ~vector.print(0:i32)
//   -vector.print
"async.func"() <{function_type = () -> !async.token, sym_name = "g"}> ({
  "async.return"() : () -> ()
}) : () -> ()
"func.func"() <{function_type = (i32) -> (), sym_name = "f"}> ({
^bb0(%arg0: i32):
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "async.create_group"(%0) : (index) -> !async.group
  %2 = "async.call"() <{callee = @g}> : () -> !async.token
  %3:2 = "async.execute"(%2) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    "async.yield"(%arg0) : (i32) -> ()
  }) : (!async.token) -> (!async.token, !async.value<i32>)
  %4 = "async.add_to_group"(%3#0, %1) : (!async.token, !async.group) -> index
  %5 = "async.await"(%3#1) : (!async.value<i32>) -> i32
  "vector.print"(%5) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
