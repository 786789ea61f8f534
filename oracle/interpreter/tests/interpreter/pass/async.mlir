// Memory is handed from task to task, and a group joins a fan-out.
"async.func"() <{function_type = (!async.value<memref<i32>>) -> !async.value<memref<i32>>, sym_name = "add_one", sym_visibility = "private"}> ({
^bb0(%arg2: !async.value<memref<i32>>):
  %13 = "async.await"(%arg2) : (!async.value<memref<i32>>) -> memref<i32>
  %14 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %15 = "memref.load"(%13) : (memref<i32>) -> i32
  %16 = "arith.addi"(%15, %14) : (i32, i32) -> i32
  "memref.store"(%16, %13) : (i32, memref<i32>) -> ()
  "async.return"(%13) : (memref<i32>) -> ()
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 4 : index}> : () -> index
  %3 = "arith.constant"() <{value = 5 : i32}> : () -> i32
  %4:2 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    %12 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
    "memref.store"(%3, %12) : (i32, memref<i32>) -> ()
    "vector.print"(%3) : (i32) -> ()
    "async.yield"(%12) : (memref<i32>) -> ()
  }) : () -> (!async.token, !async.value<memref<i32>>)
  %5 = "async.call"(%4#1) <{callee = @add_one}> : (!async.value<memref<i32>>) -> !async.value<memref<i32>>
  %6 = "async.create_group"(%2) : (index) -> !async.group
  "scf.for"(%0, %2, %1) ({
  ^bb0(%arg0: index):
    %9 = "async.execute"(%5) <{operandSegmentSizes = array<i32: 0, 1>}> ({
    ^bb0(%arg1: memref<i32>):
      %11 = "memref.atomic_rmw"(%3, %arg1) <{kind = 1 : i64}> : (i32, memref<i32>) -> i32
      "async.yield"() : () -> ()
    }) : (!async.value<memref<i32>>) -> !async.token
    %10 = "async.add_to_group"(%9, %6) : (!async.token, !async.group) -> index
    "scf.yield"() : () -> ()
  }) : (index, index, index) -> ()
  "async.await_all"(%6) : (!async.group) -> ()
  %7 = "async.await"(%5) : (!async.value<memref<i32>>) -> memref<i32>
  %8 = "memref.load"(%7) : (memref<i32>) -> i32
  "vector.print"(%8) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 5
// > 26
// facts: leak

// -----

// An error spreads through a dependency and a group, and a blocking await on it aborts.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = false}> : () -> i1
  %2 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "cf.assert"(%1) <{msg = "boom"}> : (i1) -> ()
    "async.yield"() : () -> ()
  }) : () -> !async.token
  %3 = "async.execute"(%2) <{operandSegmentSizes = array<i32: 1, 0>}> ({
    "vector.print"(%0) : (index) -> ()
    "async.yield"() : () -> ()
  }) : (!async.token) -> !async.token
  %4 = "async.create_group"(%0) : (index) -> !async.group
  %5 = "async.add_to_group"(%3, %4) : (!async.token, !async.group) -> index
  "async.runtime.await"(%4) : (!async.group) -> ()
  %6 = "async.runtime.is_error"(%4) : (!async.group) -> i1
  "vector.print"(%6) : (i1) -> ()
  "async.await_all"(%4) : (!async.group) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 1
// aborts: Awaited async operand is in error state

// -----

// A coroutine's frame is freed, and each reference is dropped.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %5 = "func.call"() <{callee = @produce}> : () -> !async.value<i32>
  "async.runtime.await"(%5) : (!async.value<i32>) -> ()
  %6 = "async.runtime.load"(%5) : (!async.value<i32>) -> i32
  "async.runtime.drop_ref"(%5) <{count = 1 : i64}> : (!async.value<i32>) -> ()
  "vector.print"(%6) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
"func.func"() <{function_type = () -> !async.value<i32>, sym_name = "produce"}> ({
  %0 = "async.runtime.create"() : () -> !async.value<i32>
  %1 = "async.coro.id"() : () -> !async.coro.id
  %2 = "async.coro.begin"(%1) : (!async.coro.id) -> !async.coro.handle
  %3 = "async.coro.save"(%2) : (!async.coro.handle) -> !async.coro.state
  "async.runtime.resume"(%2) : (!async.coro.handle) -> ()
  "async.coro.suspend"(%3)[^bb3, ^bb1, ^bb2] : (!async.coro.state) -> ()
^bb1:  // pred: ^bb0
  %4 = "arith.constant"() <{value = 7 : i32}> : () -> i32
  "async.runtime.store"(%4, %0) : (i32, !async.value<i32>) -> ()
  "async.runtime.set_available"(%0) : (!async.value<i32>) -> ()
  "cf.br"()[^bb2] : () -> ()
^bb2:  // 2 preds: ^bb0, ^bb1
  "async.coro.free"(%1, %2) : (!async.coro.id, !async.coro.handle) -> ()
  "cf.br"()[^bb3] : () -> ()
^bb3:  // 2 preds: ^bb0, ^bb2
  "async.coro.end"(%2) : (!async.coro.handle) -> ()
  "func.return"(%0) : (!async.value<i32>) -> ()
}) : () -> ()
// > 7

// -----

// A token that never becomes ready keeps its references.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "async.runtime.create"() : () -> !async.token
  "func.return"() : () -> ()
}) : () -> ()
// facts: leak leaves_objects_pending

// -----

// A function that a task calls blocks the task's thread.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "async.yield"() : () -> ()
  }) : () -> !async.token
  %1 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "func.call"(%0) <{callee = @wait}> : (!async.token) -> ()
    "async.yield"() : () -> ()
  }) : () -> !async.token
  "async.await"(%1) : (!async.token) -> ()
  "func.return"() : () -> ()
}) : () -> ()
"func.func"() <{function_type = (!async.token) -> (), sym_name = "wait"}> ({
^bb0(%arg0: !async.token):
  "async.await"(%arg0) : (!async.token) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// facts: leak blocked_in_task
