// extract_earlier
//   -own.spread; ~tensor.extract(%0, %1)
//   -own.spread; ~tensor.extract(%0, 0:index)
"func.func"() <{function_type = (tensor<4xi32>, index) -> i32, sym_name = "f"}> ({
^bb0(%arg0: tensor<4xi32>, %arg1: index):
  %0 = "own.spread"(%arg0) : (tensor<4xi32>) -> tensor<2x4xi32>
  %1 = "tensor.extract"(%0, %arg1, %arg1) : (tensor<2x4xi32>, index, index) -> i32
  "func.return"(%1) : (i32) -> ()
}) : () -> ()
