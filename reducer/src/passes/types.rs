//! Makes shapes small, and element types ordinary.

use itertools::Itertools;
use mlir_hunt_ir::{Dim, FloatKind, Module, Retyping, Type};

use crate::analysis::Analysis;
use crate::edit::{Change, Edit};

/// Those of values, and those that declarations name.
pub fn types_in(module: &Module) -> impl Iterator<Item = &Type> {
    let declared = module.ops().flat_map(|op| op.properties.iter()).filter_map(|(_, it)| it.as_type());
    module.root.definitions().map(|value| module.type_of(value)).chain(declared)
}

pub fn shrink_shapes(analysis: &Analysis) -> Vec<Edit> {
    let dims = types_in(analysis.module).filter_map(|ty| ty.shaped()?.dims.as_ref()).flatten();
    let sizes = dims
        .filter_map(|dim| if let Dim::Fixed(size) = dim { Some(*size) } else { None })
        .sorted()
        .dedup()
        .collect_vec();
    // The driver works from the end, so 1 is tried first.
    let halves = sizes.iter().filter(|&&old| old > 8).map(|&old| (old / 2, old)).collect_vec();
    let pairs = halves
        .into_iter()
        .chain([4, 2, 1].into_iter().cartesian_product(sizes))
        .filter(|(new, old)| new < old);
    pairs.map(|(new, old)| vec![Change::Retype(Retyping::Size(old, new))]).collect()
}

/// The type that raises the fewest questions in place of this one.
pub fn ordinary_element(ty: &Type) -> Option<Type> {
    match ty {
        Type::Integer(2.., _) if *ty != Type::I32 => Some(Type::I32),
        Type::Float(kind) if *kind != FloatKind::F32 => Some(Type::Float(FloatKind::F32)),
        _ => None,
    }
}

pub fn simplify_elements(analysis: &Analysis) -> Vec<Edit> {
    let retype =
        |old: &Type| Some(vec![Change::Retype(Retyping::Element(old.clone(), ordinary_element(old)?))]);
    types_in(analysis.module).map(Type::element).unique().filter_map(retype).collect()
}
