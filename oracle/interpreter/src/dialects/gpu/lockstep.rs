//! A second reading of kernels that `convert-vector-to-gpu` is to convert.
//!
//! In those, one thread's code stands for a whole subgroup. Each lane would read the accumulator and write it back, which is a
//! race. So after a race in such a program, a subgroup writes each matrix once, when all its lanes have come.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::{OpExt, gpu, vector};

use crate::outcome::{Fault, FaultKind};
use crate::step::Step;
use crate::world::World;

pub fn second_reading(world: &World, fault: &Fault) -> Option<fn(&mut World)> {
    let contracts = |op: &Op| gpu::Kernel::of(op).is_some() && op.walk().any(Op::isa::<vector::Contraction>);
    (fault.kind == FaultKind::Race && world.module.ops().any(contracts))
        .then_some(|world| world.state.gpu.is_in_lockstep = true)
}

pub fn is_shared_write(step: &Step, vector: Value) -> bool {
    let rank = || step.type_of(vector).shaped().and_then(|it| it.dims.as_ref()).map(|dims| dims.len());
    step.world.state.gpu.is_in_lockstep && step.task.state.gpu.is_some() && rank() == Some(2)
}
