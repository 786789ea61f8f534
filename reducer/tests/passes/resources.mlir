// resources::drop_unused_blobs
//   -blob unused
// resources::splat_blobs
//   -blob layer 1; ~own.listed values=[dense<1.0> : tensor<2xf8E5M2>, dense<1> : tensor<2xi8>]
//   -blob inner; ~own.wrapped value=#own.wrap<dense<(1, 1)> : tensor<1xcomplex<i8>>, 7>
// constants::splat_data
//   ~own.plain value=dense<1> : tensor<2xi8>
"own.plain"() <{sym_name = "unused", value = dense_resource<plain> : tensor<2xi8>}> : () -> ()
"own.listed"() <{values = [dense_resource<"layer 1"> : tensor<2xf8E5M2>, dense_resource<plain> : tensor<2xi8>]}> : () -> ()
"own.wrapped"() <{value = #own.wrap<dense_resource<inner> : tensor<1xcomplex<i8>>, 7>}> : () -> ()
{-#
  dialect_resources: {
    builtin: { plain: "0x010000000102", "layer 1": "0x010000000304", inner: "0x010000000506" },
    own: { unused: "0x010000000708" }
  },
  external_resources: { mlir_reproducer: { pipeline: "any(cse)", verify_each: true } }
#-}
