//! Affine maps and integer sets.

use std::collections::BTreeSet;
use std::sync::Arc;

use mlir_hunt_ir::{AffineExpr, AffineMap, Attribute};

/// That of a map or a set, or those of a list of them.
pub fn maps_in(attribute: &Attribute) -> impl Iterator<Item = &AffineMap> {
    attribute.as_array().unwrap_or(std::slice::from_ref(attribute)).iter().filter_map(|item| match item {
        Attribute::AffineMap(map) => Some(&**map),
        Attribute::IntegerSet(set) => Some(&set.map),
        _ => None,
    })
}

pub fn maps_in_mut(attribute: &mut Attribute) -> impl Iterator<Item = &mut AffineMap> {
    let items = if let Attribute::Array(items) = attribute { items } else { std::slice::from_mut(attribute) };
    items.iter_mut().filter_map(|item| match item {
        Attribute::AffineMap(map) => Some(Arc::make_mut(map)),
        Attribute::IntegerSet(set) => Some(&mut Arc::make_mut(set).map),
        _ => None,
    })
}

/// The expression and all that are in it, outer ones first.
pub fn terms(expr: &AffineExpr) -> impl Iterator<Item = &AffineExpr> {
    let mut pending = vec![expr];
    std::iter::from_fn(move || {
        let term = pending.pop()?;
        if let AffineExpr::Binary(_, sides) = term {
            pending.extend(sides.iter().rev());
        }
        Some(term)
    })
}

/// Visits a term and then, as they are after the visit, those in it.
pub fn visit_terms(expr: &mut AffineExpr, visit: &mut impl FnMut(&mut AffineExpr)) {
    visit(expr);
    if let AffineExpr::Binary(_, sides) = expr {
        sides.iter_mut().for_each(|side| visit_terms(side, visit));
    }
}

/// The dimensions, and then the symbols.
pub fn inputs(map: &AffineMap) -> impl Iterator<Item = AffineExpr> {
    (0..map.dims).map(AffineExpr::Dim).chain((0..map.symbols).map(AffineExpr::Symbol))
}

/// They must be unused.
pub fn remove_inputs(map: &mut AffineMap, positions: &BTreeSet<usize>) {
    let (dims, before) = (map.dims, |end: usize| positions.range(..end).count());
    let mut renumber = |term: &mut AffineExpr| match term {
        AffineExpr::Dim(position) => *position -= before(*position),
        AffineExpr::Symbol(position) => *position -= before(dims + *position) - before(dims),
        _ => {}
    };
    map.results.iter_mut().for_each(|result| visit_terms(result, &mut renumber));
    map.symbols -= before(dims + map.symbols) - before(dims);
    map.dims -= before(dims);
}
