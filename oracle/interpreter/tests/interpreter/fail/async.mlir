// The task happens to run first here, but nothing says that it must.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<index>
  "memref.store"(%0, %1) : (index, memref<index>) -> ()
  %2 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "memref.store"(%0, %1) : (index, memref<index>) -> () // ^
    "async.yield"() : () -> ()
  }) : () -> !async.token
  %3 = "memref.load"(%1) : (memref<index>) -> index // ! Race: race on memory: `memref.load` and `memref.store` are not ordered
  "async.await"(%2) : (!async.token) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Awaiting a task does not await the tasks that it started.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    %2 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
      "vector.print"(%0) : (index) -> () // ^
      "async.yield"() : () -> ()
    }) : () -> !async.token
    "async.yield"() : () -> ()
  }) : () -> !async.token
  "async.await"(%1) : (!async.token) -> ()
  "vector.print"(%0) : (index) -> () // ! Race: race on the output, whose order depends on the schedule: `vector.print` and `vector.print` are not ordered
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "async.yield"() : () -> ()
  }) : () -> !async.token
  %1 = "async.runtime.is_error"(%0) : (!async.token) -> i1 // ! Schedule: the result may depend on the schedule: an error state is read before an await
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "async.create_group"(%0) : (index) -> !async.group // ^
  "async.await_all"(%1) : (!async.group) -> () // ! Deadlock: deadlock: the awaited group never becomes ready
  "func.return"() : () -> ()
}) : () -> ()

// -----

// The drop comes last here, but could come first.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "async.runtime.create"() : () -> !async.token
  "async.runtime.set_available"(%0) : (!async.token) -> ()
  %1 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "async.runtime.await"(%0) : (!async.token) -> () // ^
    "async.yield"() : () -> ()
  }) : () -> !async.token
  "async.runtime.drop_ref"(%0) <{count = 1 : i64}> : (!async.token) -> () // ! Lifetime: an async token is used after its last reference is dropped
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Run in sequence, which is legal, the task would wait forever.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "async.runtime.create"() : () -> !async.token
  %1 = "async.execute"() <{operandSegmentSizes = array<i32: 0, 0>}> ({
    "async.await"(%0) : (!async.token) -> () // ! Unspecified: what is awaited here would never be ready in some legal order of the tasks
    "async.yield"() : () -> ()
  }) : () -> !async.token
  "async.runtime.set_available"(%0) : (!async.token) -> ()
  "async.await"(%1) : (!async.token) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "async.runtime.create"() : () -> !async.token
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^bb0(%arg0: index):
    %2 = "arith.cmpi"(%arg0, %0) <{predicate = 0 : i64}> : (index, index) -> i1
    "scf.if"(%2) ({
      "async.runtime.set_available"(%1) : (!async.token) -> ()
      "scf.yield"() : () -> ()
    }, {
      "async.await"(%1) : (!async.token) -> () // ! Unspecified: what is awaited here would never be ready in some legal order of the tasks
      "scf.yield"() : () -> ()
    }) : (i1) -> ()
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "async.runtime.create"() : () -> !async.token
  "async.runtime.set_available"(%0) : (!async.token) -> ()
  "async.runtime.drop_ref"(%0) <{count = 1 : i64}> : (!async.token) -> () // ^
  "async.runtime.await"(%0) : (!async.token) -> () // ! Lifetime: an async token is used after its last reference is dropped
  "func.return"() : () -> ()
}) : () -> ()

// -----

// The program is run again with other pools, so no one op is at fault.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "async.runtime.num_worker_threads"() : () -> index
  "vector.print"(%0) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// ! Schedule: the result depends on the number of worker threads
