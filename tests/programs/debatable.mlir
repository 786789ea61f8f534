// Each has a finding that rests on a contract which MLIR leaves open.

// route: cpu
// passes: func.func(affine-parallelize{parallel-reductions=true})
// open: may reassociate floats
func.func @main() {
  %large = arith.constant 1.0e8 : f32
  %small = arith.constant 3.0 : f32
  %sum = affine.for %i = 0 to 4 iter_args(%partial = %large) -> f32 {
    %next = arith.addf %partial, %small : f32
    affine.yield %next : f32
  }
  %added = arith.subf %sum, %large : f32
  vector.print %added : f32
  return
}

// -----

// route: cpu
// passes: convert-vector-to-llvm,arith-emulate-unsupported-floats{source-types=bf16,f16}
// open: may leave out the rounding
memref.global @input : memref<bf16> = dense<1.0078125>
func.func @main() {
  %input = memref.get_global @input : memref<bf16>
  %x = memref.load %input[] : memref<bf16>
  %square = arith.mulf %x, %x : bf16
  %rest = arith.subf %square, %x : bf16
  %wide = arith.extf %rest : bf16 to f32
  vector.print %wide : f32
  return
}

// -----

// route: acc-host
// passes: func.func(openacc-legalize-data-values)
// open: no one meaning
acc.private.recipe @private : memref<i32> init {
^bb0(%original: memref<i32>):
  %copy = memref.alloca() : memref<i32>
  acc.yield %copy : memref<i32>
}
func.func @main() {
  %never = arith.constant false
  %x = memref.alloca() : memref<i32>
  scf.if %never {
    %own = acc.private varPtr(%x : memref<i32>) recipe(@private) -> memref<i32>
    acc.serial private(%own : memref<i32>) {
      acc.atomic.read %x = %own : memref<i32>, memref<i32>, i32
      acc.yield
    }
  }
  return
}

// -----

// The count of its iterations wraps.
// route: gpu-parallel
// passes: func.func(gpu-map-parallel-loops),func.func(convert-parallel-loops-to-gpu)
// open: a loop without iterations
func.func @main() {
  %least = arith.constant -9223372036854775808 : index
  %one = arith.constant 1 : index
  scf.parallel (%i) = (%one) to (%least) step (%one) {
    scf.reduce
  }
  return
}

// -----

// route: tensor
// passes: one-shot-bufferize{bufferize-function-boundaries=true},ownership-based-buffer-deallocation,convert-bufferization-to-memref
// open: may clone a buffer whose layout
func.func @slice() -> tensor<?x1xi32> {
  %zero = arith.constant 0 : index
  %whole = arith.constant dense<0> : tensor<1x1xi32>
  %part = tensor.extract_slice %whole[0, 0] [%zero, 1] [2, 1] : tensor<1x1xi32> to tensor<?x1xi32>
  return %part : tensor<?x1xi32>
}
func.func @main() {
  return
}

// -----

// route: tensor-gpu-transform
// passes: transform-interpreter{entry-point=map}
// open: outside its loops over threads
module attributes {transform.with_named_sequence} {
  transform.named_sequence private @map(%root: !transform.any_op {transform.readonly}) {
    %loop = transform.structured.match ops{["scf.forall"]} attributes {mapping = [#gpu.block<x>]} in %root
      : (!transform.any_op) -> !transform.any_op
    %launch = transform.gpu.map_forall_to_blocks %loop generate_gpu_launch : (!transform.any_op) -> !transform.any_op
    %mapped = transform.gpu.map_nested_forall_to_threads %launch block_dims = [2, 1, 1]
      : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
  func.func @main() {
    %zero = arith.constant 0 : index
    %one = arith.constant 1 : i32
    %count = memref.alloc() : memref<1xi32>
    memref.store %one, %count[%zero] : memref<1xi32>
    scf.forall (%block) in (1) {
      %old = memref.load %count[%zero] : memref<1xi32>
      %new = arith.addi %old, %one : i32
      memref.store %new, %count[%zero] : memref<1xi32>
      scf.forall (%thread) in (2) {
      } {mapping = [#gpu.thread<x>]}
    } {mapping = [#gpu.block<x>]}
    %result = memref.load %count[%zero] : memref<1xi32>
    vector.print %result : i32
    return
  }
}

// -----

// route: cpu
// passes: func.func(affine-loop-unroll-jam{unroll-jam-factor=2})
// open: the order of effects
func.func @main() {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      vector.print %j : index
    }
  }
  return
}
