// operands::drop_with_companions
//   ~linalg.generic(%2, %3) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1, d0)>]; ~linalg.yield(%0, %1)
//   ~linalg.generic(%1, %3) -> (tensor<4x4xi8>) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d1, d0)>] iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(%1)
//   ~linalg.generic(%1, %2) -> (tensor<4x4xf32>) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>] iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(%1)
//   ~linalg.generic -> (tensor<4x4xi8>) iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(%2)
//   ~linalg.generic -> (tensor<4x4xf32>) iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(%1)
// operands::drop_with_some_companions
//   ~linalg.generic(%2, %3) ^[2]; ~linalg.yield(%0, %1)
//   ~linalg.generic(%1, %3) ^[2]; ~linalg.yield(0x0:f32, %1)
//   ~linalg.generic(%1, %3) -> (tensor<4x4xi8>) ^[2]; ~linalg.yield(%1)
//   ~linalg.generic(%1, %3) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d1, d0)>]; ~linalg.yield(0x0:f32, %1)
//   ~linalg.generic(%1, %3) ^[2] iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(0x0:f32, %1)
//   ~linalg.generic(%1, %3) -> (tensor<4x4xi8>) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d1, d0)>]; ~linalg.yield(%1)
//   ~linalg.generic(%1, %3) -> (tensor<4x4xi8>) ^[2] iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(%1)
//   ~linalg.generic(%1, %3) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d1, d0)>] iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(0x0:f32, %1)
//   ~linalg.generic(%1, %2) ^[2]; ~linalg.yield(%1, 0:i8)
//   ~linalg.generic(%1, %2) -> (tensor<4x4xf32>) ^[2]; ~linalg.yield(%1)
//   ~linalg.generic(%1, %2) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>]; ~linalg.yield(%1, 0:i8)
//   ~linalg.generic(%1, %2) ^[2] iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(%1, 0:i8)
//   ~linalg.generic(%1, %2) -> (tensor<4x4xf32>) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>]; ~linalg.yield(%1)
//   ~linalg.generic(%1, %2) -> (tensor<4x4xf32>) ^[2] iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(%1)
//   ~linalg.generic(%1, %2) ^[2] indexing_maps=[affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>] iterator_types=[#linalg.iterator_type<parallel>]; ~linalg.yield(%1, 0:i8)
//   ~linalg.generic -> (tensor<4x4xi8>); ~linalg.yield(%2)
//   ~linalg.generic -> (tensor<4x4xf32>); ~linalg.yield(%1)
"func.func"() <{function_type = (tensor<4x4xf32>, tensor<4xf32>, tensor<4x4xf32>, tensor<4x4xi8>) -> (), sym_name = "f"}> ({
^bb0(%arg0: tensor<4x4xf32>, %arg1: tensor<4xf32>, %arg2: tensor<4x4xf32>, %arg3: tensor<4x4xi8>):
  %0:2 = "linalg.generic"(%arg1, %arg2, %arg3) <{indexing_maps = [affine_map<(d0, d1) -> (d1)>, affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d1, d0)>], iterator_types = [#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 2>}> ({
  ^bb0(%arg4: f32, %arg5: f32, %arg6: i8):
    "linalg.yield"(%arg5, %arg6) : (f32, i8) -> ()
  }) : (tensor<4xf32>, tensor<4x4xf32>, tensor<4x4xi8>) -> (tensor<4x4xf32>, tensor<4x4xi8>)
  "func.return"() : () -> ()
}) : () -> ()
