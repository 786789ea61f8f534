//! `vector`, whose `print` is how a program shows its results.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::vector::{Print, Store};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::constants::is_number;
use crate::passes::passes;

pub const DIALECT: Dialect = Dialect {
    namespace: "vector",
    passes: passes! { Main 560 print_directly; },
    // A wrong result that is only a blank line makes a poor report.
    keeps_operands: |op| op.isa::<Print>(),
    stored_value: |op| op.view().map(Store::value_to_store),
    is_arithmetic: true,
    ..Dialect::DEFAULT
};

pub fn print(value: Value) -> Op {
    Print::build().source(Some(value)).finish()
}

/// Shortens the way from a wrong value to the output, by printing it sooner.
fn print_directly(analysis: &Analysis) -> Vec<Edit> {
    // Only a program that prints already is known to be judged by its output.
    if !analysis.ops().any(|op| op.isa::<Print>()) {
        return Vec::new();
    }
    let is_printable = |value: &Value| is_number(analysis.module.type_of(*value));
    let mut edits = Vec::new();
    for op in analysis.ops() {
        let print_instead = |value| Change::Splice(analysis.site(op), vec![print(value)]);
        if let Some(definer) = op.view().and_then(Print::source).and_then(|shown| analysis.definer(shown)) {
            let operands = definer.operands.iter().copied().filter(is_printable);
            edits.extend(operands.map(|it| vec![print_instead(it), Change::erase(analysis.site(definer))]));
        }
        let stored = (Dialect::of(op).stored_value)(op).filter(is_printable);
        edits.extend(stored.map(|stored| vec![print_instead(stored)]));
    }
    edits
}
