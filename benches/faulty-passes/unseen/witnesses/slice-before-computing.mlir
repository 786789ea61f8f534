func.func @main() {
  %c0 = arith.constant 0 : index
  %empty = tensor.empty() : tensor<4xi32>
  %counts = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%empty : tensor<4xi32>) {
  ^bb0(%out: i32):
    %i = linalg.index 0 : index
    %count = arith.index_cast %i : index to i32
    linalg.yield %count : i32
  } -> tensor<4xi32>
  %tail = tensor.extract_slice %counts[2] [2] [1] : tensor<4xi32> to tensor<2xi32>
  %x = tensor.extract %tail[%c0] : tensor<2xi32>
  vector.print %x : i32
  return
}
