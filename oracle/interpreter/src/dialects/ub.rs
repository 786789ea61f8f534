//! `ub`.

use mlir_hunt_ops::ub;

use crate::datum::{Datum, Taint};
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::outcome::undefined;
use crate::task::Flow;

pub const DIALECT: Dialect = Dialect { ops: &[OPS], ..Dialect::DEFAULT };

const OPS: Table = &[
    (ub::Poison::NAME, |step| Datum::tainted(step.result_type()?, Taint::POISON).map(Flow::Result)),
    (ub::Unreachable::NAME, |step| undefined(format!("`{}` is reached", step.op.name))),
];
