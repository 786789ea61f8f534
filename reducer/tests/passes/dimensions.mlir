// operands::drop_with_companions
//   ~own.kernel(%1, %2, %3, %3, %4)
//   ~own.kernel(%0, %2, %4, %4) ^[2] tied_operands=[0 : index, -1 : index]
//   ~own.kernel -> (tensor<?xi8>) ^[2] tied_operands=[1 : index]
// signatures::drop_parameters_and_results
//   ~own.func ^[4] function_type=(tensor<?x?xf32>, tensor<?xi8>, index, index) -> (tensor<?xi8>) tied_operands=[1 : index]; ~own.kernel(0:index, %0, %1, %2, %2, %3, %3)
//   ~own.func ^[4] function_type=(index, tensor<?x?xf32>, tensor<?xi8>, index) -> (tensor<?xi8>); ~own.kernel(%0, %1, %2, 0:index, 0:index, %3, %3)
//   ~own.func ^[4] function_type=(index, tensor<?x?xf32>, tensor<?xi8>, index) -> (tensor<?xi8>); ~own.kernel(%0, %1, %2, %3, %3, 0:index, 0:index)
//   ~own.func function_type=(index, tensor<?x?xf32>, tensor<?xi8>, index, index) -> () tied_operands=[]; ~own.return()
"own.func"() <{function_type = (index, tensor<?x?xf32>, tensor<?xi8>, index, index) -> tensor<?xi8>, sym_name = "f", tied_operands = [2 : index]}> ({
^bb0(%n: index, %a: tensor<?x?xf32>, %b: tensor<?xi8>, %i: index, %j: index):
  %0, %1 = "own.kernel"(%n, %a, %b, %i, %i, %j, %j) <{operandSegmentSizes = array<i32: 1, 2, 3, 1>, tied_operands = [1 : index, -1 : index]}> ({
  ^bb0(%x: !own.view<tensor<?x?xf32>>, %y: !own.view<tensor<?xi8>>, %z: !own.view<tensor<2xi1>>):
    "own.end"() : () -> ()
  }) : (index, tensor<?x?xf32>, tensor<?xi8>, index, index, index, index) -> (tensor<?xi8>, tensor<2xi1>)
  "own.return"(%0) : (tensor<?xi8>) -> ()
}) : () -> ()
