// erase::any_ops
//   -gpu.all_reduce; -arith.addi; -gpu.yield
//   -arith.addi; ~gpu.yield(0:i32)
//   -acc.kernel_environment; -vector.print
//   -vector.print
"func.func"() <{function_type = (i32) -> (), sym_name = "f"}> ({
^bb0(%arg0: i32):
  %0 = "gpu.all_reduce"(%arg0) ({
  ^bb0(%arg1: i32, %arg2: i32):
    %1 = "arith.addi"(%arg1, %arg2) : (i32, i32) -> i32
    "gpu.yield"(%1) : (i32) -> ()
  }) : (i32) -> i32
  "acc.kernel_environment"() <{operandSegmentSizes = array<i32: 0, 0, 0>}> ({
    "vector.print"(%arg0) : (i32) -> ()
  }) : () -> ()
  "func.return"() : () -> ()
}) : () -> ()
