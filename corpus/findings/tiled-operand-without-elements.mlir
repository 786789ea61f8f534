// check: --route=tensor-transform
// area: tensor
// cause: `tile_using_for` takes a slice of an operand with a static size of 0, which begins out of bounds.
#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
#map1 = affine_map<(d0, d1, d2) -> (d1, d0, d2, 1)>
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step1(%arg0: !transform.any_op) {
    %0 = transform.structured.match interface{LinalgOp} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops:2 = transform.structured.tile_using_for %0 tile_sizes [3, 3] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %0 = tensor.empty(%c2, %c0) : tensor<1x?x?xi32>
    %splat = tensor.splat %c0_i32[%c2] : tensor<2x1x0x?xi32>
    linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%0, %splat : tensor<1x?x?xi32>, tensor<2x1x0x?xi32>) {
    ^bb0(%in: i32, %in_0: i32):
      linalg.yield
    }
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
