// An update leaves the original as it was, in a loop too.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 3 : index}> : () -> index
  %3 = "arith.constant"() <{value = 7 : i32}> : () -> i32
  %4 = "tensor.splat"(%3, %2) : (i32, index) -> tensor<?xi32>
  %5 = "scf.for"(%0, %2, %1, %4) ({
  ^bb0(%arg0: index, %arg1: tensor<?xi32>):
    %9 = "arith.index_cast"(%arg0) : (index) -> i32
    %10 = "tensor.insert"(%9, %arg1, %arg0) : (i32, tensor<?xi32>, index) -> tensor<?xi32>
    "scf.yield"(%10) : (tensor<?xi32>) -> ()
  }) : (index, index, index, tensor<?xi32>) -> tensor<?xi32>
  %6 = "arith.addi"(%4, %5) : (tensor<?xi32>, tensor<?xi32>) -> tensor<?xi32>
  %7 = "tensor.extract"(%6, %1) : (tensor<?xi32>, index) -> i32
  "vector.print"(%7) : (i32) -> () // > 8
  %8 = "tensor.dim"(%6, %0) : (tensor<?xi32>, index) -> index
  "vector.print"(%8) : (index) -> () // > 3
  "func.return"() : () -> ()
}) : () -> ()
// -----
// Slices, padding and shapes.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>}> : () -> tensor<2x4xi32>
  %1 = "tensor.extract_slice"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 1, 1>, static_sizes = array<i64: 1, 2>, static_strides = array<i64: 1, 2>}> : (tensor<2x4xi32>) -> tensor<2xi32>
  %2 = "tensor.insert_slice"(%1, %0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0, 0>, static_offsets = array<i64: 0, 0>, static_sizes = array<i64: 2, 1>, static_strides = array<i64: 1, 1>}> : (tensor<2xi32>, tensor<2x4xi32>) -> tensor<2x4xi32>
  %3 = "tensor.collapse_shape"(%2) <{reassociation = [[0, 1]]}> : (tensor<2x4xi32>) -> tensor<8xi32>
  %4 = "tensor.concat"(%3, %1) <{dim = 0 : i64}> : (tensor<8xi32>, tensor<2xi32>) -> tensor<10xi32>
  %5 = "tensor.pad"(%4) <{operandSegmentSizes = array<i32: 1, 0, 0>, static_high = array<i64: 1>, static_low = array<i64: 1>}> ({
  ^bb0(%arg0: index):
    %8 = "arith.index_cast"(%arg0) : (index) -> i32
    "tensor.yield"(%8) : (i32) -> ()
  }) : (tensor<10xi32>) -> tensor<12xi32>
  %6 = "tensor.expand_shape"(%5) <{reassociation = [[0, 1]], static_output_shape = array<i64: 2, 6>}> : (tensor<12xi32>) -> tensor<2x6xi32>
  %7 = "tensor.cast"(%6) : (tensor<2x6xi32>) -> tensor<*xi32>
  "func.call"(%7) <{callee = @printMemrefI32}> : (tensor<*xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
"func.func"() <{function_type = (tensor<*xi32>) -> (), sym_name = "printMemrefI32", sym_visibility = "private"}> ({
}) : () -> ()
// > Unranked Memref base@ = 0x0 rank = 2 offset = ? sizes = [2, 6] strides = ? data =
// > [[0,   6,   2,   3,   4,   8],
// >  [6,   7,   8,   6,   8,   11]]
// -----
// A resource, and float reductions that are exact in any order.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 0.000000e+00 : f32}> : () -> f32
  %3 = "arith.constant"() <{value = dense_resource<weights> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %4 = "arith.constant"() <{value = dense<[[2.500000e-01, -3.000000e+00], [8.000000e+00, 1.500000e+00]]> : tensor<2x2xf32>}> : () -> tensor<2x2xf32>
  %5 = "tensor.empty"() : () -> tensor<2x2xf32>
  %6 = "linalg.fill"(%2, %5) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%arg7: f32, %arg8: f32):
    "linalg.yield"(%arg7) : (f32) -> ()
  }) : (f32, tensor<2x2xf32>) -> tensor<2x2xf32>
  %7 = "linalg.matmul"(%3, %4, %6) <{indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%arg4: f32, %arg5: f32, %arg6: f32):
    %16 = "arith.mulf"(%arg4, %arg5) : (f32, f32) -> f32
    %17 = "arith.addf"(%arg6, %16) : (f32, f32) -> f32
    "linalg.yield"(%17) : (f32) -> ()
  }) : (tensor<2x2xf32>, tensor<2x2xf32>, tensor<2x2xf32>) -> tensor<2x2xf32>
  %8 = "tensor.extract"(%7, %1, %0) : (tensor<2x2xf32>, index, index) -> f32
  "vector.print"(%8) : (f32) -> () // > 32.125
  %9 = "arith.constant"() <{value = dense<1.000000e+00> : tensor<2xf32>}> : () -> tensor<2xf32>
  %10 = "linalg.reduce"(%7, %9) <{dimensions = array<i64: 0>}> ({
  ^bb0(%arg2: f32, %arg3: f32):
    %15 = "arith.addf"(%arg3, %arg2) : (f32, f32) -> f32
    "linalg.yield"(%15) : (f32) -> ()
  }) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %11 = "tensor.extract"(%10, %1) : (tensor<2xf32>, index) -> f32
  "vector.print"(%11) : (f32) -> () // > -0.5
  %12 = "linalg.reduce"(%4, %9) <{dimensions = array<i64: 1>}> ({
  ^bb0(%arg0: f32, %arg1: f32):
    %14 = "arith.mulf"(%arg1, %arg0) : (f32, f32) -> f32
    "linalg.yield"(%14) : (f32) -> ()
  }) : (tensor<2x2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %13 = "tensor.extract"(%12, %0) : (tensor<2xf32>, index) -> f32
  "vector.print"(%13) : (f32) -> () // > -0.75
  "func.return"() : () -> ()
}) : () -> ()
{-#
  dialect_resources: {
    builtin: {
      weights: "0x040000000000803F000000C00000003F00008040"
    }
  }
#-}

// -----
// The position of a maximum, whose combiner is none that is known.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[3.500000e+00, 9.250000e+00, -1.000000e+00, 4.000000e+00]> : tensor<4xf32>}> : () -> tensor<4xf32>
  %1 = "arith.constant"() <{value = dense<-1.000000e+02> : tensor<f32>}> : () -> tensor<f32>
  %2 = "arith.constant"() <{value = dense<0> : tensor<index>}> : () -> tensor<index>
  %3:2 = "linalg.generic"(%0, %1, %2) <{indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>, affine_map<(d0) -> ()>], iterator_types = [#linalg.iterator_type<reduction>], operandSegmentSizes = array<i32: 1, 2>}> ({
  ^bb0(%arg0: f32, %arg1: f32, %arg2: index):
    %5 = "linalg.index"() <{dim = 0 : i64}> : () -> index
    %6 = "arith.cmpf"(%arg0, %arg1) <{fastmath = #arith.fastmath<none>, predicate = 2 : i64}> : (f32, f32) -> i1
    %7 = "arith.select"(%6, %arg0, %arg1) : (i1, f32, f32) -> f32
    %8 = "arith.select"(%6, %5, %arg2) : (i1, index, index) -> index
    "linalg.yield"(%7, %8) : (f32, index) -> ()
  }) : (tensor<4xf32>, tensor<f32>, tensor<index>) -> (tensor<f32>, tensor<index>)
  %4 = "tensor.extract"(%3#1) : (tensor<index>) -> index
  "vector.print"(%4) : (index) -> () // > 1
  "func.return"() : () -> ()
}) : () -> ()
// -----
// A window with a stride and a dilation, on inputs that are widened.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = dense<[[[1], [2], [-3], [4], [5], [-6]]]> : tensor<1x6x1xi8>}> : () -> tensor<1x6x1xi8>
  %3 = "arith.constant"() <{value = dense<[[[100]], [[1]]]> : tensor<2x1x1xi8>}> : () -> tensor<2x1x1xi8>
  %4 = "arith.constant"() <{value = dense<0> : tensor<1x2x1xi32>}> : () -> tensor<1x2x1xi32>
  %5 = "linalg.conv_1d_nwc_wcf"(%2, %3, %4) <{dilations = dense<3> : tensor<1xi64>, operandSegmentSizes = array<i32: 2, 1>, strides = dense<2> : tensor<1xi64>}> ({
  ^bb0(%arg0: i8, %arg1: i8, %arg2: i32):
    %7 = "arith.extsi"(%arg0) : (i8) -> i32
    %8 = "arith.extsi"(%arg1) : (i8) -> i32
    %9 = "arith.muli"(%7, %8) : (i32, i32) -> i32
    %10 = "arith.addi"(%arg2, %9) : (i32, i32) -> i32
    "linalg.yield"(%10) : (i32) -> ()
  }) : (tensor<1x6x1xi8>, tensor<2x1x1xi8>, tensor<1x2x1xi32>) -> tensor<1x2x1xi32>
  %6 = "tensor.extract"(%5, %0, %1, %0) : (tensor<1x2x1xi32>, index, index, index) -> i32
  "vector.print"(%6) : (i32) -> () // > -306
  "func.return"() : () -> ()
}) : () -> ()
// -----
// Iterations share a tensor, and each updates its own row.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : index}> : () -> index
  %1 = "arith.constant"() <{value = dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>}> : () -> tensor<2x2xi32>
  %2 = "scf.forall"(%1) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^bb0(%arg0: index, %arg1: tensor<2x2xi32>):
    %4 = "tensor.extract_slice"(%arg1, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 1, 2>, static_strides = array<i64: 1, 1>}> : (tensor<2x2xi32>, index) -> tensor<2xi32>
    %5 = "linalg.mul"(%4, %4, %4) <{operandSegmentSizes = array<i32: 2, 1>}> ({
    ^bb0(%arg2: i32, %arg3: i32, %arg4: i32):
      %6 = "arith.muli"(%arg2, %arg3) : (i32, i32) -> i32
      "linalg.yield"(%6) : (i32) -> ()
    }) : (tensor<2xi32>, tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
    "scf.forall.in_parallel"() ({
      "tensor.parallel_insert_slice"(%5, %arg1, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808, 0>, static_sizes = array<i64: 1, 2>, static_strides = array<i64: 1, 1>}> : (tensor<2xi32>, tensor<2x2xi32>, index) -> ()
    }) : () -> ()
  }) : (tensor<2x2xi32>) -> tensor<2x2xi32>
  %3 = "tensor.extract"(%2, %0, %0) : (tensor<2x2xi32>, index, index) -> i32
  "vector.print"(%3) : (i32) -> () // > 16
  "func.return"() : () -> ()
}) : () -> ()
// -----
// Buffers, in place and with a map that is not linear.
"memref.global"() <{initial_value = dense<[1, 2, 3, 4]> : tensor<4xi32>, sym_name = "numbers", sym_visibility = "private", type = memref<4xi32>}> : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "memref.get_global"() <{name = @numbers}> : () -> memref<4xi32>
  "linalg.add"(%1, %1, %1) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%arg2: i32, %arg3: i32, %arg4: i32):
    %5 = "arith.addi"(%arg2, %arg3) : (i32, i32) -> i32
    "linalg.yield"(%5) : (i32) -> ()
  }) : (memref<4xi32>, memref<4xi32>, memref<4xi32>) -> ()
  %2 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  "linalg.generic"(%1, %2) <{indexing_maps = [affine_map<(d0) -> ((d0 + 3) mod 4)>, affine_map<(d0) -> (d0)>], iterator_types = [#linalg.iterator_type<parallel>], operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%arg0: i32, %arg1: i32):
    "linalg.yield"(%arg0) : (i32) -> ()
  }) : (memref<4xi32>, memref<4xi32>) -> ()
  %3 = "bufferization.to_tensor"(%2) <{restrict}> : (memref<4xi32>) -> tensor<4xi32>
  %4 = "tensor.extract"(%3, %0) : (tensor<4xi32>, index) -> i32
  "vector.print"(%4) : (i32) -> () // > 4
  "func.return"() : () -> ()
}) : () -> ()
// -----
// Packing, gathering and softmax.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 9 : i32}> : () -> i32
  %3 = "arith.constant"() <{value = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %4 = "tensor.empty"() : () -> tensor<2x2x2xi32>
  %5 = "linalg.pack"(%3, %4, %2) <{inner_dims_pos = array<i64: 1>, operandSegmentSizes = array<i32: 1, 1, 1, 0>, outer_dims_perm = array<i64: 1, 0>, static_inner_tiles = array<i64: 2>}> : (tensor<2x3xi32>, tensor<2x2x2xi32>, i32) -> tensor<2x2x2xi32>
  %6 = "tensor.extract"(%5, %1, %0, %0) : (tensor<2x2x2xi32>, index, index, index) -> i32
  "vector.print"(%6) : (i32) -> () // > 3
  %7 = "tensor.extract"(%5, %1, %0, %1) : (tensor<2x2x2xi32>, index, index, index) -> i32
  "vector.print"(%7) : (i32) -> () // > 9
  %8 = "tensor.empty"() : () -> tensor<2x3xi32>
  %9 = "linalg.unpack"(%5, %8) <{inner_dims_pos = array<i64: 1>, outer_dims_perm = array<i64: 1, 0>, static_inner_tiles = array<i64: 2>}> : (tensor<2x2x2xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  %10 = "arith.constant"() <{value = dense<[[2], [0]]> : tensor<2x1xindex>}> : () -> tensor<2x1xindex>
  %11 = "tensor.gather"(%9, %10) <{gather_dims = array<i64: 1>}> : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %12 = "arith.constant"() <{value = dense<[[1], [2]]> : tensor<2x1xindex>}> : () -> tensor<2x1xindex>
  %13 = "tensor.scatter"(%11, %3, %12) <{scatter_dims = array<i64: 1>, unique}> : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>
  %14 = "tensor.extract"(%13, %1, %1) : (tensor<2x3xi32>, index, index) -> i32
  "vector.print"(%14) : (i32) -> () // > 6
  %15 = "arith.constant"() <{value = dense<[2.500000e+00, 0xFF800000, 2.500000e+00]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %16 = "linalg.softmax"(%15, %15) <{dimension = 0 : i64}> : (tensor<3xf32>, tensor<3xf32>) -> tensor<3xf32>
  %17 = "tensor.extract"(%16, %0) : (tensor<3xf32>, index) -> f32
  "vector.print"(%17) : (f32) -> () // > 0.5
  "func.return"() : () -> ()
}) : () -> ()
// -----
// Ownership: aliases are freed once, and what is retained is not freed.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = true}> : () -> i1
  %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xi32>
  %2 = "bufferization.clone"(%1) : (memref<2xi32>) -> memref<2xi32>
  %3:4 = "memref.extract_strided_metadata"(%1) : (memref<2xi32>) -> (memref<i32>, index, index, index)
  %4 = "bufferization.dealloc"(%3#0, %1, %2, %0, %0, %0, %2) <{operandSegmentSizes = array<i32: 3, 3, 1>}> : (memref<i32>, memref<2xi32>, memref<2xi32>, i1, i1, i1, memref<2xi32>) -> i1
  "vector.print"(%4) : (i1) -> () // > 1
  "memref.dealloc"(%2) : (memref<2xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
