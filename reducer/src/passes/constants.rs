//! Makes constants small.

use mlir_hunt_ir::{Attribute, Op};

use crate::edit::{Change, Edit};
use crate::survey::Survey;

pub fn simplify_constants(survey: &Survey) -> Vec<Edit> {
    let mut edits = Vec::new();
    // The driver works from the end, so zero is tried first.
    for bits in [2, 1, 0] {
        for op in survey.ops().filter(|op| op.is("arith.constant")) {
            let simpler = op
                .results
                .first()
                .and_then(|&result| Attribute::from_bits(bits, survey.module.type_of(result)));
            let is_other = |simpler: &Attribute| {
                op.attribute("value") != Some(simpler)
                    && (bits == 0 || matches!(simpler, Attribute::Integer(..) | Attribute::Dense(..)))
            };
            let constant =
                |value| Op::new("arith.constant").with_property("value", value).with_results(&op.results);
            edits.extend(
                simpler
                    .filter(is_other)
                    .map(|value| vec![Change::Splice(survey.site(op), vec![constant(value)])]),
            );
        }
    }
    edits
}
