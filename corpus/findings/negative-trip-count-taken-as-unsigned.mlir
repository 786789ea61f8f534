// check: --route=affine
// area: sequential
// cause: The constant trip count of an `affine.for` is clamped at 0 only for literal bounds, so a negative one from an operand or a `min` is read as a huge unsigned number.
#map = affine_map<() -> (6, 0)>
module {
  func.func @main() {
    %c0_i32 = arith.constant 0 : i32
    affine.for %arg0 = 5 to min #map() {
      vector.print %c0_i32 : i32
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-normalize{promote-single-iter=true}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
