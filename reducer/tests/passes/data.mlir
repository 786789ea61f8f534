// constants::splat_data
//   ~own.use(dense<1>:tensor<17xi8>)
// types::shrink_shapes
//   ~own.use(dense<[1, 2, 3, 4, 5, 6, 7, 8]>:tensor<8xi8>)
//   ~own.use(dense<[1, 2, 3, 4]>:tensor<4xi8>)
//   ~own.use(dense<[1, 2]>:tensor<2xi8>)
//   ~own.use(dense<1>:tensor<1xi8>)
%0 = "arith.constant"() <{value = dense<[1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4, 5, 6, 7, 8]> : tensor<17xi8>}> : () -> tensor<17xi8>
"own.use"(%0) : (tensor<17xi8>) -> ()
