//! `builtin`.

use mlir_hunt_ir::Type;
use mlir_hunt_ops::builtin;

pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::handlers::declaration;
use crate::outcome::unsupported;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect { ops: &[OPS], ..Dialect::DEFAULT };

const OPS: Table =
    &[(builtin::ModuleOp::NAME, declaration), (builtin::UnrealizedConversionCast::NAME, cast_index)];

/// The one cast whose meaning every lowering to a 64-bit target agrees on.
fn cast_index<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let is_index = |ty: &Type| [Type::Index, Type::I64].contains(ty);
    match (step.view::<builtin::UnrealizedConversionCast>()?.inputs(), &step.op.results[..]) {
        (&[input], &[result]) if is_index(step.type_of(input)) && is_index(step.type_of(result)) => {
            Ok(Flow::Result(step.get(input)?.clone()))
        }
        _ => unsupported("an unrealized cast"),
    }
}
