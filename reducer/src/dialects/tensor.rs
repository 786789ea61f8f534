//! `tensor`.

use std::iter::once;

use mlir_hunt_ir::{Dim, Op, Type, Value};
use mlir_hunt_ops::tensor::Splat;

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::passes::passes;

pub const DIALECT: Dialect = Dialect {
    namespace: "tensor",
    passes: passes! { Polish 250 splat_results; },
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
