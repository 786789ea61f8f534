//! `builtin`.

use mlir_hunt_ir::Type;
use mlir_hunt_ops::builtin;

use crate::datum::Datum;
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::handlers::declaration;
use crate::outcome::unsupported;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect { ops: &[OPS], ..Dialect::DEFAULT };

const OPS: Table =
    &[(builtin::ModuleOp::NAME, declaration), (builtin::UnrealizedConversionCast::NAME, cast_index)];

/// The one cast whose meaning every lowering agrees on: between `index` and the integer that stands for it.
fn cast_index<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (&[input], &[result]) =
        (step.view::<builtin::UnrealizedConversionCast>()?.inputs(), &step.op.results[..])
    else {
        return unsupported("an unrealized cast");
    };
    let is_index = |ty: &Type| [Type::Index, Type::I64].contains(ty);
    let (datum, types) = (step.get(input)?, [input, result].map(|value| step.type_of(value)));
    let fits_31_bits = matches!(datum, Datum::Scalar(Ok(0..0x8000_0000) | Err(_)));
    if types.into_iter().all(is_index)
        || types.contains(&&Type::Index) && types.contains(&&Type::I32) && fits_31_bits
    {
        return Ok(Flow::Result(datum.clone()));
    }
    unsupported("an unrealized cast")
}
