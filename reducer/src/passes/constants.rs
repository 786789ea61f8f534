//! Makes constants small.

use mlir_hunt_ir::{Attribute, Type};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::constants::{self, constant, is_constant, type_of_data};

/// Data is most of some files, and seldom matters. Ones, unlike zeros, let little be folded away.
pub fn splat_data(analysis: &Analysis) -> Vec<Edit> {
    let splat = |op, name: &str, data| {
        let ty = type_of_data(data)?;
        let one = if let Type::Float(kind) = ty.element() { kind.encode(1.0) } else { 1 };
        Some(vec![Change::set_attribute(analysis.site(op), name, Attribute::from_bits(one, &ty)?)])
    };
    analysis
        .ops()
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
