//! The one op of IREE's `util` that reductions make.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "util", ops: &[OPS], drift: &[] };

ops! {
    Return = "util.return" { traits(Pure, Terminator) operands(arguments: Variadic) }
}
