//! `ub`.

use crate::Dialect;
use crate::kinds::*;

pub const DIALECT: Dialect = Dialect { namespace: "ub", ops: &[OPS], drift: &[] };

ops! {
    Poison = "ub.poison" { traits(ConstantLike, Pure) properties(value = "value": Any) }
    Unreachable = "ub.unreachable" { traits(Terminator) }
}
