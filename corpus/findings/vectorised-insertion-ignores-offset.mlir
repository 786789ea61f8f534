// check: --route=tensor-transform
// area: tensor
// cause: An `insert_slice` of a dynamic size is vectorised with its destination's size, and the write is marked in bounds without regard to its offset.
// reported: https://github.com/llvm/llvm-project/issues/142107
module attributes {transform.with_named_sequence} {
  transform.named_sequence @step1(%arg0: !transform.any_op) {
    %0 = transform.structured.match interface{LinalgOp} in %arg0 : (!transform.any_op) -> !transform.any_op
    transform.sequence %0 : !transform.any_op failures(suppress) {
    ^bb0(%arg1: !transform.any_op):
      %1 = transform.structured.split %arg1 after 3  {dimension = 0 : i64} : !transform.any_op
    }
    transform.yield 
  }
  transform.named_sequence @step2(%arg0: !transform.any_op) {
    %0 = transform.structured.vectorize_children_and_apply_patterns %arg0 : (!transform.any_op) -> !transform.any_op
    transform.yield 
  }
  func.func @main() {
    %c0 = arith.constant 0 : index
    %c0_i32 = arith.constant 0 : i32
    %c0_i16 = arith.constant 0 : i16
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %0 = tensor.empty(%c2, %c4) : tensor<?x4x2x?xi32>
    %1 = linalg.fill ins(%c0_i32 : i32) outs(%0 : tensor<?x4x2x?xi32>) -> tensor<?x4x2x?xi32>
    %cst = arith.constant dense<0> : tensor<2x4x4x4xi32>
    %2 = tensor.empty(%c2, %c2, %c4) : tensor<2x?x?x?xi16>
    %3 = linalg.fill ins(%c0_i16 : i16) outs(%2 : tensor<2x?x?x?xi16>) -> tensor<2x?x?x?xi16>
    %4 = linalg.mmt4d ins(%1, %cst : tensor<?x4x2x?xi32>, tensor<2x4x4x4xi32>) outs(%3 : tensor<2x?x?x?xi16>) -> tensor<2x?x?x?xi16>
    %extracted = tensor.extract %4[%c0, %c0, %c0, %c0] : tensor<2x?x?x?xi16>
    vector.print %extracted : i16
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(transform-interpreter{entry-point=step1},transform-interpreter{entry-point=step2},symbol-privatize{exclude=main},symbol-dce,func.func(lower-vector-multi-reduction),func.func(lower-vector-mask),convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries=true allow-return-allocs-from-loops=true},convert-bufferization-to-memref,convert-linalg-to-affine-loops,convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
