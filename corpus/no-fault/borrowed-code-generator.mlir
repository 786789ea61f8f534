// check: --route=cpu
// The code generator of 22.1.8 gets this wrong at -O0, and MLIR main only borrows it.
module {
  memref.global @input1 : memref<i32> = dense<4>
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    %0 = memref.get_global @input1 : memref<i32>
    %1 = memref.load %0[] : memref<i32>
    %2 = arith.extui %1 : i32 to i55
    %3 = vector.broadcast %2 : i55 to vector<1xi55>
    %cst = arith.constant dense<-13045385914222637> : vector<1xi55>
    %4 = arith.minsi %cst, %3 : vector<1xi55>
    %c1_i32 = arith.constant 1 : i32
    %5 = scf.for %arg0 = %c0_i32 to %c0_i32 step %c1_i32 iter_args(%arg1 = %c0_i32) -> (i32)  : i32 {
      scf.yield %c0_i32 : i32
    }
    %6 = arith.extui %5 : i32 to i55
    %7 = vector.from_elements %6 : vector<1xi55>
    %8 = arith.addi %7, %4 : vector<1xi55>
    vector.print %8 : vector<1xi55>
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
