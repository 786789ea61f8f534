// Integers at their edges.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = -128 : i8}> : () -> i8
  %1 = "arith.constant"() <{value = 7 : i8}> : () -> i8
  %2 = "arith.constant"() <{value = -2 : i8}> : () -> i8
  %3 = "arith.ceildivsi"(%1, %2) : (i8, i8) -> i8
  "vector.print"(%3) : (i8) -> ()
  %4 = "arith.floordivsi"(%1, %2) : (i8, i8) -> i8
  "vector.print"(%4) : (i8) -> ()
  %5 = "arith.remsi"(%0, %1) : (i8, i8) -> i8
  "vector.print"(%5) : (i8) -> ()
  %6 = "arith.ceildivui"(%0, %1) : (i8, i8) -> i8
  "vector.print"(%6) : (i8) -> ()
  %7:2 = "arith.mulsi_extended"(%0, %1) : (i8, i8) -> (i8, i8)
  "vector.print"(%7#1) : (i8) -> ()
  %8:2 = "arith.addui_extended"(%0, %2) : (i8, i8) -> (i8, i1)
  "vector.print"(%8#1) : (i1) -> ()
  %9 = "arith.shrsi"(%0, %1) : (i8, i8) -> i8
  "vector.print"(%9) : (i8) -> ()
  %10 = "arith.trunci"(%1) : (i8) -> i3
  "vector.print"(%10) : (i3) -> ()
  %11 = "math.ctlz"(%1) : (i8) -> i8
  "vector.print"(%11) : (i8) -> ()
  %12 = "arith.index_cast"(%2) : (i8) -> index
  "vector.print"(%12) : (index) -> ()
  %13 = "index.constant"() <{value = 2 : index}> : () -> index
  %14 = "index.floordivs"(%12, %13) : (index, index) -> index
  %15 = "index.cmp"(%14, %13) <{pred = #index<cmp_predicate slt>}> : (index, index) -> i1
  "vector.print"(%15) : (i1) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > -3
// > -4
// > -2
// > 19
// > -4
// > 1
// > -1
// > -1
// > 5
// > 18446744073709551614
// > 1

// -----

// Poison that is not selected does no harm.
"func.func"() <{function_type = () -> i32, sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2147483647 : i32}> : () -> i32
  %1 = "arith.constant"() <{value = false}> : () -> i1
  %2 = "arith.addi"(%0, %0) <{overflowFlags = #arith.overflow<nsw>}> : (i32, i32) -> i32
  %3 = "arith.addi"(%0, %0) : (i32, i32) -> i32
  %4 = "arith.select"(%1, %2, %3) : (i1, i32, i32) -> i32
  "func.return"(%4) : (i32) -> ()
}) : () -> ()
// returns: 0xfffffffe

// -----

// Floats round once, to their own type.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 2.048000e+03 : f16}> : () -> f16
  %1 = "arith.constant"() <{value = 1.000000e+00 : f16}> : () -> f16
  %2 = "arith.addf"(%0, %1) : (f16, f16) -> f16
  "vector.print"(%2) : (f16) -> ()
  %3 = "arith.constant"() <{value = 259 : i32}> : () -> i32
  %4 = "arith.sitofp"(%3) : (i32) -> bf16
  "vector.print"(%4) : (bf16) -> ()
  %5 = "arith.constant"() <{value = 0.000000e+00 : f32}> : () -> f32
  %6 = "arith.constant"() <{value = -0.000000e+00 : f32}> : () -> f32
  %7 = "arith.minimumf"(%5, %6) : (f32, f32) -> f32
  "vector.print"(%7) : (f32) -> ()
  %8 = "arith.divf"(%5, %5) : (f32, f32) -> f32
  "vector.print"(%8) : (f32) -> ()
  %9 = "arith.cmpf"(%8, %8) <{predicate = 13 : i64}> : (f32, f32) -> i1
  "vector.print"(%9) : (i1) -> ()
  %10 = "arith.constant"() <{value = 2.500000e+00 : f64}> : () -> f64
  %11 = "math.roundeven"(%10) : (f64) -> f64
  "vector.print"(%11) : (f64) -> ()
  %12 = "arith.constant"() <{value = dense<[0x4132D68700000000, 1.000000e-04, 1.234000e-05, 1.000000e+05]> : vector<4xf64>}> : () -> vector<4xf64>
  "vector.print"(%12) : (vector<4xf64>) -> ()
  %13 = "arith.constant"() <{value = 4.097000e+03 : f32}> : () -> f32
  %14 = "arith.constant"() <{value = 0xCB800000 : f32}> : () -> f32
  %15 = "math.fma"(%13, %13, %14) : (f32, f32, f32) -> f32
  "vector.print"(%15) : (f32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 2048
// > 260
// > -0
// > nan
// > 1
// > 2
// > ( 1.23457e+06, 0.0001, 1.234e-05, 100000 )
// > 8193

// -----

"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = dense<[1, 2, 3, 4]> : vector<4xi32>}> : () -> vector<4xi32>
  %1:2 = "vector.deinterleave"(%0) : (vector<4xi32>) -> (vector<2xi32>, vector<2xi32>)
  "vector.print"(%1#0) : (vector<2xi32>) -> ()
  "vector.print"(%1#1) : (vector<2xi32>) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > ( 1, 3 )
// > ( 2, 4 )

// -----

// Affine maps round towards minus infinity, and a parallel loop reduces.
#map = affine_map<(d0) -> (d0 floordiv 2 + (d0 mod 3) * 10)>
#map1 = affine_map<(d0) -> (d0, 3)>
#map2 = affine_map<(d0) -> (-d0 + 3)>
#map3 = affine_map<() -> (0)>
#map4 = affine_map<() -> (4)>
#map5 = affine_map<(d0) -> (d0)>
#map6 = affine_map<() -> (1)>
#set = affine_set<(d0) : (d0 - 1 >= 0)>
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = -7 : index}> : () -> index
  %1 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xindex>
  %2 = "affine.apply"(%0) <{map = #map}> : (index) -> index
  %3 = "affine.min"(%2) <{map = #map1}> : (index) -> index
  %4 = "affine.max"(%2) <{map = #map1}> : (index) -> index
  "affine.for"() <{lowerBoundMap = #map3, operandSegmentSizes = array<i32: 0, 0, 0>, step = 1 : index, upperBoundMap = #map4}> ({
  ^bb0(%arg1: index):
    %8 = "affine.if"(%arg1) <{condition = #set}> ({
      "affine.yield"(%3) : (index) -> ()
    }, {
      "affine.yield"(%4) : (index) -> ()
    }) : (index) -> index
    "affine.store"(%8, %1, %arg1) <{map = #map2}> : (index, memref<4xindex>, index) -> ()
    "affine.yield"() : () -> ()
  }) : () -> ()
  %5 = "affine.parallel"() <{lowerBoundsGroups = dense<1> : tensor<1xi32>, lowerBoundsMap = #map6, reductions = [1], steps = [1], upperBoundsGroups = dense<1> : tensor<1xi32>, upperBoundsMap = #map4}> ({
  ^bb0(%arg0: index):
    %6 = "affine.load"(%1, %arg0) <{map = #map5}> : (memref<4xindex>, index) -> index
    %7 = "arith.index_cast"(%6) : (index) -> i32
    "affine.yield"(%7) : (i32) -> ()
  }) : () -> i32
  "vector.print"(%5) : (i32) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > 22

// -----

// Lanes move where their positions say.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %0 = "arith.constant"() <{value = 0 : index}> : () -> index
  %1 = "arith.constant"() <{value = 9 : index}> : () -> index
  %2 = "vector.step"() : () -> vector<4xindex>
  %3 = "vector.insert"(%1, %2) <{static_position = array<i64: 1>}> : (index, vector<4xindex>) -> vector<4xindex>
  %4 = "vector.shuffle"(%2, %3) <{mask = array<i64: 5, 3>}> : (vector<4xindex>, vector<4xindex>) -> vector<2xindex>
  %5:2 = "vector.to_elements"(%4) : (vector<2xindex>) -> (index, index)
  %6 = "vector.from_elements"(%5#1, %5#0) : (index, index) -> vector<2xindex>
  %7 = "vector.broadcast"(%0) : (index) -> vector<2xindex>
  %8 = "vector.interleave"(%6, %7) : (vector<2xindex>, vector<2xindex>) -> vector<4xindex>
  %9 = "vector.shape_cast"(%8) : (vector<4xindex>) -> vector<2x2xindex>
  "vector.print"(%9) : (vector<2x2xindex>) -> ()
  %10 = "memref.alloca"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<4xindex>
  "vector.store"(%3, %10, %0) : (vector<4xindex>, memref<4xindex>, index) -> ()
  %11 = "vector.load"(%10, %0) : (memref<4xindex>, index) -> vector<4xindex>
  %12:2 = "vector.deinterleave"(%11) : (vector<4xindex>) -> (vector<2xindex>, vector<2xindex>)
  %13 = "vector.extract"(%12#0) <{static_position = array<i64: 1>}> : (vector<2xindex>) -> index
  %14 = "vector.reduction"(%12#1, %13) <{kind = #vector.kind<add>}> : (vector<2xindex>, index) -> index
  "vector.print"(%14) : (index) -> ()
  "func.return"() : () -> ()
}) : () -> ()
// > ( ( 3, 0 ), ( 9, 0 ) )
// > 14

// -----

// The integers of `llvm`, whose flags make poison only where they do not hold.
"func.func"() <{function_type = () -> (), sym_name = "main"}> ({
  %index = "arith.constant"() <{value = -7 : index}> : () -> index
  %a = "builtin.unrealized_conversion_cast"(%index) : (index) -> i64
  %b = "llvm.mlir.constant"() <{value = 2 : index}> : () -> i64
  %quotient = "llvm.sdiv"(%a, %b) : (i64, i64) -> i64
  %shifted = "llvm.shl"(%quotient, %b) <{overflowFlags = 1 : i32}> : (i64, i64) -> i64
  %one = "llvm.mlir.constant"() <{value = 1 : i64}> : () -> i64
  %joined = "llvm.or"(%shifted, %one) <{isDisjoint}> : (i64, i64) -> i64
  %is_below = "llvm.icmp"(%a, %b) <{predicate = 6 : i64}> : (i64, i64) -> i1
  %poison = "llvm.add"(%a, %a) <{overflowFlags = 2 : i32}> : (i64, i64) -> i64
  %chosen = "llvm.select"(%is_below, %poison, %joined) : (i1, i64, i64) -> i64
  "vector.print"(%chosen) : (i64) -> () // > -11
  "func.return"() : () -> ()
}) : () -> ()
