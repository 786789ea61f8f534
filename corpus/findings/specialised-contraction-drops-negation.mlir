// check: --route=tensor
// area: tensor
// cause: The match for a contraction looks through any unary op in the body, so a generic op that negates a factor becomes a plain `linalg.matmul`.
// taken-for: specialised-factors-swapped
// reported: https://github.com/llvm/llvm-project/issues/197178
#map = affine_map<(d0, d1, d2) -> (d2, d0)>
#map1 = affine_map<(d0, d1, d2) -> (d2, d1)>
#map2 = affine_map<(d0, d1, d2) -> (d0, d1)>
module {
  func.func @main() {
    %cst = arith.constant dense<0.000000e+00> : tensor<3x3xf32>
    %c0 = arith.constant 0 : index
    %cst_0 = arith.constant dense<[[0.000000e+00, 4.000000e+00, 0.000000e+00], [-2.000000e+00, 1.000000e+00, 1.000000e+00], [-4.000000e+00, -4.000000e+00, 1.000000e+00]]> : tensor<3x3xf32>
    %cst_1 = arith.constant dense<1.401300e-45> : tensor<3x3xf32>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["parallel", "parallel", "reduction"]} ins(%cst_0, %cst_1 : tensor<3x3xf32>, tensor<3x3xf32>) outs(%cst : tensor<3x3xf32>) {
    ^bb0(%in: f32, %in_2: f32, %out: f32):
      %1 = arith.negf %in : f32
      %2 = arith.mulf %1, %in_2 : f32
      %3 = arith.addf %out, %2 : f32
      linalg.yield %3 : f32
    } -> tensor<3x3xf32>
    %extracted = tensor.extract %0[%c0, %c0] : tensor<3x3xf32>
    vector.print %extracted : f32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(linalg-specialize-generic-ops)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
