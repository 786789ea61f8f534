// slots::drop_slots
//   ~scf.for(%0, %1, %0) -> () ^[1]; ~arith.addi(%2, %2); ~scf.while(0:i32); ~scf.yield()
//   ~scf.while() ^[0, 1]; ~scf.yield()
//   ~scf.while -> () ^[1, 0]; ~scf.condition(%3); ~scf.index_switch(0:index)
//   -scf.yield; ~scf.index_switch ^[0, 0] cases=array<i64: 5>
//   -vector.print; -scf.yield; ~scf.index_switch ^[0, 0] cases=array<i64: 3>
// hoist::hoist_bodies
//   -scf.for; -scf.yield; ~arith.addi(%2, %2); ~scf.while(arith.addi)
//   -scf.while; -scf.condition; -scf.yield; ~scf.index_switch(%0)
//   -scf.while; -scf.condition; -scf.yield; ~scf.index_switch(0:index)
//   -scf.index_switch; -scf.yield; -scf.yield; -vector.print; -scf.yield
//   -scf.index_switch; -scf.yield; -scf.yield; -scf.yield
"func.func"() <{function_type = (index, index, i32, i1) -> (), sym_name = "f"}> ({
^bb0(%arg0: index, %arg1: index, %arg2: i32, %arg3: i1):
  %0 = "scf.for"(%arg0, %arg1, %arg0, %arg2) ({
  ^bb0(%arg6: index, %arg7: i32):
    %2 = "arith.addi"(%arg7, %arg7) : (i32, i32) -> i32
    "scf.yield"(%2) : (i32) -> ()
  }) : (index, index, index, i32) -> i32
  %1 = "scf.while"(%0) ({
  ^bb0(%arg5: i32):
    "scf.condition"(%arg3, %arg0) : (i1, index) -> ()
  }, {
  ^bb0(%arg4: index):
    "scf.yield"(%arg2) : (i32) -> ()
  }) : (i32) -> index
  "scf.index_switch"(%1) <{cases = array<i64: 3, 5>}> ({
    "scf.yield"() : () -> ()
  }, {
    "scf.yield"() : () -> ()
  }, {
    "vector.print"(%arg2) : (i32) -> ()
    "scf.yield"() : () -> ()
  }) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
