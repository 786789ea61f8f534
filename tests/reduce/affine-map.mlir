// keep: ceildiv
// ops: 2
// gone: mod 
// gone: floordiv
// gone: 128
// gone: d1
func.func @f(%a: index, %b: index, %n: index) -> index {
  %0 = affine.min affine_map<(i, j)[n] -> (i floordiv 4 + n, (i mod 7 + j * 3) ceildiv 128, 64)>(%a, %b)[%n]
  return %0 : index
}
