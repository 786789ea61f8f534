// constructs::drop_constructs
//   -acc.copyin; -acc.kernels; -acc.terminator; -acc.delete; ~acc.atomic.write(%0, %1, %2)
//   -acc.copyin; -acc.kernels; -acc.loop; -acc.atomic.write; -acc.yield; -acc.terminator; -acc.delete
// clauses::drop_data_clauses
//   -acc.copyin; -acc.delete; ~acc.kernels(%1); ~acc.atomic.write(%0, %1, %2)
// clauses::drop_other_clauses
//   ~acc.copyin(%0) -asyncOperandsDeviceType
//   ~acc.copyin(%0) -asyncOperandsDeviceType; ~acc.kernels(acc.copyin) -asyncOperandsDeviceType; ~acc.delete(acc.copyin) -asyncOperandsDeviceType
//   ~acc.kernels -defaultAttr
//   ~acc.loop -inclusiveUpperbound
//   ~acc.atomic.write(acc.copyin, %1)
//   ~acc.delete(acc.copyin) -asyncOperandsDeviceType
// constructs::drop_axes
//   ~acc.loop(%4, %3, %4) ^[1] inclusiveUpperbound=array<i1: false>
//   ~acc.loop(%3, %4, %3) ^[1] inclusiveUpperbound=array<i1: true>
// constructs::serialise
//   -acc.kernels; -acc.terminator; +acc.serial(%1, acc.copyin); +acc.yield()
"func.func"() <{function_type = (memref<i32>, i32, i1, index, index) -> (), sym_name = "f"}> ({
^bb0(%arg0: memref<i32>, %arg1: i32, %arg2: i1, %arg3: index, %arg4: index):
  %0 = "acc.copyin"(%arg0, %arg1) <{asyncOperandsDeviceType = [#acc.device_type<none>], dataClause = #acc<data_clause acc_copyin>, implicit = false, modifiers = #acc<data_clause_modifier none>, operandSegmentSizes = array<i32: 1, 0, 0, 1>, structured = true, varType = i32}> : (memref<i32>, i32) -> memref<i32>
  "acc.kernels"(%arg1, %0) <{asyncOperandsDeviceType = [#acc.device_type<none>], defaultAttr = #acc<defaultvalue present>, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1>}> ({
    "acc.loop"(%arg3, %arg4, %arg4, %arg3, %arg3, %arg4) <{inclusiveUpperbound = array<i1: true, false>, independent = [#acc.device_type<none>], operandSegmentSizes = array<i32: 2, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0>}> ({
    ^bb0(%arg5: index, %arg6: index):
      "acc.atomic.write"(%0, %arg1, %arg2) : (memref<i32>, i32, i1) -> ()
      "acc.yield"() : () -> ()
    }) : (index, index, index, index, index, index) -> ()
    "acc.terminator"() : () -> ()
  }) : (i32, memref<i32>) -> ()
  "acc.delete"(%0, %arg1) <{asyncOperandsDeviceType = [#acc.device_type<none>], dataClause = #acc<data_clause acc_copyin>, implicit = false, modifiers = #acc<data_clause_modifier none>, operandSegmentSizes = array<i32: 1, 0, 1>, structured = true}> : (memref<i32>, i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
