// None of these has one result. Each would give a false alarm for some correct pass if the interpreter gave it one.

// A `restrict` destination is also read as a tensor.
func.func @main() {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0 : i32
  %v = arith.constant dense<[[1, 2], [3, 4]]> : vector<2x2xi32>
  %m = memref.alloc() : memref<2x2xi32>
  vector.transfer_write %v, %m[%c0, %c0] : vector<2x2xi32>, memref<2x2xi32>
  %t = bufferization.to_tensor %m restrict : memref<2x2xi32> to tensor<2x2xi32>
  %e = tensor.empty() : tensor<2x2xi32>
  %r = linalg.transpose ins(%t : tensor<2x2xi32>) outs(%e : tensor<2x2xi32>) permutation = [1, 0]
  bufferization.materialize_in_destination %r in restrict writable %m : (tensor<2x2xi32>, memref<2x2xi32>) -> ()
  %w = vector.transfer_read %m[%c0, %c0], %z : memref<2x2xi32>, vector<2x2xi32>
  vector.print %w : vector<2x2xi32>
  return
}

// -----

// It is read while the tensor may be computed in it.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = memref.alloc() : memref<2xi32>
  memref.store %one, %m[%c0] : memref<2xi32>
  %e = tensor.empty() : tensor<2xi32>
  %r = linalg.fill ins(%two : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %x = memref.load %m[%c0] : memref<2xi32>
  vector.print %x : i32
  bufferization.materialize_in_destination %r in restrict writable %m : (tensor<2xi32>, memref<2xi32>) -> ()
  return
}

// -----

// The destination overlaps the source.
func.func @main() {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[1, 2, 3, 4]> : vector<4xi32>
  %m = memref.alloc() : memref<4xi32>
  vector.store %v, %m[%c0] : memref<4xi32>, vector<4xi32>
  %t = bufferization.to_tensor %m restrict : memref<4xi32> to tensor<4xi32>
  %s = tensor.extract_slice %t[0] [2] [2] : tensor<4xi32> to tensor<2xi32>
  %d = memref.subview %m[2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: 2>>
  bufferization.materialize_in_destination %s in writable %d : (tensor<2xi32>, memref<2xi32, strided<[1], offset: 2>>) -> ()
  %w = vector.load %m[%c0] : memref<4xi32>, vector<4xi32>
  vector.print %w : vector<4xi32>
  return
}

// -----

// A later update may be done in the buffer.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %e = tensor.empty() : tensor<2xi32>
  %t = linalg.fill ins(%one : i32) outs(%e : tensor<2xi32>) -> tensor<2xi32>
  %m = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32>
  %u = tensor.insert %two into %t[%c0] : tensor<2xi32>
  %x = memref.load %m[%c0] : memref<2xi32>
  vector.print %x : i32
  %v = vector.transfer_read %u[%c0], %one : tensor<2xi32>, vector<2xi32>
  vector.print %v : vector<2xi32>
  return
}

// -----

// The buffer may be a subview.
func.func @main() {
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %s = tensor.extract_slice %t[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %m = bufferization.to_buffer %s read_only : tensor<2xi32> to memref<2xi32, strided<[?], offset: ?>>
  %b, %o, %n, %st = memref.extract_strided_metadata %m : memref<2xi32, strided<[?], offset: ?>> -> memref<i32>, index, index, index
  vector.print %o : index
  return
}

// -----

// Likewise.
func.func @main() {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %s = tensor.extract_slice %t[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %m = bufferization.to_buffer %s read_only : tensor<2xi32> to memref<2xi32, strided<[?], offset: ?>>
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [1] : memref<2xi32, strided<[?], offset: ?>> to memref<2xi32>
  %x = memref.load %r[%c0] : memref<2xi32>
  vector.print %x : i32
  return
}

// -----

// One sum takes the running total of another.
#in = affine_map<(i, j) -> (i, j)>
#out = affine_map<(i, j) -> ()>
module attributes {transform.with_named_sequence} {
func.func @main() {
  %t = arith.constant dense<[[1, 2], [30, 400]]> : tensor<2x2xi32>
  %z = arith.constant dense<0> : tensor<i32>
  %r:2 = linalg.generic {indexing_maps = [#in, #out, #out], iterator_types = ["reduction", "reduction"]}
      ins(%t : tensor<2x2xi32>) outs(%z, %z : tensor<i32>, tensor<i32>) {
  ^bb0(%x: i32, %a: i32, %b: i32):
    %s = arith.addi %a, %x : i32
    %p = arith.addi %b, %s : i32
    linalg.yield %s, %p : i32, i32
  } -> (tensor<i32>, tensor<i32>)
  %x = tensor.extract %r#1[] : tensor<i32>
  vector.print %x : i32
  return
}
  transform.named_sequence @__transform_main(%m: !transform.any_op {transform.readonly}) {
    %a = transform.structured.match ops{["linalg.generic"]} in %m : (!transform.any_op) -> !transform.any_op
    %t = transform.structured.interchange %a iterator_interchange = [1, 0] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}

// -----

// Two approximations may be equal.
func.func private @f(%x: f32) {
  %t = math.tan %x : f32
  %s = math.sin %x : f32
  %c = math.cos %x : f32
  %q = arith.divf %s, %c : f32
  %e = arith.cmpf oeq, %t, %q : f32
  vector.print %e : i1
  return
}
func.func @main() {
  %x = arith.constant 0.7 : f32
  call @f(%x) : (f32) -> ()
  return
}

// -----

// The lowering assumes indices of 32 bits.
func.func private @f(%n: index) {
  %m = vector.create_mask %n : vector<4xi1>
  vector.print %m : vector<4xi1>
  return
}
func.func @main() {
  %n = arith.constant 4294967296 : index
  call @f(%n) : (index) -> ()
  return
}

// -----

// A clone may be its source.
func.func @main() {
  %m = memref.alloc() : memref<2xi32>
  %c = bufferization.clone %m : memref<2xi32> to memref<2xi32>
  %p = memref.extract_aligned_pointer_as_index %m : memref<2xi32> -> index
  %q = memref.extract_aligned_pointer_as_index %c : memref<2xi32> -> index
  %e = arith.cmpi eq, %p, %q : index
  vector.print %e : i1
  memref.dealloc %c : memref<2xi32>
  return
}

// -----

// Two buffers of one tensor may be one.
func.func @main() {
  %t = arith.constant dense<1> : tensor<2xi32>
  %a = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32>
  %b = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32>
  %p = memref.extract_aligned_pointer_as_index %a : memref<2xi32> -> index
  %q = memref.extract_aligned_pointer_as_index %b : memref<2xi32> -> index
  %e = arith.cmpi eq, %p, %q : index
  vector.print %e : i1
  return
}

// -----

// A clone of a clone may be the first buffer.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %a = memref.alloc() : memref<2xi32>
  memref.store %one, %a[%c0] : memref<2xi32>
  %b = bufferization.clone %a : memref<2xi32> to memref<2xi32>
  %c = bufferization.clone %b : memref<2xi32> to memref<2xi32>
  memref.dealloc %b : memref<2xi32>
  memref.store %two, %a[%c0] : memref<2xi32>
  %x = memref.load %c[%c0] : memref<2xi32>
  vector.print %x : i32
  memref.dealloc %c : memref<2xi32>
  return
}

// -----

// The region may run for every element.
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
  %p = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    %j = arith.subi %c1, %i : index
    %x = tensor.extract %t[%j] : tensor<3xi32>
    tensor.yield %x : i32
  } : tensor<3xi32> to tensor<4xi32>
  %x = tensor.extract %p[%c0] : tensor<4xi32>
  vector.print %x : i32
  return
}

// -----

// The body reads its output under another name.
memref.global "private" @g : memref<2xi32> = dense<[1, 5]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %g = memref.get_global @g : memref<2xi32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%g : memref<2xi32>) {
  ^bb0(%o: i32):
    %m = memref.get_global @g : memref<2xi32>
    %x = memref.load %m[%c0] : memref<2xi32>
    %s = arith.addi %x, %o : i32
    linalg.yield %s : i32
  }
  %x = memref.load %g[%c1] : memref<2xi32>
  vector.print %x : i32
  return
}

// -----

// A task reads a tensor whose buffer is written.
func.func @main() {
  %c0 = arith.constant 0 : index
  %one = arith.constant 1 : i32
  %two = arith.constant 2 : i32
  %m = memref.alloc() : memref<1xi32>
  memref.store %one, %m[%c0] : memref<1xi32>
  %t = bufferization.to_tensor %m restrict : memref<1xi32> to tensor<1xi32>
  %k = async.execute {
    %x = tensor.extract %t[%c0] : tensor<1xi32>
    vector.print %x : i32
    async.yield
  }
  memref.store %two, %m[%c0] : memref<1xi32>
  async.await %k : !async.token
  return
}

// -----

// The documentation and the lowerings differ.
func.func @main() {
  %a = arith.constant dense<[[1, 2]]> : vector<1x2xi32>
  %b = arith.constant dense<[[3], [4]]> : vector<2x1xi32>
  %c = arith.constant dense<0> : vector<1x1xi32>
  %r = vector.contract {indexing_maps = [affine_map<(i,j,k)->(i,k)>, affine_map<(i,j,k)->(k,j)>, affine_map<(i,j,k)->(i,j)>],
    iterator_types = ["parallel", "parallel", "reduction"], kind = #vector.kind<maxsi>} %a, %b, %c : vector<1x2xi32>, vector<2x1xi32> into vector<1x1xi32>
  vector.print %r : vector<1x1xi32>
  return
}

// -----

// A whole tile is dropped.
func.func @main() {
  %c3 = arith.constant 3 : index
  %tiles = arith.constant dense<[[1, 2], [3, 4], [5, 6]]> : tensor<3x2xi32>
  %e = tensor.empty(%c3) : tensor<?xi32>
  %u = linalg.unpack %tiles inner_dims_pos = [0] inner_tiles = [2] into %e : tensor<3x2xi32> -> tensor<?xi32>
  return
}

// -----

// Passes move a padding past stores.
func.func @main() {
  %z = arith.constant 0 : i32
  %m = memref.alloc() : memref<i32>
  memref.store %z, %m[] : memref<i32>
  %t = arith.constant dense<1> : tensor<1xi32>
  %p = tensor.pad %t low[1] high[0] {
  ^bb0(%i: index):
    %x = memref.load %m[] : memref<i32>
    tensor.yield %x : i32
  } : tensor<1xi32> to tensor<2xi32>
  return
}

// -----

// The first tensor reaches the buffer too.
func.func @main() {
  %t = arith.constant dense<1> : tensor<2xi32>
  %m = bufferization.to_buffer %t read_only : tensor<2xi32> to memref<2xi32>
  %u = bufferization.to_tensor %m restrict : memref<2xi32> to tensor<2xi32>
  return
}

// -----

// Runtime verification asserts the stride of a dimension of size 1.
func.func @main() {
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<4xi32>
  %s = memref.subview %m[0] [1] [%c2] : memref<4xi32> to memref<1xi32, strided<[?]>>
  %c = memref.cast %s : memref<1xi32, strided<[?]>> to memref<1xi32, strided<[1]>>
  return
}
