module {
  memref.global @input1 : memref<index> = dense<9>
  memref.global @input2 : memref<index> = dense<1>
  memref.global @input3 : memref<index> = dense<0>
  memref.global @input4 : memref<index> = dense<0>
  memref.global @input5 : memref<index> = dense<-9>
  memref.global @input6 : memref<index> = dense<1>
  func.func @main() {
    %c-2 = arith.constant -2 : index
    %c-3 = arith.constant -3 : index
    %c1 = arith.constant 1 : index
    %0 = arith.remsi %c-2, %c1 : index
    %c5 = arith.constant 5 : index
    %c18 = arith.constant 18 : index
    %1 = memref.get_global @input1 : memref<index>
    %2 = memref.load %1[] : memref<index>
    %3 = memref.get_global @input2 : memref<index>
    %4 = memref.load %3[] : memref<index>
    %5 = memref.get_global @input3 : memref<index>
    %6 = memref.load %5[] : memref<index>
    %7 = memref.get_global @input4 : memref<index>
    %8 = memref.load %7[] : memref<index>
    %c0 = arith.constant 0 : index
    %9 = memref.get_global @input5 : memref<index>
    %10 = memref.load %9[] : memref<index>
    %c-8 = arith.constant -8 : index
    %11 = memref.get_global @input6 : memref<index>
    %12 = memref.load %11[] : memref<index>
    %alloc = memref.alloc() : memref<i32>
    %c-2147483647_i32 = arith.constant -2147483647 : i32
    memref.store %c-2147483647_i32, %alloc[] : memref<i32>
    scf.parallel (%arg0, %arg1) = (%c1, %c5) to (%c18, %2) step (%4, %c1) {
      scf.parallel (%arg2, %arg3, %arg4, %arg5) = (%6, %8, %c0, %10) to (%c1, %c1, %c1, %c-8) step (%12, %c1, %c1, %c1) {
        %low, %high = arith.mulsi_extended %arg4, %arg4 : index
        %14 = arith.maxui %arg3, %c1 : index
        %c-9223372036854775807 = arith.constant -9223372036854775807 : index
        %15 = arith.maxsi %arg3, %c-9223372036854775807 : index
        %16 = arith.remsi %15, %14 : index
        %17 = arith.index_castui %arg0 : index to i32
        %c32 = arith.constant 32 : index
        %18 = arith.shrui %arg2, %c32 : index
        %19 = arith.addi %arg2, %18 : index
        %20 = arith.index_castui %19 : index to i32
        %c31_i32 = arith.constant 31 : i32
        %21 = arith.muli %17, %c31_i32 : i32
        %22 = arith.addi %21, %20 : i32
        %23 = arith.shrui %arg5, %c32 : index
        %24 = arith.addi %arg5, %23 : index
        %25 = arith.index_castui %24 : index to i32
        %26 = arith.muli %22, %c31_i32 : i32
        %27 = arith.addi %26, %25 : i32
        %28 = arith.shrui %low, %c32 : index
        %29 = arith.addi %low, %28 : index
        %30 = arith.index_castui %29 : index to i32
        %31 = arith.muli %27, %c31_i32 : i32
        %32 = arith.addi %31, %30 : i32
        %33 = arith.shrui %high, %c32 : index
        %34 = arith.addi %high, %33 : index
        %35 = arith.index_castui %34 : index to i32
        %36 = arith.muli %32, %c31_i32 : i32
        %37 = arith.addi %36, %35 : i32
        %38 = arith.shrui %arg5, %c32 : index
        %39 = arith.addi %arg5, %38 : index
        %40 = arith.index_castui %39 : index to i32
        %41 = arith.muli %37, %c31_i32 : i32
        %42 = arith.addi %41, %40 : i32
        %43 = arith.shrui %16, %c32 : index
        %44 = arith.addi %16, %43 : index
        %45 = arith.index_castui %44 : index to i32
        %46 = arith.muli %42, %c31_i32 : i32
        %47 = arith.addi %46, %45 : i32
        %48 = arith.shrui %arg1, %c32 : index
        %49 = arith.addi %arg1, %48 : index
        %50 = arith.index_castui %49 : index to i32
        %51 = arith.muli %47, %c31_i32 : i32
        %52 = arith.addi %51, %50 : i32
        %53 = arith.shrui %arg3, %c32 : index
        %54 = arith.addi %arg3, %53 : index
        %55 = arith.index_castui %54 : index to i32
        %56 = arith.muli %52, %c31_i32 : i32
        %57 = arith.addi %56, %55 : i32
        %58 = arith.shrui %arg4, %c32 : index
        %59 = arith.addi %arg4, %58 : index
        %60 = arith.index_castui %59 : index to i32
        %61 = arith.muli %57, %c31_i32 : i32
        %62 = arith.addi %61, %60 : i32
        %63 = memref.atomic_rmw addi %62, %alloc[] : (i32, memref<i32>) -> i32
        scf.reduce 
      }
      scf.reduce 
    }
    %13 = memref.load %alloc[] : memref<i32>
    memref.dealloc %alloc : memref<i32>
    vector.print %0 : index
    vector.print %13 : i32
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(scf-parallel-loop-tiling{parallel-loop-tile-sizes=2},func.func(gpu-map-parallel-loops),func.func(convert-parallel-loops-to-gpu),cse,gpu-kernel-outlining,symbol-dce,func.func(gpu-async-region),convert-vector-to-scf,expand-strided-metadata,lower-affine,arith-expand,nvvm-attach-target{chip=sm_90 features=+ptx80 O=3},convert-scf-to-cf,gpu.module(convert-gpu-to-nvvm{has-redux}),gpu.module(convert-math-to-llvm),gpu.module(reconcile-unrealized-casts),gpu-to-llvm,gpu-module-to-binary{format=isa},convert-to-llvm,reconcile-unrealized-casts)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
