//! `arith`.

pub mod cast;
pub mod combiners;
pub mod float;
pub mod integer;

use mlir_hunt_ir::Value;
use mlir_hunt_ops::arith;

use crate::datum::Datum;
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::outcome::OrUnsupported;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect {
    ops: &[OPS, cast::OPS, float::OPS, integer::OPS],
    combiners: combiners::COMBINERS,
    is_effect_free: true,
    ..Dialect::DEFAULT
};

const OPS: Table = &[(arith::Constant::NAME, constant), (arith::Select::NAME, select)];

fn constant<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.constant(step.view::<arith::Constant>()?.value().or_unsupported()?, step.result_type()?)
        .map(Flow::Result)
}

fn select<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: arith::Select = step.view()?;
    choose(step, op.condition(), op.true_value(), op.false_value())
}

/// For an op whose operands are these three.
pub fn choose<'m>(step: &Step<'_, 'm>, condition: Value, yes: Value, no: Value) -> Next<'m> {
    let is_aggregate = |value| matches!(step.get(value), Ok(Datum::Aggregate(_)));
    Ok(Flow::Result(match step.get(condition)? {
        Datum::Scalar(Ok(1)) => step.get(yes)?.clone(),
        Datum::Scalar(Ok(_)) => step.get(no)?.clone(),
        tainted @ Datum::Scalar(_) if is_aggregate(yes) || is_aggregate(no) => tainted.clone(),
        _ => step.map_scalars(|[condition, yes, no]| {
            Ok(condition.and_then(|bit| if bit == 1 { yes } else { no }))
        })?,
    }))
}
