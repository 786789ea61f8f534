//! A second reading of kernels that `convert-vector-to-gpu` is to convert.
//!
//! In those, one thread's code stands for a whole subgroup. Each lane would read the accumulator and write it back, which is a
//! race. So after a race in such a program, a subgroup writes each matrix once, when all its lanes have come.

use std::collections::VecDeque;

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::{OpExt, gpu, vector};

use crate::datum::Datum;
use crate::dialect::Handler;
use crate::outcome::{Fault, FaultKind};
use crate::step::Step;
use crate::task::{Flow, Next};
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

/// The latest results of a costly op without effects, with its operands.
#[derive(Default)]
pub struct Repeats<'m>(VecDeque<(&'m Op, Vec<Datum>, Datum)>);

/// Each lane of such a kernel computes the same products, so the result of an earlier lane is used again.
pub fn unless_repeated<'m>(step: &mut Step<'_, 'm>, handler: Handler) -> Next<'m> {
    const MOST_KEPT: usize = 16;
    if step.task.state.gpu.is_none()
        || step.task.frames.last().is_some_and(|frame| frame.owner.isa::<vector::Mask>())
    {
        return handler(step);
    }
    let (op, operands) = (step.op, step.get_all(&step.op.operands)?);
    let are_same = |others: &[Datum]| operands.iter().zip(others).all(|(own, other)| own.is_same_as(other));
    let mut earlier = step.world.state.gpu.repeats.0.iter();
    if let Some((.., result)) =
        earlier.find(|(other, others, _)| std::ptr::eq(op, *other) && are_same(others))
    {
        return Ok(Flow::Result(result.clone()));
    }
    let flow = handler(step)?;
    if let (Flow::Result(result), Repeats(kept)) = (&flow, &mut step.world.state.gpu.repeats) {
        kept.truncate(MOST_KEPT);
        kept.push_front((op, operands, result.clone()));
    }
    Ok(flow)
}
