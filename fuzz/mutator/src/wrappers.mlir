// Each function holds a region to wrap ops in. They go in place of the op that uses its argument, the first of a block.
func.func @once(%hole: memref<i1>) {
  scf.execute_region {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
    scf.yield
  }
  return
}
func.func @branch(%hole: memref<i1>) {
  %true = arith.constant true
  scf.if %true {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
  }
  return
}
func.func @other_branch(%hole: memref<i1>) {
  %false = arith.constant false
  scf.if %false {
  } else {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
  }
  return
}
func.func @one_trip(%hole: memref<i1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %c1 step %c1 {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
  }
  return
}
func.func @no_trip(%hole: memref<i1>) {
  %c1 = arith.constant 1 : index
  scf.for %i = %c1 to %c1 step %c1 {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
  }
  return
}
func.func @loop(%hole: memref<i1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
  }
  return
}
func.func @parallel(%hole: memref<i1>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
  }
  return
}
func.func @affine(%hole: memref<i1>) {
  affine.for %i = 0 to 2 {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
  }
  return
}
func.func @stack(%hole: memref<i1>) {
  memref.alloca_scope {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
  }
  return
}
func.func @task(%hole: memref<i1>) {
  %token = async.execute {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
    async.yield
  }
  async.await %token : !async.token
  return
}
func.func @kernel(%hole: memref<i1>) {
  %c1 = arith.constant 1 : index
  gpu.launch blocks(%a, %b, %c) in (%d = %c1, %e = %c1, %f = %c1) threads(%g, %h, %i) in (%j = %c1, %k = %c1, %l = %c1) {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
    gpu.terminator
  }
  return
}
func.func @serial(%hole: memref<i1>) {
  acc.serial {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
    acc.yield
  }
  return
}
func.func @kernels(%hole: memref<i1>) {
  %true = arith.constant true
  acc.kernels if(%true) {
    %0 = memref.assume_alignment %hole, 1 : memref<i1>
    acc.terminator
  }
  return
}

// Each of these returns its argument under another name. That argument's type stands for any.
func.func @view(%value: memref<i1>) -> memref<i1> {
  %0 = memref.cast %value : memref<i1> to memref<i1>
  return %0 : memref<i1>
}
func.func @choice(%value: memref<i1>) -> memref<i1> {
  %true = arith.constant true
  %0 = arith.select %true, %value, %value : memref<i1>
  return %0 : memref<i1>
}
func.func @result(%value: memref<i1>) -> memref<i1> {
  %0 = scf.execute_region -> memref<i1> {
    scf.yield %value : memref<i1>
  }
  return %0 : memref<i1>
}
