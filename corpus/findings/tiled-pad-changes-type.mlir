// check: --route=tensor-transform
// area: tensor
// cause: Tiling a `tensor.pad` makes its destination from folded sizes, so the loop that replaces it has a static size where the pad's type has a dynamic one.
// taken-for: tiled-operand-without-elements
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step2(%arg0: !transform.any_op) {
    %0 = transform.structured.match ops{["tensor.pad"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %tiled_linalg_op, %loops = transform.structured.tile_using_for %0 tile_sizes [0, 3] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield 
  }
  func.func @main() {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0.000000e+00> : tensor<4x1x1xf32>
    %c4 = arith.constant 4 : index
    %cast = tensor.cast %cst : tensor<4x1x1xf32> to tensor<?x1x1xf32>
    %0 = bufferization.alloc_tensor(%c4) : tensor<1x?x1xf32>
    %cst_0 = arith.constant 0.000000e+00 : f32
    %padded = tensor.pad %cast low[0, 0, 0] high[0, 1, 0] {
    ^bb0(%arg0: index, %arg1: index, %arg2: index):
      tensor.yield %cst_0 : f32
    } : tensor<?x1x1xf32> to tensor<?x2x1xf32>
    %padded_1 = tensor.pad %0 low[0, 0, 0] high[1, %c0, 0] {
    ^bb0(%arg0: index, %arg1: index, %arg2: index):
      tensor.yield %cst_0 : f32
    } : tensor<1x?x1xf32> to tensor<2x?x1xf32>
    %transposed = linalg.transpose ins(%padded : tensor<?x2x1xf32>) outs(%padded_1 : tensor<2x?x1xf32>) permutation = [1, 0, 2] 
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
