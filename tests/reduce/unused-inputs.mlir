// keep: iterator_types = ["parallel", "parallel"]
// ops: 4
// gone: ins(
// gone: i8
func.func @f(%a: tensor<4x8xf32>, %b: tensor<8xf32>, %c: tensor<4x8xf32>, %d: tensor<4x8xi8>) -> tensor<4x8xf32> {
  %0:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<4x8xf32>, tensor<8xf32>) outs(%c, %d : tensor<4x8xf32>, tensor<4x8xi8>) {
  ^bb0(%x: f32, %y: f32, %z: f32, %w: i8):
    %sum = arith.addf %x, %y : f32
    linalg.yield %sum, %w : f32, i8
  } -> (tensor<4x8xf32>, tensor<4x8xi8>)
  return %0#0 : tensor<4x8xf32>
}
