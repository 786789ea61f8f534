"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %1 = "acc.present"(%0) <{dataClause = #acc<data_clause acc_present>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.serial"(%1) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 1>}> ({ // ! Undefined: data is not present on the device
    "acc.yield"() : () -> ()
  }) : (memref<i32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %3 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  %4 = "acc.bounds"(%0, %1) <{operandSegmentSizes = array<i32: 1, 0, 1, 0, 0>, strideInBytes = false}> : (index, index) -> !acc.data_bounds_ty
  %5 = "acc.create"(%3, %4) <{dataClause = #acc<data_clause acc_create>, operandSegmentSizes = array<i32: 1, 0, 1, 0>, structured = false, varType = i32}> : (memref<4xi32>, !acc.data_bounds_ty) -> memref<4xi32>
  "acc.enter_data"(%5) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 1>}> : (memref<4xi32>) -> ()
  "acc.serial"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0>}> ({ // ! Undefined: data is only partly present on the device
    "memref.store"(%2, %3, %0) : (i32, memref<4xi32>, index) -> ()
    "acc.yield"() : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %1 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.store"(%0, %1) : (i32, memref<i32>) -> ()
  %2 = "acc.copyin"(%1) <{dataClause = #acc<data_clause acc_copyin>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.data"(%2) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>}> ({
    "acc.serial"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0>}> ({
      "memref.store"(%0, %1) : (i32, memref<i32>) -> ()
      "acc.yield"() : () -> ()
    }) : () -> ()
    %3 = "memref.load"(%1) : (memref<i32>) -> i32
    "vector.print"(%3) : (i32) -> () // ! Undefined: a stale copy is observed: its other copy was written, and no update or last exit op has copied it
    "acc.terminator"() : () -> ()
  }) : (memref<i32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 4 : index}> : () -> index
  %3 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  "acc.parallel"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    "acc.loop"(%0, %2, %1) <{gang = [#acc.device_type<none>], independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    ^bb0(%arg0: index):
      %4 = "arith.index_cast"(%arg0) : (index) -> i32
      "memref.store"(%4, %3, %0) : (i32, memref<4xi32>, index) -> () // ! Race: race on memory: `memref.store` and `memref.store` are not ordered
      "acc.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "acc.yield"() : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 4 : index}> : () -> index
  %3 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %4 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  "acc.parallel"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    "acc.loop"(%0, %2, %1) <{gang = [#acc.device_type<none>], independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    ^bb0(%arg1: index):
      "memref.store"(%3, %4, %arg1) : (i32, memref<4xi32>, index) -> () // ^
      "acc.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "acc.loop"(%0, %2, %1) <{gang = [#acc.device_type<none>], independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    ^bb0(%arg0: index):
      %5 = "memref.load"(%4, %arg0) : (memref<4xi32>, index) -> i32 // ! Race: race on memory: `memref.load` and `memref.store` are not ordered
      "acc.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "acc.yield"() : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %2 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  "acc.serial"(%1) <{asyncOperandsDeviceType = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0>}> ({ // ^
    "memref.store"(%1, %2, %0) : (i32, memref<4xi32>, index) -> ()
    "acc.yield"() : () -> ()
  }) : (i32) -> ()
  %3 = "memref.load"(%2, %0) : (memref<4xi32>, index) -> i32 // ! Race: race on memory: `memref.load` and `acc.serial` are not ordered
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 4 : index}> : () -> index
  "acc.serial"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    "acc.loop"(%0, %2, %1) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>, vector = [#acc.device_type<none>]}> ({
    ^bb0(%arg0: index):
      "acc.loop"(%0, %2, %1) <{independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>, worker = [#acc.device_type<none>]}> ({ // ! Undefined: a loop is shared out at a level of parallelism that a loop around it has used up
      ^bb0(%arg1: index):
        "acc.yield"() : () -> ()
      }) : (index, index, index) -> ()
      "acc.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "acc.yield"() : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %2 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  "acc.serial"() <{defaultAttr = #acc<defaultvalue none>, operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0>}> ({ // ! Undefined: a variable has no data clause, under `default(none)`
    "memref.store"(%1, %2, %0) : (i32, memref<4xi32>, index) -> ()
    "acc.yield"() : () -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"acc.private.recipe"() <{sym_name = "own", type = memref<4xi32>}> ({
^bb0(%arg2: memref<4xi32>):
  %9 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  "acc.yield"(%9) : (memref<4xi32>) -> ()
}, {
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 4 : index}> : () -> index
  %3 = "arith.constant"() <{value = 3 : i32}> : () -> i32
  %4 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  %5 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  %6 = "acc.private"(%5) <{dataClause = #acc<data_clause acc_private>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, recipe = @own, varType = i32}> : (memref<4xi32>) -> memref<4xi32>
  "acc.parallel"(%6) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0>}> ({
    "acc.loop"(%0, %2, %1) <{gang = [#acc.device_type<none>], independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    ^bb0(%arg1: index):
      "memref.store"(%3, %6, %arg1) : (i32, memref<4xi32>, index) -> ()
      "acc.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "acc.loop"(%0, %2, %1) <{gang = [#acc.device_type<none>], independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    ^bb0(%arg0: index):
      %8 = "memref.load"(%6, %arg0) : (memref<4xi32>, index) -> i32
      "memref.store"(%8, %4, %arg0) : (i32, memref<4xi32>, index) -> ()
      "acc.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "acc.yield"() : () -> ()
  }) : (memref<4xi32>) -> ()
  %7 = "memref.load"(%4, %0) : (memref<4xi32>, index) -> i32
  "vector.print"(%7) : (i32) -> () // ! Undefined: a value read from uninitialised memory is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 7 : i32}> : () -> i32
  %2 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1xi32>
  %3 = "memref.cast"(%2) : (memref<1xi32>) -> memref<?xi32>
  %4 = "acc.create"(%3) <{dataClause = #acc<data_clause acc_create>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<?xi32>) -> memref<?xi32>
  "acc.data"(%4) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>}> ({
    %5 = "acc.use_device"(%3) <{dataClause = #acc<data_clause acc_use_device>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<?xi32>) -> memref<?xi32>
    "acc.host_data"(%5) <{operandSegmentSizes = array<i32: 0, 1>}> ({ // ! Unspecified: a variable of `use_device` is also used under another name
      "memref.store"(%1, %2, %0) : (i32, memref<1xi32>, index) -> ()
      "acc.terminator"() : () -> ()
    }) : (memref<?xi32>) -> ()
    "acc.terminator"() : () -> ()
  }) : (memref<?xi32>) -> ()
  "acc.delete"(%4) <{dataClause = #acc<data_clause acc_create>, operandSegmentSizes = array<i32: 1, 0, 0>, structured = true}> : (memref<?xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Each gang adds one, and an implementation may start fewer gangs.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.store"(%0, %1) : (i32, memref<i32>) -> ()
  %2 = "acc.copyin"(%1) <{dataClause = #acc<data_clause acc_copy>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.parallel"(%2) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1>}> ({
    "acc.atomic.update"(%2) ({
    ^bb0(%arg0: i32):
      %4 = "arith.addi"(%arg0, %0) : (i32, i32) -> i32
      "acc.yield"(%4) : (i32) -> ()
    }) : (memref<i32>) -> ()
    "acc.yield"() : () -> ()
  }) : (memref<i32>) -> ()
  "acc.copyout"(%2, %1) <{dataClause = #acc<data_clause acc_copy>, operandSegmentSizes = array<i32: 1, 1, 0, 0>, varType = i32}> : (memref<i32>, memref<i32>) -> ()
  %3 = "memref.load"(%1) : (memref<i32>) -> i32
  "vector.print"(%3) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// ! Schedule: the result depends on the number of gangs or threads, or on their order

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %1 = "acc.create"(%0) <{dataClause = #acc<data_clause acc_create>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = false, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.enter_data"(%1) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 1>}> : (memref<i32>) -> ()
  "memref.dealloc"(%0) : (memref<i32>) -> ()
  %2 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %3 = "acc.create"(%2) <{dataClause = #acc<data_clause acc_create>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = false, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.enter_data"(%3) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 1>}> : (memref<i32>) -> () // ! Unspecified: new memory is looked up on the device after other memory was freed while present
  "func.return"() : () -> ()
}) : () -> ()
