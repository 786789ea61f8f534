// Only the last reference copies out, and `finalize` drops all the dynamic ones.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %1 = "arith.constant"() <{value = 2 : i32}> : () -> i32
  %2 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.store"(%0, %2) : (i32, memref<i32>) -> ()
  %3 = "acc.copyin"(%2) <{dataClause = #acc<data_clause acc_copyin>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = false, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.enter_data"(%3) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 1>}> : (memref<i32>) -> ()
  %4 = "acc.create"(%2) <{dataClause = #acc<data_clause acc_create>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = false, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.enter_data"(%4) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 1>}> : (memref<i32>) -> ()
  %5 = "acc.copyin"(%2) <{dataClause = #acc<data_clause acc_copy>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.serial"(%5) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 1>}> ({
    %8 = "memref.load"(%5) : (memref<i32>) -> i32
    %9 = "arith.addi"(%8, %1) : (i32, i32) -> i32
    "memref.store"(%9, %5) : (i32, memref<i32>) -> ()
    "acc.yield"() : () -> ()
  }) : (memref<i32>) -> ()
  "acc.copyout"(%5, %2) <{dataClause = #acc<data_clause acc_copy>, operandSegmentSizes = array<i32: 1, 1, 0, 0>, varType = i32}> : (memref<i32>, memref<i32>) -> ()
  %6 = "acc.getdeviceptr"(%2) <{dataClause = #acc<data_clause acc_copyout>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, structured = false, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.exit_data"(%6) <{finalize, operandSegmentSizes = array<i32: 0, 0, 0, 0, 1>}> : (memref<i32>) -> ()
  "acc.copyout"(%6, %2) <{dataClause = #acc<data_clause acc_copyout>, operandSegmentSizes = array<i32: 1, 1, 0, 0>, structured = false, varType = i32}> : (memref<i32>, memref<i32>) -> ()
  %7 = "memref.load"(%2) : (memref<i32>) -> i32
  "vector.print"(%7) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 3

// -----

// What is only copied in is lost, a scalar without a clause is firstprivate, and a section is copied alone.
"memref.global"() <{initial_value = dense<[1, 2, 3]> : tensor<3xi32>, sym_name = "v", type = memref<3xi32>}> : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 7 : i32}> : () -> i32
  %3 = "arith.constant"() <{value = 8 : i32}> : () -> i32
  %4 = "memref.get_global"() <{name = @v}> : () -> memref<3xi32>
  %5 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %6 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.store"(%2, %5) : (i32, memref<i32>) -> ()
  "memref.store"(%2, %6) : (i32, memref<i32>) -> ()
  %7 = "acc.copyin"(%5) <{dataClause = #acc<data_clause acc_copyin>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<i32>) -> memref<i32>
  %8 = "acc.bounds"(%1, %1) <{operandSegmentSizes = array<i32: 1, 0, 1, 0, 0>, strideInBytes = false}> : (index, index) -> !acc.data_bounds_ty
  %9 = "acc.create"(%4, %8) <{dataClause = #acc<data_clause acc_copyout_zero>, operandSegmentSizes = array<i32: 1, 0, 1, 0>, varType = i32}> : (memref<3xi32>, !acc.data_bounds_ty) -> memref<3xi32>
  "acc.serial"(%7, %9) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 2>}> ({
    "memref.store"(%3, %7) : (i32, memref<i32>) -> ()
    "memref.store"(%3, %6) : (i32, memref<i32>) -> ()
    "acc.yield"() : () -> ()
  }) : (memref<i32>, memref<3xi32>) -> ()
  "acc.delete"(%7) <{dataClause = #acc<data_clause acc_copyin>, operandSegmentSizes = array<i32: 1, 0, 0>, structured = true}> : (memref<i32>) -> ()
  "acc.copyout"(%9, %4, %8) <{dataClause = #acc<data_clause acc_copyout_zero>, operandSegmentSizes = array<i32: 1, 1, 1, 0>, varType = i32}> : (memref<3xi32>, memref<3xi32>, !acc.data_bounds_ty) -> ()
  %10 = "memref.load"(%5) : (memref<i32>) -> i32
  "vector.print"(%10) : (i32) -> ()
  %11 = "memref.load"(%6) : (memref<i32>) -> i32
  "vector.print"(%11) : (i32) -> ()
  %12 = "memref.load"(%4, %0) : (memref<3xi32>, index) -> i32
  "vector.print"(%12) : (i32) -> ()
  %13 = "memref.load"(%4, %1) : (memref<3xi32>, index) -> i32
  "vector.print"(%13) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 7
// > 7
// > 1
// > 0

// -----

// Gangs and lanes reduce a descending nest: (10 + 7 + 4 + 1) times 3, added to 100.
"acc.reduction.recipe"() <{reductionOperator = #acc.reduction_operator<add>, sym_name = "add", type = memref<i32>}> ({
^bb0(%arg4: memref<i32>):
  %14 = "arith.constant"() <{value = 0 : i32}> : () -> i32
  %15 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.store"(%14, %15) : (i32, memref<i32>) -> ()
  "acc.yield"(%15) : (memref<i32>) -> ()
}, {
^bb0(%arg2: memref<i32>, %arg3: memref<i32>):
  %11 = "memref.load"(%arg2) : (memref<i32>) -> i32
  %12 = "memref.load"(%arg3) : (memref<i32>) -> i32
  %13 = "arith.addi"(%11, %12) : (i32, i32) -> i32
  "memref.store"(%13, %arg2) : (i32, memref<i32>) -> ()
  "acc.yield"(%arg2) : (memref<i32>) -> ()
}, {
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %1 = "arith.constant"() <{value = 3 : i32}> : () -> i32
  %2 = "arith.constant"() <{value = -3 : i32}> : () -> i32
  %3 = "arith.constant"() <{value = 10 : i32}> : () -> i32
  %4 = "arith.constant"() <{value = 100 : i32}> : () -> i32
  %5 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.store"(%4, %5) : (i32, memref<i32>) -> ()
  %6 = "acc.reduction"(%5) <{dataClause = #acc<data_clause acc_reduction>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, recipe = @add, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.parallel"(%6) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0>}> ({
    "acc.loop"(%3, %0, %2) <{gang = [#acc.device_type<none>], inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    ^bb0(%arg0: i32):
      %8 = "acc.reduction"(%6) <{dataClause = #acc<data_clause acc_reduction>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, recipe = @add, varType = i32}> : (memref<i32>) -> memref<i32>
      "acc.loop"(%0, %1, %0, %8) <{inclusiveUpperbound = array<i1: true>, independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 1>, vector = [#acc.device_type<none>]}> ({
      ^bb0(%arg1: i32):
        %9 = "memref.load"(%8) : (memref<i32>) -> i32
        %10 = "arith.addi"(%9, %arg0) : (i32, i32) -> i32
        "memref.store"(%10, %8) : (i32, memref<i32>) -> ()
        "acc.yield"() : () -> ()
      }) : (i32, i32, i32, memref<i32>) -> ()
      "acc.yield"() : () -> ()
    }) : (i32, i32, i32) -> ()
    "acc.yield"() : () -> ()
  }) : (memref<i32>) -> ()
  %7 = "memref.load"(%5) : (memref<i32>) -> i32
  "vector.print"(%7) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 166

// -----

// A false `if` takes the data ops and the region with it to the host. A declared global is present throughout.
"memref.global"() <{initial_value = dense<5> : tensor<i32>, sym_name = "g", type = memref<i32>}> {acc.declare = #acc.declare<dataClause =  acc_copyin>} : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "double"}> ({
  %7 = "memref.get_global"() <{name = @g}> : () -> memref<i32>
  %8 = "memref.load"(%7) : (memref<i32>) -> i32
  %9 = "arith.addi"(%8, %8) : (i32, i32) -> i32
  "memref.store"(%9, %7) : (i32, memref<i32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = false}> : () -> i1
  %1 = "memref.get_global"() <{name = @g}> : () -> memref<i32>
  %2 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "acc.serial"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    "func.call"() <{callee = @double}> : () -> ()
    "acc.yield"() : () -> ()
  }) : () -> ()
  %3 = "acc.getdeviceptr"(%1) <{dataClause = #acc<data_clause acc_update_host>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.update"(%3) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>}> : (memref<i32>) -> ()
  "acc.update_host"(%3, %1) <{dataClause = #acc<data_clause acc_update_host>, operandSegmentSizes = array<i32: 1, 1, 0, 0>, varType = i32}> : (memref<i32>, memref<i32>) -> ()
  %4 = "memref.load"(%1) : (memref<i32>) -> i32
  %5 = "acc.present"(%2) <{dataClause = #acc<data_clause acc_present>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.parallel"(%0, %5) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1>}> ({
    "memref.store"(%4, %5) : (i32, memref<i32>) -> ()
    "acc.yield"() : () -> ()
  }) : (i1, memref<i32>) -> ()
  "acc.delete"(%5) <{dataClause = #acc<data_clause acc_present>, operandSegmentSizes = array<i32: 1, 0, 0>, structured = true}> : (memref<i32>) -> ()
  %6 = "memref.load"(%2) : (memref<i32>) -> i32
  "vector.print"(%6) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 10

// -----

// The region uses the host's name, updates commute though they subtract, and the end waits for the queue.
"memref.global"() <{initial_value = dense<10> : tensor<i32>, sym_name = "left", type = memref<i32>}> : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 4 : index}> : () -> index
  %3 = "memref.get_global"() <{name = @left}> : () -> memref<i32>
  %4 = "acc.copyin"(%3) <{dataClause = #acc<data_clause acc_copy>, operandSegmentSizes = array<i32: 1, 0, 0, 0>, varType = i32}> : (memref<i32>) -> memref<i32>
  "acc.parallel"(%4) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1>}> ({
    "acc.loop"(%0, %2, %1) <{gang = [#acc.device_type<none>], independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0>, vector = [#acc.device_type<none>]}> ({
    ^bb0(%arg0: index):
      "acc.atomic.update"(%3) ({
      ^bb0(%arg1: i32):
        %6 = "arith.constant"() <{value = 1 : i32}> : () -> i32
        %7 = "arith.subi"(%arg1, %6) : (i32, i32) -> i32
        "acc.yield"(%7) : (i32) -> ()
      }) : (memref<i32>) -> ()
      "acc.yield"() : () -> ()
    }) : (index, index, index) -> ()
    "acc.yield"() : () -> ()
  }) : (memref<i32>) -> ()
  "acc.copyout"(%4, %3) <{dataClause = #acc<data_clause acc_copy>, operandSegmentSizes = array<i32: 1, 1, 0, 0>, varType = i32}> : (memref<i32>, memref<i32>) -> ()
  "acc.serial"() <{asyncOnly = [#acc.device_type<none>], operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    "acc.yield"() : () -> ()
  }) : () -> ()
  %5 = "memref.load"(%3) : (memref<i32>) -> i32
  "vector.print"(%5) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 6

// -----

// A value of a dialect's own type passes through a select, a call and a region.
"func.func"() <{function_type = (!acc.data_bounds_ty) -> !acc.data_bounds_ty, sym_name = "same"}> ({
^bb0(%arg0: !acc.data_bounds_ty):
  "func.return"(%arg0) : (!acc.data_bounds_ty) -> ()
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "arith.constant"() <{value = 5 : index}> : () -> index
  %2 = "arith.constant"() <{value = false}> : () -> i1
  %3 = "ub.poison"() <{value = #ub.poison}> : () -> i1
  %4 = "acc.bounds"(%0) <{operandSegmentSizes = array<i32: 0, 0, 1, 0, 0>, strideInBytes = false}> : (index) -> !acc.data_bounds_ty
  %5 = "acc.bounds"(%0, %1) <{operandSegmentSizes = array<i32: 1, 0, 1, 0, 0>, strideInBytes = false}> : (index, index) -> !acc.data_bounds_ty
  %6 = "arith.select"(%3, %4, %5) : (i1, !acc.data_bounds_ty, !acc.data_bounds_ty) -> !acc.data_bounds_ty
  %7 = "arith.select"(%2, %4, %5) : (i1, !acc.data_bounds_ty, !acc.data_bounds_ty) -> !acc.data_bounds_ty
  %8 = "func.call"(%7) <{callee = @same}> : (!acc.data_bounds_ty) -> !acc.data_bounds_ty
  %9 = "scf.execute_region"() ({
    "scf.yield"(%8) : (!acc.data_bounds_ty) -> ()
  }) : () -> !acc.data_bounds_ty
  %10 = "acc.get_upperbound"(%9) : (!acc.data_bounds_ty) -> index
  "vector.print"(%10) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 6
