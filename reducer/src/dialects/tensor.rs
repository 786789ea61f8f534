//! `tensor`.

use std::iter::once;

use mlir_hunt_ir::{Dim, Op, Type, Value};
use mlir_hunt_ops::tensor::{Extract, Splat};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::passes::passes;

pub const DIALECT: Dialect = Dialect {
    namespace: "tensor",
    passes: passes! { Main 565 extract_earlier; Polish 250 splat_results; },
    has_open_regions: true,
    ..Dialect::DEFAULT
};

/// A tensor of dynamic shape has no constants, but it has splats.
fn splat_results(analysis: &Analysis) -> Vec<Edit> {
    let splat = |op: &Op| {
        let [result] = op.results[..] else { return None };
        let Type::Tensor(shaped) = analysis.module.type_of(result) else { return None };
        let sizes = shaped.dims.as_ref()?.iter().filter(|dim| !matches!(dim, Dim::Fixed(_)));
        let types: Vec<Type> = once(shaped.element.clone()).chain(sizes.map(|_| Type::Index)).collect();
        let build = move |values: &[Value]| {
            Splat::build().input(values[0]).dynamic_sizes(&values[1..]).results(&[result]).finish()
        };
        (types.len() > 1).then(|| vec![Change::build(analysis.site(op), types, build)])
    };
    analysis.ops().filter_map(splat).collect()
}

/// Shortens the way from a wrong element to the output, past an op that changes a tensor's shape.
fn extract_earlier(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.views::<Extract>() {
        let (Some(definer), &[result]) = (analysis.definer(op.tensor()), &op.results[..]) else { continue };
        for &earlier in &definer.operands {
            let Type::Tensor(shaped) = analysis.module.type_of(earlier) else { continue };
            let Some(dims) =
                shaped.dims.as_ref().filter(|_| shaped.element == *analysis.module.type_of(result))
            else {
                continue;
            };
            let extract = move |indices: &[Value]| {
                Extract::build().tensor(earlier).indices(indices).results(&[result]).finish()
            };
            let site = analysis.site(&op);
            let same_place = op.indices().windows(dims.len().max(1)).filter(|_| !dims.is_empty());
            let changes = same_place.map(|indices| Change::Splice(site, vec![extract(indices)]));
            let changes = changes.chain([Change::build(site, vec![Type::Index; dims.len()], extract)]);
            edits.extend(changes.map(|change| vec![change, Change::erase(analysis.site(definer))]));
        }
    }
    edits
}
