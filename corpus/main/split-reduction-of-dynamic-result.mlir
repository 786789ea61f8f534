// check: --route=tensor-transform
// area: tensor
// cause: `split_reduction` makes its `tensor.empty` without dynamic sizes, and asserts if the result has one.
#map = affine_map<(d0, d1, d2, d3) -> (d0, d1, d3)>
#map1 = affine_map<(d0, d1, d2, d3) -> (d0, d1, d2)>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step2(%arg0: !transform.any_op) {
    %0 = transform.structured.match in %arg0 : (!transform.any_op) -> !transform.any_op
    %init_or_alloc_op, %fill_op, %split_linalg_op, %combining_linalg_op = transform.structured.split_reduction %0 {split_factor = 2 : i64} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
  func.func @main() {
    %cst = arith.constant 0.000000e+00 : f32
    %c0 = arith.constant 0 : index
    %splat = tensor.splat %cst[%c0] : tensor<?x1x2xf32>
    %0 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel", "reduction"]} ins(%splat : tensor<?x1x2xf32>) outs(%splat : tensor<?x1x2xf32>) {
    ^bb0(%in: f32, %out: f32):
      %1 = arith.addf %out, %cst : f32
      linalg.yield %1 : f32
    } -> tensor<?x1x2xf32>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{entry-point=step2})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
