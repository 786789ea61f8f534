"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 127 : i8}> : () -> i8
  %1 = "arith.addi"(%0, %0) <{overflowFlags = #arith.overflow<nsw>}> : (i8, i8) -> i8
  "vector.print"(%1) : (i8) -> () // ! Undefined: a poison value is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : i32}> : () -> i32
  %1 = "arith.remui"(%0, %0) : (i32, i32) -> i32 // ! Undefined: division by zero
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = -128 : i8}> : () -> i8
  %1 = "arith.constant"() <{value = -1 : i8}> : () -> i8
  %2 = "arith.divsi"(%0, %1) : (i8, i8) -> i8 // ! Undefined: the least signed integer is divided by -1
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 3.000000e+02 : f32}> : () -> f32
  %1 = "arith.fptosi"(%0) : (f32) -> i8
  "vector.print"(%1) : (i8) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i1>
  %1 = "memref.load"(%0) : (memref<i1>) -> i1
  "scf.if"(%1) ({ // ! Undefined: a value read from uninitialised memory is observed
    "scf.yield"() : () -> ()
  }, {
  }) : (i1) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2 : index}> : () -> index
  %1 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<2xindex>
  "memref.store"(%0, %1, %0) : (index, memref<2xindex>, index) -> () // ! Undefined: an index is out of bounds
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i1>
  "memref.dealloc"(%0) : (memref<i1>) -> () // ^
  %1 = "memref.load"(%0) : (memref<i1>) -> i1 // ! Undefined: memory is used after it is freed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  "scf.for"(%0, %0, %0) ({ // ! Undefined: a loop's step is not positive
  ^bb0(%arg0: index):
    "scf.yield"() : () -> ()
  }) : (index, index, index) -> ()
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 1.000000e+00 : f32}> : () -> f32
  %1 = "llvm.fneg"(%0) : (f32) -> f32 // ! Unsupported: the interpreter does not support `llvm.fneg`
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  "func.call"() <{callee = @main}> : () -> () // ! Limit: calls and regions nest more than 10000 deep
  "func.return"() : () -> ()
}) : () -> ()

// -----

// Either of the two unit dimensions may be the one that is dropped.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4x8xi32>
  %1 = "memref.subview"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0, 0>, static_sizes = array<i64: 1, 1>, static_strides = array<i64: 1, 1>}> : (memref<4x8xi32>) -> memref<1xi32, strided<[8]>>
  %2:4 = "memref.extract_strided_metadata"(%1) : (memref<1xi32, strided<[8]>>) -> (memref<i32>, index, index, index)
  "vector.print"(%2#3) : (index) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  %1 = "memref.reinterpret_cast"(%0) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0>, static_sizes = array<i64: 2, 2>, static_strides = array<i64: 1, 1>}> : (memref<4xi32>) -> memref<2x2xi32, strided<[1, 1]>> // ! Unspecified: a memref has a negative offset or stride, or strides that may overlap
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = -1 : index}> : () -> index
  %1 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  %2 = "memref.reinterpret_cast"(%1, %0) <{operandSegmentSizes = array<i32: 1, 1, 0, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: 4>, static_strides = array<i64: 1>}> : (memref<4xi32>, index) -> memref<4xi32, strided<[1], offset: ?>> // ! Unspecified: a memref has a negative offset or stride, or strides that may overlap
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 3 : index}> : () -> index
  %2 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xi32>
  %3 = "memref.subview"(%2, %1, %0) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>, static_offsets = array<i64: -9223372036854775808>, static_sizes = array<i64: -9223372036854775808>, static_strides = array<i64: 1>}> : (memref<4xi32>, index, index) -> memref<?xi32, strided<[1], offset: ?>>
  %4 = "memref.cast"(%3) : (memref<?xi32, strided<[1], offset: ?>>) -> memref<?xi32>
  %5:4 = "memref.extract_strided_metadata"(%4) : (memref<?xi32>) -> (memref<i32>, index, index, index)
  "vector.print"(%5#1) : (index) -> () // ! Unspecified: a value that the documentation leaves open is observed
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  "ub.unreachable"() : () -> () // ! Undefined: `ub.unreachable` is reached
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  "memref.dealloc"(%0) : (memref<i32>) -> () // ^
  "memref.dealloc"(%0) : (memref<i32>) -> () // ! Undefined: memory is freed twice
  "func.return"() : () -> ()
}) : () -> ()

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "llvm.mlir.constant"() <{value = 127 : i8}> : () -> i8
  %1 = "llvm.add"(%0, %0) <{overflowFlags = 1 : i32}> : (i8, i8) -> i8
  "vector.print"(%1) : (i8) -> () // ! Undefined: a poison value is observed
  "func.return"() : () -> ()
}) : () -> ()
