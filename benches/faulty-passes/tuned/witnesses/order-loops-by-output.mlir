func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %empty = tensor.empty() : tensor<2x3xindex>
  %columns = linalg.generic {indexing_maps = [affine_map<(i, j) -> (j, i)>],
                             iterator_types = ["parallel", "parallel"]} outs(%empty : tensor<2x3xindex>) {
  ^bb0(%out: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<2x3xindex>
  %x = tensor.extract %columns[%c0, %c1] : tensor<2x3xindex>
  vector.print %x : index
  return
}
