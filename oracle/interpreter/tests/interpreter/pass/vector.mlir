// A mask has the order of the memory, and a lane that is off takes the passthru.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x3xi32>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = 2 : index}> : () -> index
  %3 = "arith.constant"() <{value = 0 : i32}> : () -> i32
  %4 = "arith.constant"() <{value = dense<[[1, 2], [3, 4]]> : vector<2x2xi32>}> : () -> vector<2x2xi32>
  %5 = "arith.constant"() <{value = dense<9> : vector<2x2xi32>}> : () -> vector<2x2xi32>
  %6 = "arith.constant"() <{value = dense<[[true, false], [true, true]]> : vector<2x2xi1>}> : () -> vector<2x2xi1>
  "vector.store"(%4, %0, %1, %1) : (vector<2x2xi32>, memref<2x3xi32>, index, index) -> ()
  %7 = "vector.mask"(%6, %5) ({
    %9 = "vector.transfer_read"(%0, %1, %1, %3) <{in_bounds = [false, false], operandSegmentSizes = array<i32: 1, 2, 1, 0>, permutation_map = affine_map<(d0, d1) -> (d1, d0)>}> : (memref<2x3xi32>, index, index, i32) -> vector<2x2xi32>
    "vector.yield"(%9) : (vector<2x2xi32>) -> ()
  }) : (vector<2x2xi1>, vector<2x2xi32>) -> vector<2x2xi32>
  "vector.print"(%7) <{punctuation = #vector.punctuation<newline>}> : (vector<2x2xi32>) -> () // > ( ( 1, 3 ), ( 9, 4 ) )
  %8 = "vector.mask"(%6, %5) ({
    "vector.yield"(%4) : (vector<2x2xi32>) -> ()
  }) : (vector<2x2xi1>, vector<2x2xi32>) -> vector<2x2xi32>
  "vector.print"(%8) <{punctuation = #vector.punctuation<newline>}> : (vector<2x2xi32>) -> () // > ( ( 1, 9 ), ( 3, 4 ) )
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Padding stands for whole elements that are vectors.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1xvector<2xi32>>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = dense<[7, 8]> : vector<2xi32>}> : () -> vector<2xi32>
  %3 = "arith.constant"() <{value = dense<[[1, 2], [3, 4]]> : vector<2x2xi32>}> : () -> vector<2x2xi32>
  "vector.transfer_write"(%3, %0, %1) <{in_bounds = [false], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(d0) -> (d0)>}> : (vector<2x2xi32>, memref<1xvector<2xi32>>, index) -> ()
  %4 = "vector.transfer_read"(%0, %1, %2) <{in_bounds = [false], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(d0) -> (d0)>}> : (memref<1xvector<2xi32>>, index, vector<2xi32>) -> vector<2x2xi32>
  "vector.print"(%4) <{punctuation = #vector.punctuation<newline>}> : (vector<2x2xi32>) -> () // > ( ( 1, 2 ), ( 7, 8 ) )
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Slices, and lanes that straddle bytes.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[[33, 67, 101], [1, 2, 3]]> : vector<2x3xi8>}> : () -> vector<2x3xi8>
  %1 = "vector.bitcast"(%0) : (vector<2x3xi8>) -> vector<2x2xi12>
  %2 = "vector.transpose"(%1) <{permutation = array<i64: 1, 0>}> : (vector<2x2xi12>) -> vector<2x2xi12>
  %3 = "vector.extract_strided_slice"(%2) <{offsets = [1], sizes = [1], strides = [1]}> : (vector<2x2xi12>) -> vector<1x2xi12>
  %4 = "vector.insert_strided_slice"(%3, %1) <{offsets = [1, 0], strides = [1, 1]}> : (vector<1x2xi12>, vector<2x2xi12>) -> vector<2x2xi12>
  "vector.print"(%4) <{punctuation = #vector.punctuation<newline>}> : (vector<2x2xi12>) -> () // > ( ( 801, 1620 ), ( 1620, 48 ) )
  "func.return"() : () -> ()
}) : () -> ()

// -----

// A contraction widens before it multiplies, and an outer product rounds once.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[100, -100]> : vector<2xi8>}> : () -> vector<2xi8>
  %1 = "arith.constant"() <{value = 0 : i32}> : () -> i32
  %2 = "vector.contract"(%0, %0, %1) <{indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = [#vector.iterator_type<reduction>], kind = #vector.kind<add>}> : (vector<2xi8>, vector<2xi8>, i32) -> i32
  "vector.print"(%2) <{punctuation = #vector.punctuation<newline>}> : (i32) -> () // > 20000
  %3 = "arith.constant"() <{value = dense<4.097000e+03> : vector<1xf32>}> : () -> vector<1xf32>
  %4 = "arith.constant"() <{value = 4.097000e+03 : f32}> : () -> f32
  %5 = "arith.constant"() <{value = dense<0xCB801000> : vector<1xf32>}> : () -> vector<1xf32>
  %6 = "vector.outerproduct"(%3, %4, %5) <{kind = #vector.kind<add>}> : (vector<1xf32>, f32, vector<1xf32>) -> vector<1xf32>
  "vector.print"(%6) <{punctuation = #vector.punctuation<newline>}> : (vector<1xf32>) -> () // > ( 1 )
  "func.return"() : () -> ()
}) : () -> ()

// -----

// A reduction passes over poison in a lane that is off.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "ub.poison"() <{value = #ub.poison}> : () -> vector<2x2xi32>
  %1 = "arith.constant"() <{value = dense<1> : vector<2xi32>}> : () -> vector<2xi32>
  %2 = "arith.constant"() <{value = 1 : index}> : () -> index
  %3 = "arith.constant"() <{value = 2 : index}> : () -> index
  %4 = "vector.insert"(%1, %0) <{static_position = array<i64: 0>}> : (vector<2xi32>, vector<2x2xi32>) -> vector<2x2xi32>
  %5 = "vector.create_mask"(%2, %3) : (index, index) -> vector<2x2xi1>
  %6 = "vector.mask"(%5) ({
    %7 = "vector.multi_reduction"(%4, %1) <{kind = #vector.kind<add>, reduction_dims = array<i64: 1>}> : (vector<2x2xi32>, vector<2xi32>) -> vector<2xi32>
    "vector.yield"(%7) : (vector<2xi32>) -> ()
  }) : (vector<2x2xi1>) -> vector<2xi32>
  "vector.print"(%6) <{punctuation = #vector.punctuation<newline>}> : (vector<2xi32>) -> () // > ( 3, 1 )
  "func.return"() : () -> ()
}) : () -> ()

// -----

// An approximation that is only compared from afar.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2.000000e+00 : f64}> : () -> f64
  %1:2 = "math.sincos"(%0) : (f64) -> (f64, f64)
  %2 = "arith.cmpf"(%1#0, %1#1) <{predicate = 2 : i64}> : (f64, f64) -> i1
  "vector.print"(%2) <{punctuation = #vector.punctuation<newline>}> : (i1) -> () // > 1
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Just above a tie, which rounding through `f32` would lose.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1.0625000000000999 : f64}> : () -> f64
  %1 = "arith.truncf"(%0) : (f64) -> f8E4M3FN
  "vector.print"(%1) <{punctuation = #vector.punctuation<newline>}> : (f8E4M3FN) -> () // > 1.125
  "func.return"() : () -> ()
}) : () -> ()
