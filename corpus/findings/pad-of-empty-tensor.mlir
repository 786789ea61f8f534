// check: --route=tensor-transform --device=sim
// area: tensor
// cause: An operand without elements, of a `tensor.concat` or a `tensor.pad`, gets a subview that begins out of bounds.
module {
  func.func @main() {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<0> : tensor<0xi32>
    %cst_0 = arith.constant dense<0> : tensor<4xi32>
    %concat = tensor.concat dim(0) %cst_0, %cst_0, %cst : (tensor<4xi32>, tensor<4xi32>, tensor<0xi32>) -> tensor<8xi32>
    %extracted = tensor.extract %concat[%c0] : tensor<8xi32>
    vector.print %extracted : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(one-shot-bufferize{bufferize-function-boundaries=true allow-return-allocs-from-loops=true})",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
