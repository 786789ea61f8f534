// Control flow.
#map = affine_map<(d0) -> (d0 floordiv 2 + d0 mod 4)>
#map1 = affine_map<() -> (-5)>
#map2 = affine_map<() -> (2)>
"func.func"() <{function_type = (index) -> index, sym_name = "fibonacci", sym_visibility = "private"}> ({
^bb0(%arg9: index):
  %16 = "arith.constant"() <{value = 1 : index}> : () -> index
  %17 = "arith.cmpi"(%arg9, %16) <{predicate = 7 : i64}> : (index, index) -> i1
  "cf.cond_br"(%17, %arg9)[^bb2, ^bb1] <{operandSegmentSizes = array<i32: 1, 1, 0>}> : (i1, index) -> ()
^bb1:  // pred: ^bb0
  %18 = "arith.subi"(%arg9, %16) : (index, index) -> index
  %19 = "arith.subi"(%18, %16) : (index, index) -> index
  %20 = "func.call"(%18) <{callee = @fibonacci}> : (index) -> index
  %21 = "func.call"(%19) <{callee = @fibonacci}> : (index) -> index
  %22 = "arith.addi"(%20, %21) : (index, index) -> index
  "cf.br"(%22)[^bb2] : (index) -> ()
^bb2(%23: index):  // 2 preds: ^bb0, ^bb1
  "func.return"(%23) : (index) -> ()
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 3 : index}> : () -> index
  %2 = "arith.constant"() <{value = 10 : index}> : () -> index
  %3 = "func.call"(%2) <{callee = @fibonacci}> : (index) -> index
  "vector.print"(%3) : (index) -> ()
  %4 = "arith.constant"() <{value = 126 : i8}> : () -> i8
  %5 = "arith.constant"() <{value = -126 : i8}> : () -> i8
  %6 = "arith.constant"() <{value = 3 : i8}> : () -> i8
  "scf.for"(%4, %5, %6) <{unsignedCmp}> ({
  ^bb0(%arg8: i8):
    "vector.print"(%arg8) : (i8) -> ()
    "scf.yield"() : () -> ()
  }) : (i8, i8, i8) -> ()
  %7 = "scf.while"(%0) ({
  ^bb0(%arg7: index):
    %15 = "arith.cmpi"(%arg7, %2) <{predicate = 2 : i64}> : (index, index) -> i1
    "scf.condition"(%15, %arg7) : (i1, index) -> ()
  }, {
  ^bb0(%arg6: index):
    %14 = "arith.addi"(%arg6, %1) : (index, index) -> index
    "scf.yield"(%14) : (index) -> ()
  }) : (index) -> index
  %8 = "scf.index_switch"(%7) <{cases = array<i64: 3, 12>}> ({
    "scf.yield"(%2) : (index) -> ()
  }, {
    "scf.yield"(%0) : (index) -> ()
  }, {
    "scf.yield"(%1) : (index) -> ()
  }) : (index) -> index
  "vector.print"(%8) : (index) -> ()
  %9 = "affine.for"(%2) <{lowerBoundMap = #map1, operandSegmentSizes = array<i32: 0, 0, 1>, step = 3 : index, upperBoundMap = #map2}> ({
  ^bb0(%arg4: index, %arg5: index):
    %12 = "affine.apply"(%arg4) <{map = #map}> : (index) -> index
    %13 = "arith.addi"(%arg5, %12) : (index, index) -> index
    "affine.yield"(%13) : (index) -> ()
  }) : (index) -> index
  "vector.print"(%9) : (index) -> ()
  %10 = "scf.parallel"(%0, %0, %2, %1, %1, %1, %2) <{operandSegmentSizes = array<i32: 2, 2, 2, 1>}> ({
  ^bb0(%arg0: index, %arg1: index):
    "scf.reduce"(%arg0) ({
    ^bb0(%arg2: index, %arg3: index):
      %11 = "arith.addi"(%arg2, %arg3) : (index, index) -> index
      "scf.reduce.return"(%11) : (index) -> ()
    }) : (index) -> ()
  }) : (index, index, index, index, index, index, index) -> index
  "vector.print"(%10) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 55
// > 126
// > -127
// > 3
// > 12
// > 28

// -----

// Views, copies and the print helpers.
"memref.global"() <{constant, initial_value = dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>, sym_name = "table", sym_visibility = "private", type = memref<2x3xi32>}> : () -> ()
"func.func"() <{function_type = (memref<*xi32>) -> (), sym_name = "printMemrefI32", sym_visibility = "private"}> ({
}) : () -> ()
"func.func"() <{function_type = (i64) -> (), sym_name = "printI64", sym_visibility = "private"}> ({
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "printNewline", sym_visibility = "private"}> ({
}) : () -> ()
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 1 : index}> : () -> index
  %2 = "arith.constant"() <{value = 2 : index}> : () -> index
  %3 = "memref.get_global"() <{name = @table}> : () -> memref<2x3xi32>
  %4 = "memref.subview"(%3) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 0, 0>, static_sizes = array<i64: 2, 2>, static_strides = array<i64: 1, 2>}> : (memref<2x3xi32>) -> memref<2x2xi32, strided<[3, 2]>>
  %5 = "memref.alloc"(%2) <{operandSegmentSizes = array<i32: 1, 0>}> : (index) -> memref<?x2xi32>
  "memref.copy"(%4, %5) : (memref<2x2xi32, strided<[3, 2]>>, memref<?x2xi32>) -> ()
  %6 = "arith.constant"() <{value = 10 : i32}> : () -> i32
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 5>}> ({
  ^bb0(%arg0: index):
    %12 = "memref.atomic_rmw"(%6, %5, %1, %0) <{kind = 1 : i64}> : (i32, memref<?x2xi32>, index, index) -> i32
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  %7 = "memref.cast"(%5) : (memref<?x2xi32>) -> memref<*xi32>
  "func.call"(%7) <{callee = @printMemrefI32}> : (memref<*xi32>) -> ()
  %8 = "vector.load"(%3, %1, %1) : (memref<2x3xi32>, index, index) -> vector<2xi32>
  %9 = "vector.shuffle"(%8, %8) <{mask = array<i64: 1, 2, 3>}> : (vector<2xi32>, vector<2xi32>) -> vector<3xi32>
  %10 = "vector.reduction"(%9) <{kind = #vector.kind<mul>}> : (vector<3xi32>) -> i32
  %11 = "arith.extsi"(%10) : (i32) -> i64
  "func.call"(%11) <{callee = @printI64}> : (i64) -> ()
  "func.call"() <{callee = @printNewline}> : () -> ()
  "memref.dealloc"(%5) : (memref<?x2xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > Unranked Memref base@ = 0x0 rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
// > [[1,   3],
// >  [54,   6]]
// > 180

// -----

// Updates that commute need no order.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<i32>
  %1 = "arith.constant"() <{value = 1 : i32}> : () -> i32
  "memref.store"(%1, %0) : (i32, memref<i32>) -> ()
  "scf.forall"() <{operandSegmentSizes = array<i32: 0, 0, 0, 0>, staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 4>}> ({
  ^bb0(%arg0: index):
    %3 = "arith.index_cast"(%arg0) : (index) -> i32
    %4 = "memref.atomic_rmw"(%3, %0) <{kind = 1 : i64}> : (i32, memref<i32>) -> i32
    %5 = "memref.generic_atomic_rmw"(%0) ({
    ^bb0(%arg1: i32):
      %6 = "arith.addi"(%arg1, %1) : (i32, i32) -> i32
      "memref.atomic_yield"(%6) : (i32) -> ()
    }) : (memref<i32>) -> i32
    "scf.forall.in_parallel"() ({
    ^bb0:
    }) : () -> ()
  }) : () -> ()
  %2 = "memref.load"(%0) : (memref<i32>) -> i32
  "vector.print"(%2) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 11
