module {
  memref.global @input1 : memref<i32> = dense<7>
  memref.global @input2 : memref<index> = dense<0>
  func.func private @function3(%arg0: i32, %arg1: !async.token, %arg2: !async.value<i32>) -> i32 {
    %0 = arith.trunci %arg0 : i32 to i8
    %1 = arith.trunci %arg0 : i32 to i8
    %2 = arith.subi %0, %1 : i8
    %3 = async.await %arg2 : !async.value<i32>
    %4 = arith.extui %2 : i8 to i32
    %c31_i32 = arith.constant 31 : i32
    %5 = arith.muli %3, %c31_i32 : i32
    %6 = arith.addi %5, %4 : i32
    return %6 : i32
  }
  async.func private @coroutine4(%arg0: !async.value<i32>, %arg1: !async.token) -> !async.token {
    %c-3_i8 = arith.constant -3 : i8
    %c-1_i8 = arith.constant -1 : i8
    %0 = arith.subi %c-3_i8, %c-1_i8 : i8
    await %arg1 : !async.token
    %1 = await %arg0 : !async.value<i32>
    vector.print %0 : i8
    vector.print %1 : i32
    return
  }
  func.func @main() {
    %token, %bodyResults = async.execute -> !async.value<i32> {
      %c8_i32 = arith.constant 8 : i32
      %c5_i32 = arith.constant 5 : i32
      %5 = memref.get_global @input1 : memref<i32>
      %6 = memref.load %5[] : memref<i32>
      %c1_i32 = arith.constant 1 : i32
      %7 = scf.for %arg0 = %c5_i32 to %6 step %c1_i32 iter_args(%arg1 = %c8_i32) -> (i32)  : i32 {
        %8 = arith.trunci %arg0 : i32 to i1
        %9 = arith.trunci %arg1 : i32 to i8
        %10 = arith.trunci %arg1 : i32 to i8
        %11 = arith.select %8, %9, %10 : i8
        %12 = arith.extui %11 : i8 to i32
        %c31_i32 = arith.constant 31 : i32
        %13 = arith.muli %c8_i32, %c31_i32 : i32
        %14 = arith.addi %13, %12 : i32
        scf.yield %14 : i32
      }
      async.yield %7 : i32
    }
    %0:2 = scf.execute_region -> (i8, i32) {
      %c8 = arith.constant 8 : index
      %5 = arith.cmpi eq, %c8, %c8 : index
      %6 = memref.get_global @input2 : memref<index>
      %7 = memref.load %6[] : memref<index>
      %c-1 = arith.constant -1 : index
      %8 = arith.select %5, %7, %c-1 : index
      %9 = arith.index_cast %8 : index to i32
      %10 = func.call @function3(%9, %token, %bodyResults) : (i32, !async.token, !async.value<i32>) -> i32
      %11 = arith.trunci %10 : i32 to i8
      %c134217727_i32 = arith.constant 134217727 : i32
      scf.yield %11, %c134217727_i32 : i8, i32
    }
    %1 = arith.index_cast %0#1 : i32 to index
    %2 = arith.index_cast %0#1 : i32 to index
    %c60 = arith.constant 60 : index
    %3 = arith.shrsi %1, %c60 : index
    %4 = async.call @coroutine4(%bodyResults, %token) : (!async.value<i32>, !async.token) -> !async.token
    async.await %4 : !async.token
    vector.print %0#0 : i8
    vector.print %3 : index
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(async-parallel-for{min-task-size=2 num-workers=2},async-func-to-async-runtime,async-to-async-runtime,async-runtime-ref-counting,convert-async-to-llvm,convert-vector-to-scf{full-unroll=true},expand-strided-metadata,lower-affine,canonicalize{region-simplify=aggressive},convert-scf-to-cf,control-flow-sink,remove-dead-values,arith-expand,convert-vector-to-llvm,convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
