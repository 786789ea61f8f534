// slots::drop_slots
//   -scf.reduce.return; ~scf.parallel(%0, %1, %1, %0, %0, %1) -> (); ~scf.reduce() ^[]; ~vector.print(0:index)
//   ~scf.parallel(%1, %0, %1, %2) ^[1]; ~scf.reduce(%0)
//   ~scf.parallel(%0, %1, %0, %2) ^[1]; ~scf.reduce(0:index)
// hoist::hoist_bodies
//   -scf.parallel; -scf.reduce; -scf.reduce.return; ~vector.print(0:index)
"func.func"() <{function_type = (index, index, index) -> (), sym_name = "f"}> ({
^bb0(%arg0: index, %arg1: index, %arg2: index):
  %0 = "scf.parallel"(%arg0, %arg1, %arg1, %arg0, %arg0, %arg1, %arg2) <{operandSegmentSizes = array<i32: 2, 2, 2, 1>}> ({
  ^bb0(%arg3: index, %arg4: index):
    "scf.reduce"(%arg4) ({
    ^bb0(%arg5: index, %arg6: index):
      "scf.reduce.return"(%arg5) : (index) -> ()
    }) : (index) -> ()
  }) : (index, index, index, index, index, index, index) -> index
  "vector.print"(%0) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
