//! The step from `acc` to `gpu` that MLIR 22 lacks, in two halves so that the interpreter can check the harder one.
//!
//! 1. [`make_kernels`] turns each compute construct into `gpu.launch` inside `acc.kernel_environment`. Gangs become
//!    blocks, and workers or vector lanes become threads.
//! 2. [`call_runtime`] turns what is left of `acc` into calls to the runtime, which has the present table and a stream
//!    for each queue.
//!
//! It expects a defined program to which `acc-implicit-declare` and `acc-implicit-data` have been applied.
//!
//! Later versions make kernels themselves, but for one step. For those, [`partition`] takes the place of the first half.

mod builder;
mod codegen;
mod data;
mod kernels;
mod source;

use mlir_hunt_ir::Module;

pub use crate::codegen::{has_traces_of_codegen, in_sequence, is_of_codegen, is_partitioned, partition};
pub use crate::data::gpu_only::without_data_model;
pub use crate::data::runtime::call_runtime;
use crate::kernels::Parallelism;

/// What in a program cannot be lowered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported(pub String);

type Lowered<T = ()> = Result<T, Unsupported>;

fn unsupported<T>(what: impl Into<String>) -> Lowered<T> {
    Err(Unsupported(what.into()))
}

pub fn make_kernels(program: &Module) -> Result<Module, Unsupported> {
    // No defined program depends on how many gangs and threads it gets, so one of each will always do.
    kernels::lower(program, Parallelism::Full).or_else(|_| kernels::lower(program, Parallelism::OneThread))
}
