// check: --route=tensor-transform
// The script pads a divisor with zero.
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @step1(%arg0: !transform.any_op {transform.readonly}) {
    %0 = transform.structured.match ops{["linalg.map"]} in %arg0 : (!transform.any_op) -> !transform.any_op
    %padded, %pad, %copy = transform.structured.pad %0 pad_to_multiple_of [2] {copy_back_op = "none", padding_dimensions = [0]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield 
  }
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c3 = arith.constant 3 : index
    %c7_i32 = arith.constant 7 : i32
    %true = arith.constant true
    %cst = arith.constant dense<[8, 9, 10]> : tensor<3xi32>
    %cst_0 = arith.constant dense<[1, 2, 3]> : tensor<3xi32>
    %0 = tensor.empty() : tensor<3xi32>
    %mapped = linalg.map { arith.divsi } ins(%cst, %cst_0 : tensor<3xi32>, tensor<3xi32>) outs(%0 : tensor<3xi32>)
    %extracted = tensor.extract %mapped[%c2] : tensor<3xi32>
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
