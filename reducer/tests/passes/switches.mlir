// cases::drop_cases
//   ~llvm.switch(%0, %2) to [2, 2, 1] branch_weights=array<i32: 10, 15, 17> case_operand_segments=array<i32: 0, 1> case_values=dense<[5, 7]> : vector<2xi32>
//   ~llvm.switch to [2, 1, 1] branch_weights=array<i32: 10, 13, 17> case_operand_segments=array<i32: 1, 1> case_values=dense<[3, 7]> : vector<2xi32>
//   ~llvm.switch(%0, %1) to [2, 1, 2] branch_weights=array<i32: 10, 13, 15> case_operand_segments=array<i32: 1, 0> case_values=dense<[3, 5]> : vector<2xi32>
//   ~cf.switch to [2] case_operand_segments=array<i32> -case_values
//   -own.two; ~own.switch ^[0, 0] values=[4 : i64]
//   -own.four; ~own.switch ^[0, 0] values=[2 : i64]
// branches::drop_block_arguments
//   ~llvm.func ^[3, 0, 0]; ~llvm.switch(%0) case_operand_segments=array<i32: 0, 0, 0>; ~cf.switch(0:i64)
"llvm.func"() <{CConv = #llvm.cconv<ccc>, function_type = !llvm.func<void (i32, i64, i64)>, linkage = #llvm.linkage<external>, sym_name = "f", unnamed_addr = 0 : i64, visibility_ = 0 : i64}> ({
^bb0(%arg0: i32, %arg1: i64, %arg2: i64):
  "llvm.switch"(%arg0, %arg1, %arg2)[^bb2, ^bb1, ^bb2, ^bb1] <{branch_weights = array<i32: 10, 13, 15, 17>, case_operand_segments = array<i32: 1, 0, 1>, case_values = dense<[3, 5, 7]> : vector<3xi32>, operandSegmentSizes = array<i32: 1, 0, 2>}> : (i32, i64, i64) -> ()
^bb1(%0: i64):  // 2 preds: ^bb0, ^bb0
  "cf.switch"(%0)[^bb2, ^bb2] <{case_operand_segments = array<i32: 0>, case_values = dense<9> : vector<1xi64>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i64) -> ()
^bb2:  // 4 preds: ^bb0, ^bb0, ^bb1, ^bb1
  "own.switch"(%arg0) ({
    "own.default"() : () -> ()
  }, {
    "own.two"() : () -> ()
  }, {
    "own.four"() : () -> ()
  }) {values = [2, 4]} : (i32) -> ()
  "llvm.return"() : () -> ()
}) : () -> ()
