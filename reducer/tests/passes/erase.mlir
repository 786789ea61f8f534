// erase::symbols
//   -func.func; -func.call
//   -func.func; -memref.alloc; -memref.load; -arith.muli; -func.call; -scf.if; -scf.yield; -func.return
// erase::outer_ops
//   -scf.if; -scf.yield
// erase::dead_ops
//   -arith.muli
// erase::any_ops
//   -memref.alloc; -memref.load; ~arith.muli(0:i32, 77:i32); ~func.call(0:i32)
//   -memref.load; ~arith.muli(0:i32, 77:i32); ~func.call(0:i32)
//   -arith.muli
//   -func.call
//   -scf.if; -scf.yield
// erase::ops_for_arguments
//   -memref.alloc; ~func.func ^[2] function_type=(i1, memref<i32>) -> (); ~memref.load(%1)
// erase::ops_for_unknown_values
//   -memref.load; ~func.func ^[2] function_type=(i1, i32) -> (); ~arith.muli(%1, 77:i32); ~func.call(%1)
// erase::users_of_odd_constants
//   -arith.muli; +arith.constant()
"func.func"() <{function_type = (i32) -> i32, sym_name = "g", sym_visibility = "private"}> ({
}) : () -> ()
"func.func"() <{function_type = (i1) -> (), sym_name = "f"}> ({
^bb0(%arg0: i1):
  %0 = "arith.constant"() <{value = 77 : i32}> : () -> i32
  %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %2 = "memref.load"(%1) : (memref<i32>) -> i32
  %3 = "arith.muli"(%2, %0) : (i32, i32) -> i32
  %4 = "func.call"(%2) <{callee = @g}> : (i32) -> i32
  "scf.if"(%arg0) ({
    "scf.yield"() : () -> ()
  }, {
  }) : (i1) -> ()
  "func.return"() : () -> ()
}) : () -> ()
