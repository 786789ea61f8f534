// Each part is interpreted, then bufferized and compiled. `// >` lines give what it prints.

// An update leaves the original as it was, in a loop too.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %seven = arith.constant 7 : i32
  %start = tensor.splat %seven[%c3] : tensor<?xi32>
  %end = scf.for %i = %c0 to %c3 step %c1 iter_args(%t = %start) -> tensor<?xi32> {
    %n = arith.index_cast %i : index to i32
    %u = tensor.insert %n into %t[%i] : tensor<?xi32>
    scf.yield %u : tensor<?xi32>
  }
  %sum = arith.addi %start, %end : tensor<?xi32>
  %x = tensor.extract %sum[%c1] : tensor<?xi32>
  vector.print %x : i32 // > 8
  %size = tensor.dim %sum, %c0 : tensor<?xi32>
  vector.print %size : index // > 3
  return
}

// -----

// Slices, padding and shapes.
func.func @main() {
  %all = arith.constant dense<[[1, 2, 3, 4], [5, 6, 7, 8]]> : tensor<2x4xi32>
  %row = tensor.extract_slice %all[1, 1] [1, 2] [1, 2] : tensor<2x4xi32> to tensor<2xi32>
  %put = tensor.insert_slice %row into %all[0, 0] [2, 1] [1, 1] : tensor<2xi32> into tensor<2x4xi32>
  %flat = tensor.collapse_shape %put [[0, 1]] : tensor<2x4xi32> into tensor<8xi32>
  %joined = tensor.concat dim(0) %flat, %row : (tensor<8xi32>, tensor<2xi32>) -> tensor<10xi32>
  %padded = tensor.pad %joined low[1] high[1] {
  ^bb0(%i: index):
    %n = arith.index_cast %i : index to i32
    tensor.yield %n : i32
  } : tensor<10xi32> to tensor<12xi32>
  %grid = tensor.expand_shape %padded [[0, 1]] output_shape [2, 6] : tensor<12xi32> into tensor<2x6xi32>
  %any = tensor.cast %grid : tensor<2x6xi32> to tensor<*xi32>
  call @printMemrefI32(%any) : (tensor<*xi32>) -> ()
  // > Unranked Memref base@ = 0x0 rank = 2 offset = ? sizes = [2, 6] strides = ? data =
  // > [[0,   6,   2,   3,   4,   8],
  // >  [6,   7,   8,   6,   8,   11]]
  return
}
func.func private @printMemrefI32(tensor<*xi32>)

// -----

// A resource, and float reductions that are exact in any order.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %a = arith.constant dense_resource<weights> : tensor<2x2xf32>
  %b = arith.constant dense<[[0.25, -3.0], [8.0, 1.5]]> : tensor<2x2xf32>
  %empty = tensor.empty() : tensor<2x2xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<2x2xf32>) -> tensor<2x2xf32>
  %c = linalg.matmul ins(%a, %b : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %x = tensor.extract %c[%c1, %c0] : tensor<2x2xf32>
  vector.print %x : f32 // > 32.125
  %ones = arith.constant dense<1.0> : tensor<2xf32>
  %sums = linalg.reduce { arith.addf } ins(%c : tensor<2x2xf32>) outs(%ones : tensor<2xf32>) dimensions = [0]
  %y = tensor.extract %sums[%c1] : tensor<2xf32>
  vector.print %y : f32 // > -0.5
  %products = linalg.reduce { arith.mulf } ins(%b : tensor<2x2xf32>) outs(%ones : tensor<2xf32>) dimensions = [1]
  %z = tensor.extract %products[%c0] : tensor<2xf32>
  vector.print %z : f32 // > -0.75
  return
}
{-# dialect_resources: { builtin: { weights: "0x040000000000803F000000C00000003F00008040" } } #-}

// -----

// The position of a maximum, whose combiner is none that is known.
func.func @main() {
  %values = arith.constant dense<[3.5, 9.25, -1.0, 4.0]> : tensor<4xf32>
  %least = arith.constant dense<-100.0> : tensor<f32>
  %none = arith.constant dense<0> : tensor<index>
  %best:2 = linalg.generic {
    indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>, affine_map<(i) -> ()>],
    iterator_types = ["reduction"]
  } ins(%values : tensor<4xf32>) outs(%least, %none : tensor<f32>, tensor<index>) {
  ^bb0(%x: f32, %max: f32, %at: index):
    %i = linalg.index 0 : index
    %wins = arith.cmpf ogt, %x, %max : f32
    %new_max = arith.select %wins, %x, %max : f32
    %new_at = arith.select %wins, %i, %at : index
    linalg.yield %new_max, %new_at : f32, index
  } -> (tensor<f32>, tensor<index>)
  %at = tensor.extract %best#1[] : tensor<index>
  vector.print %at : index // > 1
  return
}

// -----

// A window with a stride and a dilation, on inputs that are widened.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %image = arith.constant dense<[[[1], [2], [-3], [4], [5], [-6]]]> : tensor<1x6x1xi8>
  %filter = arith.constant dense<[[[100]], [[1]]]> : tensor<2x1x1xi8>
  %zeros = arith.constant dense<0> : tensor<1x2x1xi32>
  %result = linalg.conv_1d_nwc_wcf {strides = dense<2> : tensor<1xi64>, dilations = dense<3> : tensor<1xi64>}
    ins(%image, %filter : tensor<1x6x1xi8>, tensor<2x1x1xi8>) outs(%zeros : tensor<1x2x1xi32>) -> tensor<1x2x1xi32>
  %x = tensor.extract %result[%c0, %c1, %c0] : tensor<1x2x1xi32>
  vector.print %x : i32 // > -306
  return
}

// -----

// Iterations share a tensor, and each updates its own row.
func.func @main() {
  %c1 = arith.constant 1 : index
  %start = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %end = scf.forall (%i) in (2) shared_outs(%shared = %start) -> tensor<2x2xi32> {
    %row = tensor.extract_slice %shared[%i, 0] [1, 2] [1, 1] : tensor<2x2xi32> to tensor<2xi32>
    %squares = linalg.mul ins(%row, %row : tensor<2xi32>, tensor<2xi32>) outs(%row : tensor<2xi32>) -> tensor<2xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %squares into %shared[%i, 0] [1, 2] [1, 1] : tensor<2xi32> into tensor<2x2xi32>
    }
  }
  %x = tensor.extract %end[%c1, %c1] : tensor<2x2xi32>
  vector.print %x : i32 // > 16
  return
}

// -----

// Buffers, in place and with a map that is not linear.
memref.global "private" @numbers : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func @main() {
  %c2 = arith.constant 2 : index
  %numbers = memref.get_global @numbers : memref<4xi32>
  linalg.add ins(%numbers, %numbers : memref<4xi32>, memref<4xi32>) outs(%numbers : memref<4xi32>)
  %rotated = memref.alloc() : memref<4xi32>
  linalg.generic {
    indexing_maps = [affine_map<(i) -> ((i + 3) mod 4)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]
  } ins(%numbers : memref<4xi32>) outs(%rotated : memref<4xi32>) {
  ^bb0(%x: i32, %unused: i32):
    linalg.yield %x : i32
  }
  %tensor = bufferization.to_tensor %rotated restrict : memref<4xi32> to tensor<4xi32>
  %x = tensor.extract %tensor[%c2] : tensor<4xi32>
  vector.print %x : i32 // > 4
  return
}

// -----

// No pass bufferizes these ops.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %nine = arith.constant 9 : i32
  %plain = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %empty = tensor.empty() : tensor<2x2x2xi32>
  %packed = linalg.pack %plain padding_value(%nine : i32) outer_dims_perm = [1, 0] inner_dims_pos = [1]
    inner_tiles = [2] into %empty : tensor<2x3xi32> -> tensor<2x2x2xi32>
  %0 = tensor.extract %packed[%c1, %c0, %c0] : tensor<2x2x2xi32>
  vector.print %0 : i32 // > 3
  %1 = tensor.extract %packed[%c1, %c0, %c1] : tensor<2x2x2xi32>
  vector.print %1 : i32 // > 9
  %room = tensor.empty() : tensor<2x3xi32>
  %again = linalg.unpack %packed outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
    into %room : tensor<2x2x2xi32> -> tensor<2x3xi32>
  %from = arith.constant dense<[[2], [0]]> : tensor<2x1xindex>
  %columns = tensor.gather %again[%from] gather_dims([1]) : (tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x2xi32>
  %to = arith.constant dense<[[1], [2]]> : tensor<2x1xindex>
  %moved = tensor.scatter %columns into %plain[%to] scatter_dims([1]) unique
    : (tensor<2x2xi32>, tensor<2x3xi32>, tensor<2x1xindex>) -> tensor<2x3xi32>
  %2 = tensor.extract %moved[%c1, %c1] : tensor<2x3xi32>
  vector.print %2 : i32 // > 6
  %scores = arith.constant dense<[2.5, 0xFF800000, 2.5]> : tensor<3xf32>
  %shares = linalg.softmax dimension(0) ins(%scores : tensor<3xf32>) outs(%scores : tensor<3xf32>) -> tensor<3xf32>
  %3 = tensor.extract %shares[%c0] : tensor<3xf32>
  vector.print %3 : f32 // > 0.5
  return
}
