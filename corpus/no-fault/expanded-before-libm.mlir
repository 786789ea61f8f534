// check: --route=cpu
// The expansion makes a `math.copysign`, which the conversion to the C library does not take.
memref.global @input : memref<f32> = dense<2.5>
func.func @main() {
  %input = memref.get_global @input : memref<f32>
  %x = memref.load %input[] : memref<f32>
  %rounded = math.round %x : f32
  vector.print %rounded : f32
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(math-expand-ops{ops=round},convert-vector-to-scf,expand-strided-metadata,lower-affine,convert-scf-to-cf,arith-expand,convert-vector-to-llvm,convert-math-to-libm)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
