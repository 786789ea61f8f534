// forward::forward_operands
//   -arith.addi; ~arith.muli(%0, %0)
//   -arith.addi; ~arith.muli(%1, %0)
//   -arith.muli; ~arith.muli(arith.addi, arith.addi); ~func.return(arith.addi)
//   -arith.muli; ~arith.muli(%0, %0); ~func.return(%0)
// forward::reuse_earlier_values
//   -arith.addi; ~arith.muli(%1, %0)
//   -arith.muli; ~arith.muli(arith.addi, arith.addi); ~func.return(arith.addi)
//   -arith.muli
// slices::rare_ops
//   -arith.muli
"func.func"() <{function_type = (i32, i32) -> i32, sym_name = "f"}> ({
^bb0(%arg0: i32, %arg1: i32):
  %0 = "arith.addi"(%arg0, %arg1) : (i32, i32) -> i32
  %1 = "arith.muli"(%0, %arg0) : (i32, i32) -> i32
  %2 = "arith.muli"(%1, %1) : (i32, i32) -> i32
  "func.return"(%1) : (i32) -> ()
}) : () -> ()
