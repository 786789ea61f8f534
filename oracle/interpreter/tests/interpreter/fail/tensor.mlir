"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "tensor.empty"() : () -> tensor<2xi32>
  %2 = "tensor.extract"(%1, %0) : (tensor<2xi32>, index) -> i32
  "vector.print"(%2) : (i32) -> () // ! Undefined: a value read from uninitialised memory is observed
  "func.return"() : () -> ()
}) : () -> ()
// -----
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "arith.constant"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = "tensor.extract"(%1, %0) : (tensor<2xi32>, index) -> i32
  "vector.print"(%2) : (i32) -> () // ! Undefined: the result of an op on tensors with an index out of bounds or a wrong shape is observed
  "func.return"() : () -> ()
}) : () -> ()
// -----
// A pass may have hoisted it.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "arith.constant"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %2 = "tensor.extract_slice"(%1, %0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>}> : (tensor<2xi32>, index) -> tensor<1xi32> // ! Unspecified: a slice lies outside its tensor
  "func.return"() : () -> ()
}) : () -> ()
// -----
// The sum is 1 or 0, depending on its order.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[1.000000e+08, -1.000000e+08, 1.000000e+00]> : tensor<3xf32>}> : () -> tensor<3xf32>
  %1 = "arith.constant"() <{value = dense<0.000000e+00> : tensor<f32>}> : () -> tensor<f32>
  %2 = "linalg.reduce"(%0, %1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%arg0: f32, %arg1: f32):
    %4 = "arith.addf"(%arg1, %arg0) : (f32, f32) -> f32
    "linalg.yield"(%4) : (f32) -> ()
  }) : (tensor<3xf32>, tensor<f32>) -> tensor<f32>
  %3 = "tensor.extract"(%2) : (tensor<f32>) -> f32
  "vector.print"(%3) : (f32) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()
// -----
// One term, which rounds unless its addition is fused with it.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<4.097000e+03> : tensor<1xf32>}> : () -> tensor<1xf32>
  %1 = "arith.constant"() <{value = dense<0xCB801000> : tensor<f32>}> : () -> tensor<f32>
  %2 = "linalg.dot"(%0, %0, %1) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%arg0: f32, %arg1: f32, %arg2: f32):
    %4 = "arith.mulf"(%arg0, %arg1) : (f32, f32) -> f32
    %5 = "arith.addf"(%arg2, %4) : (f32, f32) -> f32
    "linalg.yield"(%5) : (f32) -> ()
  }) : (tensor<1xf32>, tensor<1xf32>, tensor<f32>) -> tensor<f32>
  %3 = "tensor.extract"(%2) : (tensor<f32>) -> f32
  "vector.print"(%3) : (f32) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()
// -----
// The last term wins.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[1, 2]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "arith.constant"() <{value = dense<0> : tensor<i32>}> : () -> tensor<i32>
  %2 = "linalg.reduce"(%0, %1) <{dimensions = array<i64: 0>}> ({
  ^bb0(%arg0: i32, %arg1: i32):
    "linalg.yield"(%arg0) : (i32) -> ()
  }) : (tensor<2xi32>, tensor<i32>) -> tensor<i32>
  %3 = "tensor.extract"(%2) : (tensor<i32>) -> i32
  "vector.print"(%3) : (i32) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()
// -----
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "memref.alloca"(%0) <{operandSegmentSizes = array<i32: 1, 0>}> : (index) -> memref<?xi32>
  %2 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<3xi32>
  "linalg.copy"(%1, %2) <{operandSegmentSizes = array<i32: 1, 1>}> ({ // ! Undefined: the operands of a structured op have sizes that do not match
  ^bb0(%arg0: i32, %arg1: i32):
    "linalg.yield"(%arg0) : (i32) -> ()
  }) : (memref<?xi32>, memref<3xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// -----
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "memref.alloca"(%0) <{operandSegmentSizes = array<i32: 1, 0>}> : (index) -> memref<?xi32>
  %2 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xi32>
  "linalg.conv_1d"(%1, %2, %2) <{operandSegmentSizes = array<i32: 2, 1>}> ({ // ! Undefined: a structured op accesses an operand out of bounds
  ^bb0(%arg0: i32, %arg1: i32, %arg2: i32):
    %3 = "arith.muli"(%arg0, %arg1) : (i32, i32) -> i32
    %4 = "arith.addi"(%arg2, %3) : (i32, i32) -> i32
    "linalg.yield"(%4) : (i32) -> ()
  }) : (memref<?xi32>, memref<2xi32>, memref<2xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// -----
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2x2xi32>
  "linalg.transpose"(%0, %0) <{permutation = array<i64: 1, 0>}> ({ // ! Race: race on memory: `linalg.transpose` and `linalg.transpose` are not ordered
  ^bb0(%arg0: i32, %arg1: i32):
    "linalg.yield"(%arg0) : (i32) -> ()
  }) : (memref<2x2xi32>, memref<2x2xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// -----
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "tensor.empty"() : () -> tensor<3xi32>
  %1 = "tensor.empty"() : () -> tensor<2xi32>
  %2 = "scf.forall"(%0) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^bb0(%arg0: index, %arg1: tensor<3xi32>):
    "scf.forall.in_parallel"() ({
      "tensor.parallel_insert_slice"(%1, %arg1, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 2>, static_strides = array<i64: 1>}> : (tensor<2xi32>, tensor<3xi32>, index) -> () // ! Race: race on a shared tensor: slices that are inserted in parallel overlap
    }) : () -> ()
  }) : (tensor<3xi32>) -> tensor<3xi32>
  "func.return"() : () -> ()
}) : () -> ()
// -----
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<1> : tensor<2xi32>}> : () -> tensor<2xi32>
  %1 = "scf.forall"(%0) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 2>}> ({
  ^bb0(%arg0: index, %arg1: tensor<2xi32>):
    %2 = "tensor.extract_slice"(%arg1) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>}> : (tensor<2xi32>) -> tensor<1xi32> // ! Schedule: the result may depend on the schedule: an iteration reads a part of a shared tensor that another writes
    "scf.forall.in_parallel"() ({
      "tensor.parallel_insert_slice"(%2, %arg1, %arg0) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 1>, static_strides = array<i64: 1>}> : (tensor<1xi32>, tensor<2xi32>, index) -> ()
    }) : () -> ()
  }) : (tensor<2xi32>) -> tensor<2xi32>
  "func.return"() : () -> ()
}) : () -> ()
// -----
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  %1 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %2 = "bufferization.to_tensor"(%1) <{restrict}> : (memref<i32>) -> tensor<i32>
  "memref.store"(%0, %1) : (i32, memref<i32>) -> ()
  %3 = "tensor.extract"(%2) : (tensor<i32>) -> i32 // ! Unspecified: a tensor is used after a buffer that it may depend on was written or freed
  "func.return"() : () -> ()
}) : () -> ()
// -----
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = true}> : () -> i1
  %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.dealloc"(%1) : (memref<i32>) -> () // ^
  "bufferization.dealloc"(%1, %0) <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (memref<i32>, i1) -> () // ! Undefined: memory is freed twice
  "func.return"() : () -> ()
}) : () -> ()
// -----
// ! Schedule: the result depends on the addresses of allocations
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %1 = "memref.extract_aligned_pointer_as_index"(%0) : (memref<i32>) -> index
  "vector.print"(%1) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
