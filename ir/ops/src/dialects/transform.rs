//! The ops of `transform` that hold a script together. Its steps are only ever built, so they need no views.

use mlir_hunt_ir::Type;

use crate::kinds::*;
use crate::{Dialect, Drift};

pub const DIALECT: Dialect = Dialect { namespace: "transform", ops: &[OPS], drift: &[DRIFT] };

/// On a module that has named sequences.
pub const WITH_NAMED_SEQUENCE: &str = "transform.with_named_sequence";
/// On an argument whose handle stays valid.
pub const READONLY: &str = "transform.readonly";
/// A sequence's `failure_propagation_mode`.
pub const SUPPRESS_FAILURES: i64 = 2;
/// A match's `interface`.
pub const LINALG_INTERFACE: i64 = 0;

ops! {
    ApplyPatterns = "transform.apply_patterns" { traits(NoTerminator) operands(target: One) regions(patterns) }
    Foreach = "transform.foreach" { operands(targets: Variadic) regions(body) }
    Match = "transform.structured.match" {
        operands(target: One)
        properties(names = "ops": Array, interface = "interface": I32)
    }
    NamedSequence = "transform.named_sequence" {
        traits(IsolatedFromAbove, Symbol)
        properties(
            sym_name = "sym_name": Text, sym_visibility = "sym_visibility": Text,
            signature = "function_type": Signature, arg_attrs = "arg_attrs": Array
        )
        regions(body)
    }
    Sequence = "transform.sequence" {
        operands(root: Optional, extra_bindings: Variadic)
        properties(failure_propagation_mode = "failure_propagation_mode": I32)
        regions(body)
    }
    Yield = "transform.yield" { traits(Terminator) operands(handles: Variadic) }
}

pub fn handle_type() -> Type {
    Type::opaque("!transform.any_op")
}

const DRIFT: &[Drift] = &[Drift::Probe(
    "transform.sequence failures(suppress) { ^bb0(%h: !transform.any_op): \
     %r = transform.structured.generalize %h : (!transform.any_op) -> !transform.any_op }",
)];
