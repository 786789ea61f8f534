//! The ops of IREE's `vm` that reductions make.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "vm", ops: &[OPS], drift: &[] };

ops! {
    Branch = "vm.br" { traits(Terminator) operands(dest_operands: Variadic) }
    Return = "vm.return" { traits(Terminator) operands(arguments: Variadic) }
}
