//! Tensors, linalg and vectors.

#![no_main]

mlir_hunt_fuzz::hunt!(Tensor);
