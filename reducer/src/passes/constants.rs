//! Makes constants small.

use mlir_hunt_ir::Attribute;

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::constants::{self, constant, is_constant, splat_of_ones};

/// Data is most of some files, and seldom matters. That of a branch is its cases, which must differ.
pub fn splat_data(analysis: &Analysis) -> Vec<Edit> {
    let splat = |op, name: &str, data| {
        Some(vec![Change::set_attribute(analysis.site(op), name, splat_of_ones(data)?)])
    };
    analysis
        .ops()
        .filter(|op| op.successors.is_empty())
        .flat_map(|op| op.all_attributes().filter_map(move |(name, data)| splat(op, name, data)))
        .collect()
}

pub fn simplify_constants(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    // The driver works from the end, so zero is tried first.
    for bits in [2, 1, 0] {
        for op in analysis.ops().filter(|op| is_constant(op)) {
            let simpler = op
                .results
                .first()
                .and_then(|&result| Attribute::from_bits(bits, analysis.module.type_of(result)));
            let is_other = |simpler: &Attribute| {
                constants::value(op) != Some(simpler)
                    && (bits == 0 || matches!(simpler, Attribute::Integer(..) | Attribute::Dense(..)))
            };
            let constant = |value| constant(Dialect::of(op), value).with_results(&op.results);
            edits.extend(
                simpler
                    .filter(is_other)
                    .map(|value| vec![Change::Splice(analysis.site(op), vec![constant(value)])]),
            );
        }
    }
    edits
}
