// check: --route=tensor-async
// area: tensor
// cause: A generic op that yields -0 into an empty dense tensor is replaced by a constant of +0.
#map = affine_map<() -> ()>
module {
  func.func @main() {
    %cst = arith.constant -0.000000e+00 : f32
    %0 = tensor.empty() : tensor<f32>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = []} outs(%0 : tensor<f32>) {
    ^bb0(%out: f32):
      linalg.yield %cst : f32
    } -> tensor<f32>
    %extracted = tensor.extract %1[] : tensor<f32>
    vector.print %extracted : f32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(pre-sparsification-rewrite)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
