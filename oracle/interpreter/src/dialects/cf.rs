//! `cf`.

use itertools::Itertools;
use mlir_hunt_ir::Value;
use mlir_hunt_ops::cf;

pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::outcome::OrUnsupported;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect { ops: &[OPS], ..Dialect::DEFAULT };

const OPS: Table = &[
    (cf::Branch::NAME, branch),
    (cf::CondBranch::NAME, conditional_branch),
    (cf::Switch::NAME, switch),
    (cf::Assert::NAME, assert),
];

fn jump<'m>(step: &Step<'_, 'm>, block: Option<usize>, arguments: &[Value]) -> Next<'m> {
    Ok(Flow::Jump(block.or_unsupported()?, step.get_all(arguments)?))
}

fn branch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: cf::Branch = step.view()?;
    jump(step, op.dest(), op.dest_operands())
}

fn conditional_branch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: cf::CondBranch = step.view()?;
    match step.get(op.condition())?.observed()? {
        0 => jump(step, op.false_dest(), op.false_dest_operands()),
        _ => jump(step, op.true_dest(), op.true_dest_operands()),
    }
}

fn switch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: cf::Switch = step.view()?;
    let flag = step.get(op.flag())?.observed()?;
    match op.cases().or_unsupported()?.into_iter().find_position(|&(value, _)| value == flag) {
        Some((case, (_, arguments))) => jump(step, op.case_dest(case), arguments),
        None => jump(step, op.default_dest(), op.default_operands()),
    }
}

fn assert<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: cf::Assert = step.view()?;
    match step.get(op.arg())?.observed()? {
        1 => Flow::DONE,
        _ => step.fail_assertion(op.msg().or_unsupported()?),
    }
}
