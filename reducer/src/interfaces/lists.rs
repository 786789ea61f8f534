//! Attributes that have an entry for each of several things, such as operands or cases.

use std::collections::BTreeSet;
use std::sync::Arc;

use mlir_hunt_ir::{Attribute, Dim, Op, SEGMENT_SIZES, Shaped, Type};

use super::ties::TIED_OPERANDS;

/// The op's lists with their lengths, but for those that edits keep right of themselves.
pub fn lists(op: &Op) -> impl Iterator<Item = (&str, usize)> {
    let others = op.all_attributes().filter(|(name, _)| ![SEGMENT_SIZES, TIED_OPERANDS].contains(name));
    others.filter_map(|(name, attribute)| Some((name, length(attribute)?)))
}

fn length(list: &Attribute) -> Option<usize> {
    match list {
        Attribute::Array(items) => Some(items.len()),
        Attribute::IntegerArray(items, _) => Some(items.len()),
        Attribute::Dense(_, ty) => match ty.shaped()?.dims.as_deref()? {
            &[Dim::Fixed(length)] => length.try_into().ok(),
            _ => None,
        },
        _ => None,
    }
}

pub fn remove_all<T>(items: &mut Vec<T>, positions: &BTreeSet<usize>) {
    let mut position = 0..;
    items.retain(|_| position.next().is_some_and(|it| !positions.contains(&it)));
}

/// The entries of a map are its results, and those of a set its constraints. Returns whether the attribute can stay: a
/// vector cannot be empty.
pub fn remove_entries(list: &mut Attribute, positions: &BTreeSet<usize>) -> bool {
    let left = length(list).map_or(0, |length| length - positions.range(..length).count());
    match list {
        Attribute::Array(items) => remove_all(items, positions),
        Attribute::IntegerArray(items, _) => remove_all(items, positions),
        Attribute::AffineMap(map) => remove_all(&mut Arc::make_mut(map).results, positions),
        Attribute::IntegerSet(set) => {
            let set = Arc::make_mut(set);
            remove_all(&mut set.map.results, positions);
            remove_all(&mut set.is_equality, positions);
        }
        Attribute::Dense(elements, Type::Vector(shaped) | Type::Tensor(shaped)) => {
            *shaped = Shaped { dims: Some(vec![Dim::Fixed(left as u64)]), ..Shaped::clone(shaped) }.into();
            // A splat has one element.
            if elements.len() > 1 {
                let mut rest = elements.to_vec();
                remove_all(&mut rest, positions);
                *elements = rest.into();
            }
            return left > 0;
        }
        _ => {}
    }
    true
}
