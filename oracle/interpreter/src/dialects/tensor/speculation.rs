//! Undefined behaviour in the ops on tensors that MLIR calls pure.
//!
//! A pass may hoist such an op to where its operands are out of bounds, and is not to blame if the result goes unused. So
//! the op gives a tainted result, and the run goes on. Observing that result is undefined. If nothing does, the program
//! still has no result, since its lowering accesses memory out of bounds: it ends as one that relies on something open.

use mlir_hunt_ir::{Module, Op};

use super::shared::SharedOutput;
use crate::datum::{Datum, Taint};
use crate::dialect::DialectState;
use crate::outcome::{Checked, Ending, Fault, FaultKind, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next};

const MISUSE: Taint = Taint(&(
    FaultKind::Undefined,
    "the result of an op on tensors with an index out of bounds or a wrong shape is observed",
));

#[derive(Default)]
pub struct State<'m> {
    /// The first op that was undefined, and why.
    misuse: Option<(&'m Op, String)>,
}

impl DialectState for State<'_> {
    /// Of the parallel loops that the task is in, from the outermost.
    type PerTask = Vec<SharedOutput>;
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}

/// Goes on after a fault of the op itself, not of its region.
pub fn defer<'m>(step: &mut Step<'_, 'm>, fault: Box<Fault>) -> Next<'m> {
    if fault.kind != FaultKind::Undefined {
        return Err(fault);
    }
    step.world.state.tensor.misuse.get_or_insert((step.op, fault.message));
    Ok(Flow::Results(vec![Datum::Scalar(Err(MISUSE)); step.op.results.len()]))
}

/// Runs a pure op that has one result.
pub fn pure<'m>(step: &mut Step<'_, 'm>, compute: fn(&mut Step<'_, 'm>) -> Checked<Datum>) -> Next<'m> {
    let result = compute(step);
    step.op.operands.iter().for_each(|&operand| step.release(operand));
    result.map(Flow::Result).or_else(|fault| defer(step, fault))
}

pub fn report_deferred(step: &mut Step) -> Checked<()> {
    let Some((op, message)) = step.world.state.tensor.misuse.take() else { return Ok(()) };
    step.op = op;
    unspecified(message)
}
