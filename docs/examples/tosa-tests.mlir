// Lit tests as a dialect's authors write them, without their CHECK lines. docs/lit-tests.md hunts from them.
// RUN: mlir-opt %s --split-input-file --canonicalize

func.func @add_zero(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %zero = "tosa.const"() <{values = dense<0> : tensor<2x3xi32>}> : () -> tensor<2x3xi32>
  %0 = tosa.add %x, %zero : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %0 : tensor<2x3xi32>
}

// -----

func.func @compare_constants() -> tensor<2x3xi1> {
  %a = "tosa.const"() <{values = dense<4.0> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %b = "tosa.const"() <{values = dense<2.0> : tensor<2x3xf32>}> : () -> tensor<2x3xf32>
  %0 = tosa.greater %a, %b : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xi1>
  return %0 : tensor<2x3xi1>
}

// -----

func.func @cast_to_same_type(%x: tensor<2x3xf32>) -> tensor<2x3xi1> {
  %0 = tosa.cast %x : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %1 = tosa.cast %0 : (tensor<2x3xf32>) -> tensor<2x3xi1>
  return %1 : tensor<2x3xi1>
}

// -----

func.func @clamp_twice(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = tosa.clamp %x {min_val = -5 : i32, max_val = 4 : i32} : (tensor<2x3xi32>) -> tensor<2x3xi32>
  %1 = tosa.clamp %0 {min_val = -2 : i32, max_val = 9 : i32} : (tensor<2x3xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

// -----

func.func @select_by_negation(%c: tensor<2x3xi1>, %x: tensor<2x3xi32>, %y: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = tosa.logical_not %c : (tensor<2x3xi1>) -> tensor<2x3xi1>
  %1 = tosa.select %0, %x, %y : (tensor<2x3xi1>, tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}

// -----

func.func @transpose_twice(%x: tensor<2x3xi32>) -> tensor<2x3xi32> {
  %0 = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<2x3xi32>) -> tensor<3x2xi32>
  %1 = tosa.transpose %0 {perms = array<i32: 1, 0>} : (tensor<3x2xi32>) -> tensor<2x3xi32>
  return %1 : tensor<2x3xi32>
}
