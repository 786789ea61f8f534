//! `func`.

use crate::kinds::*;
use crate::{Dialect, Drift};

pub const DIALECT: Dialect = Dialect { namespace: "func", ops: &[OPS], drift: &[DRIFT] };

ops! {
    Call = "func.call" {
        operands(arguments: Variadic)
        properties(callee = "callee": FlatSymbol, no_inline = "no_inline": Unit)
    }
    CallIndirect = "func.call_indirect" { operands(callee: One, callee_operands: Variadic) }
    Constant = "func.constant" { traits(ConstantLike, Pure) properties(value = "value": FlatSymbol) }
    Func = "func.func" {
        traits(AutomaticAllocationScope, IsolatedFromAbove, Symbol)
        properties(
            sym_name = "sym_name": Text, signature = "function_type": Signature,
            sym_visibility = "sym_visibility": Text, no_inline = "no_inline": Unit
        )
        regions(body)
    }
    Return = "func.return" { traits(Pure, Terminator) operands(arguments: Variadic) }
}

const DRIFT: &[Drift] = &[Drift::Probe("")];
