// check: --route=tensor-async
// The passes are in an order that MLIR does not allow.
module {
  memref.global @input1 : memref<index> = dense<1>
  func.func @main() {
    %cst = arith.constant dense<0> : tensor<i32>
    %c1 = arith.constant 1 : index
    %c0_i32 = arith.constant 0 : i32
    %0 = memref.get_global @input1 : memref<index>
    %1 = memref.load %0[] : memref<index>
    %c0 = arith.constant 0 : index
    scf.for %arg0 = %1 to %c0 step %c1 {
      %2 = linalg.fill ins(%c0_i32 : i32) outs(%cst : tensor<i32>) -> tensor<i32>
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(one-shot-bufferize{bufferize-function-boundaries=true allow-return-allocs-from-loops=true},buffer-deallocation-pipeline,convert-linalg-to-parallel-loops,func.func(buffer-loop-hoisting))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
