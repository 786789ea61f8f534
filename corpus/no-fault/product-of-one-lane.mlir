// check: --route=gpu-wmma
// The conversion takes a thread's vectors for those of its subgroup.
#a = affine_map<(m, n, k) -> (m, k)>
#b = affine_map<(m, n, k) -> (k, n)>
#c = affine_map<(m, n, k) -> (m, n)>
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c32 = arith.constant 32 : index
  %one = arith.constant dense<1.0> : vector<16x16xf16>
  %z = arith.constant 0.0 : f16
  %input = gpu.alloc host_shared () : memref<16x16xf16>
  %output = gpu.alloc host_shared () : memref<16x16xf16>
  vector.transfer_write %one, %input[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %c1, %gy = %c1, %gz = %c1) threads(%tx, %ty, %tz) in (%sx = %c32, %sy = %c1, %sz = %c1) {
    %first = arith.cmpi eq, %tx, %c0 : index
    scf.if %first {
      %x = vector.transfer_read %input[%c0, %c0], %z {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
      %y = vector.transfer_read %input[%c0, %c0], %z {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
      %w = vector.transfer_read %input[%c0, %c0], %z {in_bounds = [true, true]} : memref<16x16xf16>, vector<16x16xf16>
      %r = vector.contract {indexing_maps = [#a, #b, #c], iterator_types = ["parallel", "parallel", "reduction"]} %x, %y, %w : vector<16x16xf16>, vector<16x16xf16> into vector<16x16xf16>
      vector.transfer_write %r, %output[%c0, %c0] {in_bounds = [true, true]} : vector<16x16xf16>, memref<16x16xf16>
    }
    gpu.terminator
  }
  %v = memref.load %output[%c0, %c0] : memref<16x16xf16>
  %f = arith.extf %v : f16 to f32
  vector.print %f : f32
  return
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(convert-vector-to-gpu))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
