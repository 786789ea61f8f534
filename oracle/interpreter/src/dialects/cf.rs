//! `cf`.

use mlir_hunt_ir::{Attribute, Value};

use super::Table;
use super::asynchronous::fail;
use crate::outcome::OrUnsupported;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    ("cf.br", |step| branch(step, 0, &step.op.operands)),
    ("cf.cond_br", conditional_branch),
    ("cf.switch", switch),
    ("cf.assert", assert),
];

fn branch<'m>(step: &Step<'_, 'm>, successor: usize, arguments: &[Value]) -> Next<'m> {
    Ok(Flow::Jump(*step.op.successors.get(successor).or_unsupported()?, step.get_all(arguments)?))
}

fn conditional_branch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let successor = usize::from(step.operand(0)?.observed()? == 0);
    branch(step, successor, step.segment(successor + 1)?)
}

fn switch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let flag = step.operand(0)?.observed()?;
    let case = match step.op.attribute("case_values") {
        Some(Attribute::Dense(values, _)) => values.iter().position(|&value| value == flag),
        Some(_) => return None.or_unsupported(),
        None => None,
    };
    let Some(case) = case else { return branch(step, 0, step.segment(1)?) };
    let lengths = step.attribute("case_operand_segments", Attribute::as_integers)?;
    let [start, end] = [case, case + 1].map(|cases| lengths.iter().take(cases).sum::<i64>() as usize);
    branch(step, case + 1, step.segment(2)?.get(start..end).or_unsupported()?)
}

fn assert<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if step.operand(0)?.observed()? == 1 {
        Flow::DONE
    } else {
        fail(step, step.attribute("msg", Attribute::as_str)?)
    }
}
