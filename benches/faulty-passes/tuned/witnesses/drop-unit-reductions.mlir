func.func @main() {
  %c0 = arith.constant 0 : index
  %column = arith.constant dense<[[1], [2]]> : tensor<2x1xi32>
  %init = arith.constant dense<10> : tensor<2xi32>
  %sums = linalg.reduce { arith.addi } ins(%column : tensor<2x1xi32>) outs(%init : tensor<2xi32>)
      dimensions = [1]
  %x = tensor.extract %sums[%c0] : tensor<2xi32>
  vector.print %x : i32
  return
}
