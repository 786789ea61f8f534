//! `builtin`.

use crate::Dialect;
use crate::kinds::*;

pub const DIALECT: Dialect = Dialect { namespace: "builtin", ops: &[OPS], drift: &[] };

ops! {
    ModuleOp = "builtin.module" {
        traits(IsolatedFromAbove, NoTerminator, Symbol, SymbolTable)
        properties(sym_name = "sym_name": Text, sym_visibility = "sym_visibility": Text)
        regions(body)
    }
    UnrealizedConversionCast = "builtin.unrealized_conversion_cast" {
        traits(Pure)
        operands(inputs: Variadic)
    }
}
