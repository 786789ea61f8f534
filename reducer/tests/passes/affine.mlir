// slots::drop_slots
//   ~affine.for(%0) -> () ^[1]; ~affine.yield(); ~vector.print(0:index)
// hoist::hoist_bodies
//   -affine.for; -affine.yield; ~arith.addi(%1, 0:index); ~vector.print(arith.addi)
// use_unit_steps
//   ~affine.for step=1 : index
#map = affine_map<() -> (0)>
#map1 = affine_map<()[s0] -> (s0)>
"builtin.module"() ({
  "func.func"() <{function_type = (index, index) -> (), sym_name = "f"}> ({
  ^bb0(%arg0: index, %arg1: index):
    %0 = "affine.for"(%arg0, %arg1) <{lowerBoundMap = #map, operandSegmentSizes = array<i32: 0, 1, 1>, step = 2 : index, upperBoundMap = #map1}> ({
    ^bb0(%arg2: index, %arg3: index):
      %1 = "arith.addi"(%arg3, %arg2) : (index, index) -> index
      "affine.yield"(%1) : (index) -> ()
    }) : (index, index) -> index
    "vector.print"(%0) : (index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()
