//! Makes affine maps and integer sets small.

use itertools::Itertools;
use mlir_hunt_ir::{AffineExpr, AffineMap, Attribute, Op, Retyping, Type};

use super::types::types_in;
use crate::analysis::Analysis;
use crate::edit::{Change, Edit};
use crate::interfaces::maps::{inputs, maps_in, maps_in_mut, terms, visit_terms};

/// The maps and sets that are attributes by themselves. Those in a list must agree with each other.
fn single_maps<'m>(analysis: &Analysis<'m>) -> impl Iterator<Item = (&'m Op, &'m str, &'m AffineMap)> {
    analysis.ops().flat_map(|op| {
        let single = op.all_attributes().filter(|(_, it)| it.as_array().is_none());
        single.filter_map(move |(name, it)| Some((op, name, maps_in(it).next()?)))
    })
}

/// One of several bounds, or of several constraints.
pub fn drop_results(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (op, name, map) in single_maps(analysis).filter(|(.., map)| map.results.len() > 1) {
        let edit = |result| vec![Change::DropEntry(analysis.site(op), name.to_owned(), result)];
        edits.extend((0..map.results.len()).map(edit));
    }
    edits
}

/// An unused dimension or symbol goes with its operand. A map's operands are a group, or the op's first or last.
pub fn drop_inputs(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (op, name, map) in single_maps(analysis) {
        let (site, count) = (analysis.site(op), map.dims + map.symbols);
        let Some(last) = op.operands.len().checked_sub(count) else { continue };
        let are_indices = |&start: &usize| {
            let operands = op.operands.get(start..).and_then(|rest| rest.get(..count));
            operands.is_some_and(|all| all.iter().all(|&it| *analysis.module.type_of(it) == Type::Index))
        };
        let groups = op.segment_ranges().filter(|group| group.len() == count).map(|group| group.start);
        let ends = [0, last].into_iter().filter(|_| op.segment_ranges().next().is_none());
        for start in groups.chain(ends).dedup().filter(are_indices) {
            let unused = inputs(map).positions(|input| !map.results.iter().flat_map(terms).contains(&input));
            edits.extend(unused.map(|input| {
                vec![
                    Change::DropMapInput(site, name.to_owned(), input),
                    Change::DropOperand(site, start + input),
                ]
            }));
        }
    }
    edits
}

/// A term gives way to one of its sides, a constant to a small one, and a result of a single map to zero.
pub fn simplify_terms(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops() {
        for (name, attribute) in op.all_attributes() {
            for (position, map) in maps_in(attribute).enumerate() {
                for (result, expr) in map.results.iter().enumerate() {
                    let zero = attribute.as_array().is_none().then_some((expr, AffineExpr::Constant(0)));
                    // The driver works from the end, so the largest step is tried first.
                    let steps = zero.into_iter().chain(terms(expr).flat_map(simpler)).unique().collect_vec();
                    edits.extend(steps.into_iter().rev().map(|(old, new)| {
                        let replace = replacing(name.to_owned(), [position, result], old.clone(), new);
                        vec![Change::update(analysis.site(op), replace)]
                    }));
                }
            }
        }
    }
    edits
}

fn simpler(term: &AffineExpr) -> impl Iterator<Item = (&AffineExpr, AffineExpr)> {
    let others = match term {
        AffineExpr::Binary(_, sides) => sides.to_vec(),
        // With 0 or 1, the parser would fold the term around it away.
        AffineExpr::Constant(..-2 | 4..) => vec![AffineExpr::Constant(2)],
        _ => Vec::new(),
    };
    others.into_iter().map(move |other| (term, other))
}

/// Does nothing if another edit has taken the term away.
fn replacing(name: String, [map, result]: [usize; 2], old: AffineExpr, new: AffineExpr) -> impl Fn(&mut Op) {
    move |op| {
        let map = op.attribute_mut(&name).and_then(|attribute| maps_in_mut(attribute).nth(map));
        if let Some(expr) = map.and_then(|map| map.results.get_mut(result)) {
            visit_terms(expr, &mut |term| {
                if *term == old {
                    *term = new.clone();
                }
            });
        }
    }
}

/// A memref whose layout is a map gets the identity.
pub fn drop_layouts(analysis: &Analysis) -> Vec<Edit> {
    let edit = |old: &Type| {
        let Type::MemRef(shaped) = old else { return None };
        let layout = shaped.parameters.iter().position(|it| matches!(it, Attribute::AffineMap(_)))?;
        let mut plain = (**shaped).clone();
        plain.parameters.remove(layout);
        Some(vec![Change::Retype(Retyping::Element(old.clone(), Type::MemRef(plain.into())))])
    };
    types_in(analysis.module).unique().filter_map(edit).collect()
}
