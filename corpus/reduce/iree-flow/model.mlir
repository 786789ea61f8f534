// A perceptron with six layers. IREE's virtual machine has no `math.cbrt`, which the host computes here.
#rows = affine_map<(d0, d1) -> (d0, d1)>
#bias = affine_map<(d0, d1) -> (d1)>
#sums = affine_map<(d0, d1) -> (d0)>
util.func public @predict(%x0: tensor<8x64xf32>, %temperature: f32,
    %w0: tensor<64x48xf32>, %b0: tensor<48xf32>,
    %w1: tensor<48x40xf32>, %b1: tensor<40xf32>,
    %w2: tensor<40x32xf32>, %b2: tensor<32xf32>,
    %w3: tensor<32x24xf32>, %b3: tensor<24xf32>,
    %w4: tensor<24x20xf32>, %b4: tensor<20xf32>,
    %w5: tensor<20x16xf32>, %b5: tensor<16xf32>) -> tensor<8xf32> {
  %zero = arith.constant 0.0 : f32
  %empty0 = tensor.empty() : tensor<8x48xf32>
  %cleared0 = linalg.fill ins(%zero : f32) outs(%empty0 : tensor<8x48xf32>) -> tensor<8x48xf32>
  %product0 = linalg.matmul ins(%x0, %w0 : tensor<8x64xf32>, tensor<64x48xf32>) outs(%cleared0 : tensor<8x48xf32>) -> tensor<8x48xf32>
  %x1 = linalg.generic {indexing_maps = [#rows, #bias, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%product0, %b0 : tensor<8x48xf32>, tensor<48xf32>) outs(%empty0 : tensor<8x48xf32>) {
  ^bb0(%x: f32, %b: f32, %out: f32):
    %0 = arith.addf %x, %b : f32
    %1 = math.tanh %0 : f32
    linalg.yield %1 : f32
  } -> tensor<8x48xf32>
  %empty1 = tensor.empty() : tensor<8x40xf32>
  %cleared1 = linalg.fill ins(%zero : f32) outs(%empty1 : tensor<8x40xf32>) -> tensor<8x40xf32>
  %product1 = linalg.matmul ins(%x1, %w1 : tensor<8x48xf32>, tensor<48x40xf32>) outs(%cleared1 : tensor<8x40xf32>) -> tensor<8x40xf32>
  %x2 = linalg.generic {indexing_maps = [#rows, #bias, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%product1, %b1 : tensor<8x40xf32>, tensor<40xf32>) outs(%empty1 : tensor<8x40xf32>) {
  ^bb0(%x: f32, %b: f32, %out: f32):
    %0 = arith.addf %x, %b : f32
    %1 = math.exp %0 : f32
    linalg.yield %1 : f32
  } -> tensor<8x40xf32>
  %empty2 = tensor.empty() : tensor<8x32xf32>
  %cleared2 = linalg.fill ins(%zero : f32) outs(%empty2 : tensor<8x32xf32>) -> tensor<8x32xf32>
  %product2 = linalg.matmul ins(%x2, %w2 : tensor<8x40xf32>, tensor<40x32xf32>) outs(%cleared2 : tensor<8x32xf32>) -> tensor<8x32xf32>
  %x3 = linalg.generic {indexing_maps = [#rows, #bias, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%product2, %b2 : tensor<8x32xf32>, tensor<32xf32>) outs(%empty2 : tensor<8x32xf32>) {
  ^bb0(%x: f32, %b: f32, %out: f32):
    %0 = arith.addf %x, %b : f32
    %1 = math.absf %0 : f32
    linalg.yield %1 : f32
  } -> tensor<8x32xf32>
  %empty3 = tensor.empty() : tensor<8x24xf32>
  %cleared3 = linalg.fill ins(%zero : f32) outs(%empty3 : tensor<8x24xf32>) -> tensor<8x24xf32>
  %product3 = linalg.matmul ins(%x3, %w3 : tensor<8x32xf32>, tensor<32x24xf32>) outs(%cleared3 : tensor<8x24xf32>) -> tensor<8x24xf32>
  %x4 = linalg.generic {indexing_maps = [#rows, #bias, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%product3, %b3 : tensor<8x24xf32>, tensor<24xf32>) outs(%empty3 : tensor<8x24xf32>) {
  ^bb0(%x: f32, %b: f32, %out: f32):
    %0 = arith.addf %x, %b : f32
    %1 = math.erf %0 : f32
    linalg.yield %1 : f32
  } -> tensor<8x24xf32>
  %empty4 = tensor.empty() : tensor<8x20xf32>
  %cleared4 = linalg.fill ins(%zero : f32) outs(%empty4 : tensor<8x20xf32>) -> tensor<8x20xf32>
  %product4 = linalg.matmul ins(%x4, %w4 : tensor<8x24xf32>, tensor<24x20xf32>) outs(%cleared4 : tensor<8x20xf32>) -> tensor<8x20xf32>
  %x5 = linalg.generic {indexing_maps = [#rows, #bias, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%product4, %b4 : tensor<8x20xf32>, tensor<20xf32>) outs(%empty4 : tensor<8x20xf32>) {
  ^bb0(%x: f32, %b: f32, %out: f32):
    %0 = arith.addf %x, %b : f32
    %1 = math.sqrt %0 : f32
    linalg.yield %1 : f32
  } -> tensor<8x20xf32>
  %empty5 = tensor.empty() : tensor<8x16xf32>
  %cleared5 = linalg.fill ins(%zero : f32) outs(%empty5 : tensor<8x16xf32>) -> tensor<8x16xf32>
  %product5 = linalg.matmul ins(%x5, %w5 : tensor<8x20xf32>, tensor<20x16xf32>) outs(%cleared5 : tensor<8x16xf32>) -> tensor<8x16xf32>
  %x6 = linalg.generic {indexing_maps = [#rows, #bias, #rows], iterator_types = ["parallel", "parallel"]}
      ins(%product5, %b5 : tensor<8x16xf32>, tensor<16xf32>) outs(%empty5 : tensor<8x16xf32>) {
  ^bb0(%x: f32, %b: f32, %out: f32):
    %0 = arith.addf %x, %b : f32
    %1 = math.log %0 : f32
    linalg.yield %1 : f32
  } -> tensor<8x16xf32>
  %scale = math.cbrt %temperature : f32
  %start = flow.tensor.splat %scale : tensor<8xf32>
  %scores = linalg.generic {indexing_maps = [#rows, #sums], iterator_types = ["parallel", "reduction"]}
      ins(%x6 : tensor<8x16xf32>) outs(%start : tensor<8xf32>) {
  ^bb0(%x: f32, %sum: f32):
    %0 = arith.addf %x, %sum : f32
    linalg.yield %0 : f32
  } -> tensor<8xf32>
  util.return %scores : tensor<8xf32>
}
