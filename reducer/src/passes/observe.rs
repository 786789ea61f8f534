//! Shortens the way from a wrong value to the output, by printing it sooner.

use mlir_hunt_ir::{Op, Type, Value};

use crate::edit::{Change, Edit};
use crate::survey::Survey;

pub fn print_directly(survey: &Survey) -> Vec<Edit> {
    let is_printable = |value: &&Value| {
        matches!(
            survey.module.type_of(**value),
            Type::Integer(..) | Type::Index | Type::Float(_) | Type::Vector(_)
        )
    };
    let print = |value: &Value| Op::new("vector.print").with_operands(&[*value]);
    let mut edits = Vec::new();
    // Only a program that prints already is known to be judged by its output.
    for op in survey.ops().filter(|op| op.is("vector.print")).take(1).flat_map(|_| survey.ops()) {
        let site = survey.site(op);
        if op.is("vector.print") {
            let Some(definer) = op.operands.first().and_then(|&shown| survey.definer(shown)) else {
                continue;
            };
            let sooner = |operand| {
                vec![Change::Splice(site, vec![print(operand)]), Change::erase(survey.site(definer))]
            };
            edits.extend(definer.operands.iter().filter(is_printable).map(sooner));
        } else if op.name.ends_with(".store") || op.is("memref.atomic_rmw") {
            edits.extend(
                op.operands
                    .first()
                    .filter(is_printable)
                    .map(|stored| vec![Change::Splice(site, vec![print(stored)])]),
            );
        }
    }
    edits
}
