// check: --route=cpu
// area: sequential
// cause: A block is moved into an `scf.if`, where a value that it defines is no longer a valid symbol for its `affine.store`.
#map = affine_map<()[s0] -> (0, 0)>
"builtin.module"() ({
  "func.func"() <{function_type = () -> (), sym_name = "main"}> ({
    %0 = "arith.constant"() <{value = 0 : i32}> : () -> i32
    %1 = "arith.constant"() <{value = false}> : () -> i1
    "cf.cond_br"(%1)[^bb2, ^bb1] <{operandSegmentSizes = array<i32: 1, 0, 0>}> : (i1) -> ()
  ^bb1:  // pred: ^bb0
    "func.return"() : () -> ()
  ^bb2:  // pred: ^bb0
    %2 = "memref.alloc"() <{operandSegmentSizes = array<i32: 0, 0>}> : () -> memref<1x1xi32>
    %3 = "arith.index_cast"(%0) : (i32) -> index
    "affine.store"(%0, %2, %3) <{map = #map}> : (i32, memref<1x1xi32>, index) -> ()
    "func.return"() : () -> ()
  }) : () -> ()
}) : () -> ()

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(lift-cf-to-scf)",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
