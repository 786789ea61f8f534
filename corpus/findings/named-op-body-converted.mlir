// check: --route=acc-host
// area: tensor
// cause: The `arith` ops in the hidden body of a `linalg.matmul` are converted to LLVM, and its verifier then finds no sum of products.
// reported: https://github.com/llvm/llvm-project/issues/217967
module {
  func.func @main() {
    %alloc = memref.alloc() : memref<1x1xi32>
    %alloc_0 = memref.alloc() : memref<1x1xi32>
    linalg.matmul ins(%alloc, %alloc : memref<1x1xi32>, memref<1x1xi32>) outs(%alloc_0 : memref<1x1xi32>)
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-arith-to-llvm)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
