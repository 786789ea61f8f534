// check: --route=tensor
// area: tensor
// cause: A `transfer_write` to a tensor always counts as speculatable, so one that is marked in bounds, but is not, is hoisted out of a loop that never runs.
module {
  func.func @main() {
    %cst = arith.constant dense<0> : vector<1x1xi8>
    %cst_0 = arith.constant dense<0> : tensor<1x1xi8>
    %c1 = arith.constant 1 : index
    %c-9223372036854775808 = arith.constant -9223372036854775808 : index
    %c0 = arith.constant 0 : index
    scf.for %arg0 = %c1 to %c1 step %c1 {
      %0 = vector.transfer_write %cst, %cst_0[%c0, %c-9223372036854775808] {in_bounds = [false, true]} : vector<1x1xi8>, tensor<1x1xi8>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(loop-invariant-code-motion,convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries=true allow-return-allocs-from-loops=true},convert-bufferization-to-memref,convert-linalg-to-loops,convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
