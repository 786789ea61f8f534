// branches::fold_branches
//   -llvm.switch; +llvm.br(%1)
//   -llvm.switch; +llvm.br(llvm.load)
// branches::return_early
//   -llvm.switch; ~llvm.func ^[3]; ~llvm.return(0:i64)
// signatures::drop_parameters_and_results
//   ~llvm.func ^[2, 1] function_type=!llvm.func<i64 (i64, !llvm.ptr)>; ~llvm.load(%1); ~llvm.switch(0:i32, %0, llvm.load)
//   ~llvm.func ^[2, 1] function_type=!llvm.func<i64 (i32, !llvm.ptr)>; ~llvm.load(%1); ~llvm.switch(%0, 0:i64, llvm.load)
//   ~llvm.func ^[2, 1] function_type=!llvm.func<i64 (i32, i64)>; ~llvm.load(llvm.mlir.zero)
//   ~llvm.func function_type=!llvm.func<void (i32, i64, !llvm.ptr)>; ~llvm.return()
// erase::any_ops
//   -llvm.load; ~llvm.load(llvm.mlir.zero) -> (i64)
//   -llvm.load; ~llvm.switch(%0, %1, 0:i64)
"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<i64 (i32, i64, ptr)>, linkage = #llvm.linkage<external>, sym_name = "f", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
^bb0(%arg0: i32, %arg1: i64, %arg2: !llvm.ptr):
  %0 = "llvm.load"(%arg2) <{ordering = 0 : i64}> : (!llvm.ptr) -> !llvm.ptr
  %1 = "llvm.load"(%0) <{ordering = 0 : i64}> : (!llvm.ptr) -> i64
  "llvm.switch"(%arg0, %arg1, %1)[^bb1, ^bb1] <{case_operand_segments = array<i32: 1>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 1, 1>}> : (i32, i64, i64) -> ()
^bb1(%2: i64):  // 2 preds: ^bb0, ^bb0
  "llvm.return"(%2) : (i64) -> ()
}) : () -> ()
