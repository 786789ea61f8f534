//! The ops of `spirv` that reductions make or must know.

use crate::Dialect;

pub const DIALECT: Dialect = Dialect { namespace: "spirv", ops: &[OPS], drift: &[] };

ops! {
    Branch = "spirv.Branch" { traits(Pure, Terminator) operands(target_operands: Variadic) }
    ModuleOp = "spirv.module" { traits(IsolatedFromAbove, NoTerminator, Symbol, SymbolTable) regions(body) }
}
