// branches::erase_unreachable_blocks
//   -arith.divui; -cf.br; ~func.func ^[2, 0, 0]; ~cf.cond_br to [1, 2]; ~cf.br to [2]
// branches::fold_branches
//   -cf.cond_br; +cf.br()
"func.func"() <{function_type = (i32, i1) -> i32, sym_name = "f"}> ({
^bb0(%arg0: i32, %arg1: i1):
  "cf.cond_br"(%arg1)[^bb1, ^bb3] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^bb1:  // pred: ^bb0
  "cf.br"()[^bb3] : () -> ()
^bb2:  // no predecessors
  %0 = "arith.divui"(%arg0, %arg0) : (i32, i32) -> i32
  "cf.br"()[^bb3] : () -> ()
^bb3:  // 3 preds: ^bb0, ^bb1, ^bb2
  "func.return"(%arg0) : (i32) -> ()
}) : () -> ()
