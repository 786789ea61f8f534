// Each part runs through `interpret`, and through `check`. `// >` lines give what it prints.

// Transfers with permutations, broadcasts, masks and padding.
memref.global "private" @data : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant -1 : i32
  %m = memref.get_global @data : memref<2x3xi32>
  %0 = vector.transfer_read %m[%c1, %c1], %pad : memref<2x3xi32>, vector<2x3xi32>
  vector.print %0 : vector<2x3xi32> // > ( ( 5, 6, -1 ), ( -1, -1, -1 ) )
  %mask = arith.constant dense<[[true, false, true], [true, true, false]]> : vector<2x3xi1>
  %1 = vector.transfer_read %m[%c0, %c0], %pad, %mask {permutation_map = affine_map<(i, j) -> (j, i)>}
    : memref<2x3xi32>, vector<3x2xi32>
  vector.print %1 : vector<3x2xi32> // > ( ( 1, 4 ), ( -1, 5 ), ( 3, -1 ) )
  %2 = vector.transfer_read %m[%c0, %c1], %pad {in_bounds = [false, true], permutation_map = affine_map<(i, j) -> (i, 0)>}
    : memref<2x3xi32>, vector<3x2xi32>
  vector.print %2 : vector<3x2xi32> // > ( ( 2, 2 ), ( 5, 5 ), ( -1, -1 ) )
  %3 = vector.transfer_read %m[%c1, %c0], %pad : memref<2x3xi32>, vector<i32>
  vector.print %3 : vector<i32> // > ( 4 )
  %new = arith.constant dense<[[10, 40], [20, 50], [30, 60]]> : vector<3x2xi32>
  vector.transfer_write %new, %m[%c0, %c1], %mask {permutation_map = affine_map<(i, j) -> (j, i)>}
    : vector<3x2xi32>, memref<2x3xi32>
  %4 = vector.transfer_read %m[%c0, %c0], %pad {in_bounds = [true, true]} : memref<2x3xi32>, vector<2x3xi32>
  vector.print %4 : vector<2x3xi32> // > ( ( 1, 10, 3 ), ( 4, 40, 50 ) )
  %first = vector.create_mask %c1 : vector<4xi1>
  %5 = vector.mask %first {
    vector.transfer_read %m[%c1, %c1], %pad {in_bounds = [true]} : memref<2x3xi32>, vector<4xi32>
  } : vector<4xi1> -> vector<4xi32>
  vector.print %5 : vector<4xi32> // > ( 40, -1, -1, -1 )
  return
}

// -----

// Loads and stores under masks, whose lanes that are off may be out of bounds.
memref.global "private" @data : memref<5xi32> = dense<[1, 2, 3, 4, 5]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.get_global @data : memref<5xi32>
  %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %other = arith.constant dense<[10, 20, 30, 40]> : vector<4xi32>
  %0 = vector.maskedload %m[%c2], %mask, %other : memref<5xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %0 : vector<4xi32> // > ( 3, 20, 5, 40 )
  %1 = vector.expandload %m[%c2], %mask, %other : memref<5xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %1 : vector<4xi32> // > ( 3, 20, 4, 40 )
  %at = arith.constant dense<[2, 99, -2, 2]> : vector<4xi32>
  %2 = vector.gather %m[%c2][%at], %mask, %other
    : memref<5xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %2 : vector<4xi32> // > ( 5, 20, 1, 40 )
  vector.scatter %m[%c2][%at], %mask, %other : memref<5xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %m[%c2], %mask, %other : memref<5xi32>, vector<4xi1>, vector<4xi32>
  %3 = vector.load %m[%c0] : memref<5xi32>, vector<5xi32>
  vector.print %3 : vector<5xi32> // > ( 30, 2, 10, 30, 10 )
  vector.maskedstore %m[%c2], %mask, %0 : memref<5xi32>, vector<4xi1>, vector<4xi32>
  %4 = vector.load %m[%c0] : memref<5xi32>, vector<5xi32>
  vector.print %4 : vector<5xi32> // > ( 30, 2, 3, 30, 5 )
  return
}

// -----

// Changes of shape.
func.func @main() {
  %v = arith.constant dense<[[[1, 2, 3], [4, 5, 6]], [[7, 8, 9], [10, 11, 12]]]> : vector<2x2x3xi8>
  %0 = vector.transpose %v, [2, 0, 1] : vector<2x2x3xi8> to vector<3x2x2xi8>
  %1 = vector.shape_cast %0 : vector<3x2x2xi8> to vector<3x4xi8>
  vector.print %1 : vector<3x4xi8> // > ( ( 1, 4, 7, 10 ), ( 2, 5, 8, 11 ), ( 3, 6, 9, 12 ) )
  %2 = vector.extract_strided_slice %1 {offsets = [1, 2], sizes = [2, 1], strides = [1, 1]} : vector<3x4xi8> to vector<2x1xi8>
  %3 = vector.broadcast %2 : vector<2x1xi8> to vector<2x2xi8>
  %4 = vector.insert_strided_slice %3, %v {offsets = [1, 0, 1], strides = [1, 1]} : vector<2x2xi8> into vector<2x2x3xi8>
  vector.print %4 : vector<2x2x3xi8> // > ( ( ( 1, 2, 3 ), ( 4, 5, 6 ) ), ( ( 7, 8, 8 ), ( 10, 9, 9 ) ) )
  %5 = vector.bitcast %3 : vector<2x2xi8> to vector<2x1xi16>
  vector.print %5 : vector<2x1xi16> // > ( ( 2056 ), ( 2313 ) )
  %bytes = arith.constant dense<[33, 67, 101]> : vector<3xi8>
  %6 = vector.bitcast %bytes : vector<3xi8> to vector<6xi4>
  vector.print %6 : vector<6xi4> // > ( 1, 2, 3, 4, 5, 6 )
  %7 = vector.constant_mask [1, 2] : vector<2x3xi1>
  vector.print %7 : vector<2x3xi1> // > ( ( 1, 1, 0 ), ( 0, 0, 0 ) )
  %less = arith.constant -3 : index
  %8 = vector.create_mask %less : vector<i1>
  vector.print %8 : vector<i1> // > ( 0 )
  return
}

// -----

// Memory that is seen as vectors, and as their rows.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %v = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %row = arith.constant dense<[5, 6]> : vector<2xi32>
  %whole = memref.alloca() : memref<vector<2x2xi32>>
  %rows = vector.type_cast %whole : memref<vector<2x2xi32>> to memref<2xvector<2xi32>>
  memref.store %v, %whole[] : memref<vector<2x2xi32>>
  vector.store %row, %rows[%c0] : memref<2xvector<2xi32>>, vector<2xi32>
  %0 = memref.load %whole[] : memref<vector<2x2xi32>>
  vector.print %0 : vector<2x2xi32> // > ( ( 5, 6 ), ( 3, 4 ) )
  %scalars = memref.alloca() {alignment = 16} : memref<2x2xi32>
  %one = vector.type_cast %scalars : memref<2x2xi32> to memref<vector<2x2xi32>>
  memref.store %0, %one[] : memref<vector<2x2xi32>>
  %1 = memref.load %scalars[%c1, %c0] : memref<2x2xi32>
  vector.print %1 : i32 // > 3
  return
}

// -----

// Contractions and reductions, on numbers that no order rounds.
#matmul = {
  indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (j, i)>],
  iterator_types = ["parallel", "parallel", "reduction"]
}
#dot = {
  indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
  iterator_types = ["reduction"]
}
func.func @main() {
  %a = arith.constant dense<[[1.0, -2.0], [0.5, 4.0]]> : vector<2x2xf32>
  %0 = vector.contract #matmul %a, %a, %a : vector<2x2xf32>, vector<2x2xf32> into vector<2x2xf32>
  vector.print %0 : vector<2x2xf32> // > ( ( 1, 0.5 ), ( -9.5, 19 ) )
  %v = arith.constant dense<[3, -2, 7]> : vector<3xi32>
  %ten = arith.constant 10 : i32
  %mask = arith.constant dense<[true, true, false]> : vector<3xi1>
  %1 = vector.mask %mask { vector.contract #dot %v, %v, %ten : vector<3xi32>, vector<3xi32> into i32 } : vector<3xi1> -> i32
  vector.print %1 : i32 // > 23
  %2 = vector.mask %mask { vector.reduction <maxsi>, %v : vector<3xi32> into i32 } : vector<3xi1> -> i32
  vector.print %2 : i32 // > 3
  %row = arith.constant dense<[0.25, -3.0]> : vector<2xf32>
  %3 = vector.outerproduct %row, %row, %a : vector<2xf32>, vector<2xf32>
  vector.print %3 : vector<2x2xf32> // > ( ( 1.0625, -2.75 ), ( -0.25, 13 ) )
  %4 = vector.multi_reduction <mul>, %a, %row [0] : vector<2x2xf32> to vector<2xf32>
  vector.print %4 : vector<2xf32> // > ( 0.125, 24 )
  %start = vector.broadcast %ten : i32 to vector<i32>
  %5:2 = vector.scan <add>, %v, %start {inclusive = false, reduction_dim = 0} : vector<3xi32>, vector<i32>
  vector.print %5#0 : vector<3xi32> // > ( 10, 13, 11 )
  vector.print %5#1 : vector<i32> // > ( 11 )
  %6:2 = vector.scan <minsi>, %v, %start {inclusive = true, reduction_dim = 0} : vector<3xi32>, vector<i32>
  vector.print %6#0 : vector<3xi32> // > ( 3, -2, -2 )
  return
}

// -----

// Transfers and gathers on tensors leave their operand as it is.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant 0 : i32
  %old = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %v = arith.constant dense<[7, 8, 9]> : vector<3xi32>
  %new = vector.transfer_write %v, %old[%c1] : vector<3xi32>, tensor<3xi32>
  %0 = vector.transfer_read %new[%c0], %pad : tensor<3xi32>, vector<4xi32>
  vector.print %0 : vector<4xi32> // > ( 1, 7, 8, 0 )
  %at = arith.constant dense<[2, 0, 1]> : vector<3xindex>
  %mask = vector.constant_mask [2] : vector<3xi1>
  %1 = vector.gather %old[%c0][%at], %mask, %v
    : tensor<3xi32>, vector<3xindex>, vector<3xi1>, vector<3xi32> into vector<3xi32>
  vector.print %1 : vector<3xi32> // > ( 3, 1, 9 )
  return
}

// -----

// Affine vectors and indices.
memref.global "private" @data : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
func.func @main() {
  %m = memref.get_global @data : memref<2x3xi32>
  affine.prefetch %m[1, 0], read, locality<3>, data : memref<2x3xi32>
  %0 = affine.vector_load %m[1, 1] : memref<2x3xi32>, vector<2xi32>
  affine.vector_store %0, %m[0, 0] : memref<2x3xi32>, vector<2xi32>
  %sum = affine.parallel (%i, %j) = (0, 0) to (2, 3) reduce ("addi") -> i32 {
    %element = affine.load %m[%i, %j] : memref<2x3xi32>
    affine.yield %element : i32
  }
  vector.print %sum : i32 // > 29
  %linear = arith.constant -7 : index
  %1:3 = affine.delinearize_index %linear into (2, 3) : index, index, index
  %outer = arith.index_cast %1#0 : index to i32
  vector.print %outer : i32 // > -2
  vector.print %1#2 : index // > 2
  %2 = affine.linearize_index disjoint [%1#1, %1#2] by (2, 5) : index
  vector.print %2 : index // > 7
  return
}

// -----

// Functions of `math`, seen more coarsely than they may err.
func.func @main() {
  %x = arith.constant dense<[0.5, 1.25, 2.0]> : vector<3xf32>
  %scale = arith.constant dense<10.0> : vector<3xf32>
  %0 = math.exp %x : vector<3xf32>
  %1 = math.sin %0 : vector<3xf32>
  %2 = math.powf %x, %1 : vector<3xf32>
  %3 = arith.mulf %2, %scale : vector<3xf32>
  %4 = math.round %3 : vector<3xf32>
  vector.print %4 : vector<3xf32> // > ( 5, 9, 19 )
  %base = arith.constant -3 : i32
  %power = arith.constant 5 : i32
  %5 = math.ipowi %base, %power : i32
  vector.print %5 : i32 // > -243
  return
}

// -----

// Small floats.
func.func @main() {
  %x = arith.constant dense<[0.3, -5.0, 1.0e-9]> : vector<3xf32>
  %0 = arith.truncf %x : vector<3xf32> to vector<3xf4E2M1FN>
  vector.print %0 : vector<3xf4E2M1FN> // > ( 0.5, -4, 0 )
  %1 = arith.truncf %x : vector<3xf32> to vector<3xf8E4M3FNUZ>
  %2 = arith.mulf %1, %1 : vector<3xf8E4M3FNUZ>
  vector.print %2 : vector<3xf8E4M3FNUZ> // > ( 0.09375, 24, 0 )
  %bits = arith.constant dense<[124, 127, 131]> : vector<3xi8>
  %3 = vector.bitcast %bits : vector<3xi8> to vector<3xf8E5M2>
  vector.print %3 : vector<3xf8E5M2> // > ( inf, nan, -4.57764e-05 )
  %4 = vector.bitcast %bits : vector<3xi8> to vector<3xf8E8M0FNU>
  vector.print %4 : vector<3xf8E8M0FNU> // > ( 0.125, 1, 16 )
  return
}

// -----

// The runner's functions with a C interface.
func.func private @fillResource2DFloat(memref<?x?xf32>, f32) attributes {llvm.emit_c_interface}
func.func private @printMemref2dF32(memref<?x?xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefShapeF32(memref<*xf32>) attributes {llvm.emit_c_interface}
func.func private @printMemrefBF16(memref<*xbf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefI8(memref<*xi8>) attributes {llvm.emit_c_interface}
func.func private @rtclock() -> f64
func.func private @printFlops(f64)
memref.global "private" @halves : memref<2xbf16> = dense<[1.5, -0.25]>
memref.global "private" @letters : memref<2xi8> = dense<[111, 107]>
func.func @main() {
  %c2 = arith.constant 2 : index
  %half = arith.constant 0.5 : f32
  %m = memref.alloca(%c2, %c2) : memref<?x?xf32>
  call @fillResource2DFloat(%m, %half) : (memref<?x?xf32>, f32) -> ()
  call @printMemref2dF32(%m) : (memref<?x?xf32>) -> ()
  // > Memref base@ = 0x0 rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data =
  // > [[0.5,   0.5],
  // >  [0.5,   0.5]]
  %0 = memref.cast %m : memref<?x?xf32> to memref<*xf32>
  call @printMemrefShapeF32(%0) : (memref<*xf32>) -> ()
  // > Unranked Memref base@ = 0x0 rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1]
  %halves = memref.get_global @halves : memref<2xbf16>
  %1 = memref.cast %halves : memref<2xbf16> to memref<*xbf16>
  call @printMemrefBF16(%1) : (memref<*xbf16>) -> ()
  // > Unranked Memref base@ = 0x0 rank = 1 offset = 0 sizes = [2] strides = [1] data =
  // > [1.5,  -0.25]
  %letters = memref.get_global @letters : memref<2xi8>
  %2 = memref.cast %letters : memref<2xi8> to memref<*xi8>
  call @printMemrefI8(%2) : (memref<*xi8>) -> ()
  // > Unranked Memref base@ = 0x0 rank = 1 offset = 0 sizes = [2] strides = [1] data =
  // > [o,  k]
  %now = call @rtclock() : () -> f64
  call @printFlops(%now) : (f64) -> ()
  return
}

// -----

// A cast has the address of its source.
func.func @main() {
  %m = memref.alloc() : memref<vector<2x4xi32>>
  %c = vector.type_cast %m : memref<vector<2x4xi32>> to memref<2xvector<4xi32>>
  %p = memref.extract_aligned_pointer_as_index %m : memref<vector<2x4xi32>> -> index
  %q = memref.extract_aligned_pointer_as_index %c : memref<2xvector<4xi32>> -> index
  %e = arith.cmpi eq, %p, %q : index
  vector.print %e : i1 // > 1
  return
}
