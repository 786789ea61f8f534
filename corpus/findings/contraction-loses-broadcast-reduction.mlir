// check: --route=tensor-transform
// area: tensor
// cause: A broadcast is folded into a `vector.contract` if one reduction remains on both sides, though another is then on one side only, which does not verify.
#map = affine_map<(d0, d1) -> (d1, d0)>
#map1 = affine_map<(d0, d1) -> (d0)>
#map2 = affine_map<(d0, d1) -> ()>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step1(%arg0: !transform.any_op) {
    %0 = transform.structured.vectorize_children_and_apply_patterns %arg0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<1x1xi32>
    %cst_0 = arith.constant dense<0> : tensor<i32>
    %cst_1 = arith.constant dense<0> : tensor<1xi32>
    %0 = linalg.generic {indexing_maps = [#map, #map1, #map2], iterator_types = ["reduction", "reduction"]} ins(%cst, %cst_1 : tensor<1x1xi32>, tensor<1xi32>) outs(%cst_0 : tensor<i32>) {
    ^bb0(%in: i32, %in_2: i32, %out: i32):
      %1 = arith.muli %in_2, %in : i32
      %2 = arith.addi %out, %1 : i32
      linalg.yield %2 : i32
    } -> tensor<i32>
    %extracted = tensor.extract %0[] : tensor<i32>
    vector.print %extracted : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{entry-point=step1})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
