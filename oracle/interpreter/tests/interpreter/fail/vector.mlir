"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x3xi32>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = 2 : index}> : () -> index
  %3 = "arith.constant"() <{value = dense<1> : vector<2xi32>}> : () -> vector<2xi32>
  "vector.transfer_write"(%3, %0, %1, %2) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 2, 0>, permutation_map = affine_map<(d0, d1) -> (d1)>}> : (vector<2xi32>, memref<2x3xi32>, index, index) -> () // ! Undefined: an index is out of bounds
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Padding does not stand in for a dimension that the vector lacks.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x3xi32>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = 2 : index}> : () -> index
  %3 = "arith.constant"() <{value = 0 : i32}> : () -> i32
  %4 = "vector.transfer_read"(%0, %2, %1, %3) <{in_bounds = [false], operandSegmentSizes = array<i32: 1, 2, 1, 0>, permutation_map = affine_map<(d0, d1) -> (d1)>}> : (memref<2x3xi32>, index, index, i32) -> vector<2xi32> // ! Undefined: an index is out of bounds
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x3xi32>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = -1 : index}> : () -> index
  %3 = "arith.constant"() <{value = 0 : i32}> : () -> i32
  %4 = "vector.transfer_read"(%0, %1, %2, %3) <{in_bounds = [false], operandSegmentSizes = array<i32: 1, 2, 1, 0>, permutation_map = affine_map<(d0, d1) -> (d1)>}> : (memref<2x3xi32>, index, index, i32) -> vector<2xi32> // ! Unspecified: a transfer begins before the start of a dimension
  "func.return"() : () -> ()
}) : () -> ()

// -----

// A pass may hoist a read of a tensor.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = 0 : i32}> : () -> i32
  %3 = "vector.transfer_read"(%0, %1, %2) <{in_bounds = [true], operandSegmentSizes = array<i32: 1, 1, 1, 0>, permutation_map = affine_map<(d0) -> (d0)>}> : (tensor<1xi32>, index, i32) -> vector<2xi32> // ! Unspecified: an index is out of bounds
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x3xi32>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = 2 : index}> : () -> index
  %3 = "arith.constant"() <{value = dense<1> : vector<2xi32>}> : () -> vector<2xi32>
  %4 = "arith.constant"() <{value = dense<true> : vector<2xi1>}> : () -> vector<2xi1>
  "vector.maskedstore"(%0, %1, %2, %4, %3) : (memref<2x3xi32>, index, index, vector<2xi1>, vector<2xi32>) -> () // ! Unspecified: a vector in memory runs on into the next row
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x3xi32>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = dense<1> : vector<2xi32>}> : () -> vector<2xi32>
  %3 = "arith.constant"() <{value = dense<true> : vector<2xi1>}> : () -> vector<2xi1>
  "vector.scatter"(%0, %1, %1, %2, %3, %2) : (memref<2x3xi32>, index, index, vector<2xi32>, vector<2xi1>, vector<2xi32>) -> () // ! Undefined: a scatter has the same index twice
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x3xi32>
  %1 = "arith.constant"() <{value = 0 : index}> : () -> index
  %2 = "arith.constant"() <{value = 2 : index}> : () -> index
  %3 = "arith.constant"() <{value = dense<1> : vector<2xi32>}> : () -> vector<2xi32>
  %4 = "arith.constant"() <{value = dense<true> : vector<2xi1>}> : () -> vector<2xi1>
  %5 = "vector.gather"(%0, %1, %2, %3, %4, %3) : (memref<2x3xi32>, index, index, vector<2xi32>, vector<2xi1>, vector<2xi32>) -> vector<2xi32> // ! Unspecified: an index of a gather or scatter leaves its row
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x3xi32>
  %1 = "vector.type_cast"(%0) : (memref<2x3xi32>) -> memref<vector<2x3xi32>> // ! Unspecified: memory is seen as vectors for which it may not be aligned
  "func.return"() : () -> ()
}) : () -> ()

// -----

// A cast does not outlive its memory.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<vector<2x2xi32>>
  %2 = "vector.type_cast"(%1) : (memref<vector<2x2xi32>>) -> memref<2xvector<2xi32>>
  "memref.dealloc"(%1) : (memref<vector<2x2xi32>>) -> () // ^
  %3 = "memref.load"(%2, %0) : (memref<2xvector<2xi32>>, index) -> vector<2xi32> // ! Undefined: memory is used after it is freed
  "func.return"() : () -> ()
}) : () -> ()

// -----

// In this order the sum is exact, but not in every one.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[0x4B800000, 0xCB800000, 5.000000e-01]> : vector<3xf32>}> : () -> vector<3xf32>
  %1 = "vector.reduction"(%0) <{kind = #vector.kind<add>}> : (vector<3xf32>) -> f32
  "vector.print"(%1) <{punctuation = #vector.punctuation<newline>}> : (f32) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

// In this order the product is exact, but another overflows.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[7.88860905E-31, 1.2676506E+30, 1.2676506E+30]> : vector<3xf32>}> : () -> vector<3xf32>
  %1 = "vector.reduction"(%0) <{kind = #vector.kind<mul>}> : (vector<3xf32>) -> f32
  "vector.print"(%1) <{punctuation = #vector.punctuation<newline>}> : (f32) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

// The product may or may not be fused.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<1.000000e-01> : vector<1xf32>}> : () -> vector<1xf32>
  %1 = "arith.constant"() <{value = 1.000000e+00 : f32}> : () -> f32
  %2 = "vector.contract"(%0, %0, %1) <{indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = [#vector.iterator_type<reduction>], kind = #vector.kind<add>}> : (vector<1xf32>, vector<1xf32>, f32) -> f32
  "vector.print"(%2) <{punctuation = #vector.punctuation<newline>}> : (f32) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

// An inclusive scan may or may not start from its initial value.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<1> : vector<2xi32>}> : () -> vector<2xi32>
  %1 = "arith.constant"() <{value = dense<5> : vector<i32>}> : () -> vector<i32>
  %2:2 = "vector.scan"(%0, %1) <{inclusive = true, kind = #vector.kind<add>, reduction_dim = 0 : i64}> : (vector<2xi32>, vector<i32>) -> (vector<2xi32>, vector<i32>)
  "vector.print"(%2#0) <{punctuation = #vector.punctuation<newline>}> : (vector<2xi32>) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "affine.linearize_index"(%0, %0) <{disjoint, operandSegmentSizes = array<i32: 2, 0>, static_basis = array<i64: 2>}> : (index, index) -> index
  "vector.print"(%1) <{punctuation = #vector.punctuation<newline>}> : (index) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1:2 = "affine.delinearize_index"(%0) <{static_basis = array<i64: 1, 2>}> : (index) -> (index, index)
  "vector.print"(%1#0) <{punctuation = #vector.punctuation<newline>}> : (index) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1:2 = "affine.delinearize_index"(%0, %0) <{static_basis = array<i64: -9223372036854775808>}> : (index, index) -> (index, index) // ! Unspecified: the basis of an index is not positive, or overflows
  "func.return"() : () -> ()
}) : () -> ()

// -----

// It may saturate, or become a NaN.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 5.000000e+02 : f32}> : () -> f32
  %1 = "arith.truncf"(%0) : (f32) -> f8E4M3FN
  "vector.print"(%1) <{punctuation = #vector.punctuation<newline>}> : (f8E4M3FN) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

// An argument beyond the domain of the approximations.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1.000000e+03 : f32}> : () -> f32
  %1 = "math.sin"(%0) : (f32) -> f32
  "vector.print"(%1) <{punctuation = #vector.punctuation<newline>}> : (f32) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

// ! Schedule: the result depends on how a function of `math` is approximated
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1.000000e+00 : f32}> : () -> f32
  %1 = "math.exp"(%0) : (f32) -> f32
  "vector.print"(%1) <{punctuation = #vector.punctuation<newline>}> : (f32) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

// The errors of two ops do not cancel.
// ! Schedule: the result depends on how a function of `math` is approximated
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1.000000e+00 : f32}> : () -> f32
  %1 = "math.exp"(%0) : (f32) -> f32
  %2 = "math.exp"(%0) : (f32) -> f32
  %3 = "arith.cmpf"(%1, %2) <{predicate = 2 : i64}> : (f32, f32) -> i1
  "vector.print"(%3) <{punctuation = #vector.punctuation<newline>}> : (i1) -> ()
  "func.return"() : () -> ()
}) : () -> ()
