// branches::fold_branches
//   -cf.cond_br; -func.return; ~func.func ^[2, 0, 1, 0]; +cf.br()
//   -cf.cond_br; -arith.divui; ~func.func ^[2, 0, 1, 0]; ~cf.br() to [3]
// branches::cut_back_edges
//   -cf.cond_br; ~cf.br() to [3]; +cf.br()
// branches::return_early
//   -cf.br; -cf.br; -cf.cond_br; -arith.divui; -cf.br; ~func.func ^[2]; ~func.return(0:i32)
//   -cf.br; -cf.cond_br; -arith.divui; -cf.br; ~func.func ^[2, 0]; ~func.return(0:i32)
//   -cf.cond_br; -arith.divui; -cf.br; ~func.func ^[2, 0, 1]; ~func.return(0:i32)
//   -cf.br; +func.return(0:i32)
// branches::merge_blocks
//   -cf.br; ~func.func ^[2, 1, 0, 0]; ~cf.br(%0); ~cf.cond_br to [2, 3]; ~cf.br(arith.divui) to [1]
// branches::drop_block_arguments
//   ~func.func ^[2, 0, 0, 0, 0]; ~cf.br(); ~arith.divui(0:i32, %0); ~cf.br(); ~func.return(0:i32)
// branches::skip_ahead
//   -cf.br; ~func.func ^[2, 1, 0, 0]; ~cf.br(0:i32); ~cf.cond_br to [2, 3]; ~cf.br(arith.divui) to [1]
//   -cf.br; ~func.func ^[2, 1, 0, 0]; ~cf.br to [2]; ~cf.cond_br to [2, 3]; ~cf.br(arith.divui) to [1]
//   -cf.br; -cf.cond_br; -arith.divui; -cf.br; ~func.func ^[2, 0]; ~func.return(0:i32)
"func.func"() <{function_type = (i32, i1) -> i32, sym_name = "f"}> ({
^bb0(%arg0: i32, %arg1: i1):
  "cf.br"()[^bb1] : () -> ()
^bb1:  // pred: ^bb0
  "cf.br"(%arg0)[^bb2] : (i32) -> ()
^bb2(%0: i32):  // 2 preds: ^bb1, ^bb3
  "cf.cond_br"(%arg1)[^bb3, ^bb4] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
^bb3:  // pred: ^bb2
  %1 = "arith.divui"(%0, %arg0) : (i32, i32) -> i32
  "cf.br"(%1)[^bb2] : (i32) -> ()
^bb4:  // pred: ^bb2
  "func.return"(%0) : (i32) -> ()
}) : () -> ()
