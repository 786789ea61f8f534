// check: --route=tensor
// area: sequential
// cause: The step of an `affine.for` is multiplied by the tile size without a check, so a huge step wraps to a negative one and fails an assertion.
module {
  func.func @main() {
    affine.for %arg0 = 0 to 0 step 9223372036854775807 {
    }
    return
  }
}

{-#
  external_resources: {
    mlir_reproducer: {
      pipeline: "builtin.module(func.func(affine-loop-tile{tile-size=2}))",
      disable_threading: true,
      verify_each: true
    }
  }
#-}
