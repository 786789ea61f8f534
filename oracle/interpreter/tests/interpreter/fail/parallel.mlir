"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<index>
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^bb0(%arg0: index):
    "memref.store"(%arg0, %0) : (index, memref<index>) -> () // ! Race: race on memory: `memref.store` and `memref.store` are not ordered
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.store"(%0, %1) : (i32, memref<i32>) -> ()
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^bb0(%arg0: index):
    %2 = "memref.atomic_rmw"(%0, %1) <{kind = 1 : i64}> : (i32, memref<i32>) -> i32 // ! Schedule: the result depends on the schedule: unordered atomic updates of memory
    %3 = "arith.addi"(%2, %0) : (i32, i32) -> i32
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 3 : index}> : () -> index
  %3 = "scf.parallel"(%0, %2, %1, %2) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({ // ! Schedule: the result depends on the schedule: the order of a reduction matters
  ^bb0(%arg0: index):
    "scf.reduce"(%arg0) ({
    ^bb0(%arg1: index, %arg2: index):
      %4 = "arith.subi"(%arg1, %arg2) : (index, index) -> index
      "scf.reduce.return"(%4) : (index) -> ()
    }) : (index) -> ()
  }) : (index, index, index, index) -> index
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Compiled code keeps each iteration's allocation until the function returns.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 1000>}> ({
  ^bb0(%arg0: index):
    %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2000xf64> // ! Limit: a task may need more than 1048576 bytes of stack
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "scf.parallel"(%0, %1, %1, %0) <{operandSegmentSizes = array<i32: 1, 1, 1, 1>}> ({ // ! Unsupported: the interpreter does not support a reduction that does more than compute
  ^bb0(%arg0: index):
    "scf.reduce"(%arg0) ({
    ^bb0(%arg1: index, %arg2: index):
      "vector.print"(%arg1) : (index) -> ()
      "scf.reduce.return"(%arg1) : (index) -> ()
    }) : (index) -> ()
  }) : (index, index, index, index) -> index
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0, 0>, staticStep = array<i64: 1, 1>, staticUpperBound = array<i64: 4000000000000, 0>}> ({ // ! Limit: the interpreter ran out of fuel
  ^bb0(%arg0: index, %arg1: index):
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()
