//! The one op of `tensor` that reductions make.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "tensor", ops: &[OPS], drift: &[] };

ops! {
    Splat = "tensor.splat" { traits(Pure) operands(input: One, dynamic_sizes: Variadic) }
}
