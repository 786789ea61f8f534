//! Drops an operand or a result of an op that no table describes, with all that belongs to it.
//!
//! What belongs to it is read from the op's shape. A run of block arguments, of results, or of the parameters of a
//! dispatched function belongs to a group of operands if their types match. Another group, or a list in an attribute,
//! may do so if it is as long, and a group of indices if it has one for each size that the types leave open. Lengths
//! also agree by chance, so these companions are tried in several selections, the fullest first. The verifier picks.

mod shape;

use std::collections::BTreeSet;
use std::iter::once;
use std::ops::Range;

use itertools::Itertools;
use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::definition;

use super::slots::has_registered_slots;
use crate::analysis::{Analysis, Site};
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::functions::{callee, signature};
use crate::interfaces::symbols::{Targets, targets};

/// For one operand or result.
const MOST_SELECTIONS: usize = 48;

/// Each with its fullest selection, so that many can go in one test.
pub fn drop_with_companions(analysis: &Analysis) -> Vec<Edit> {
    edits(analysis, 0..1)
}

pub fn drop_with_some_companions(analysis: &Analysis) -> Vec<Edit> {
    edits(analysis, 1..MOST_SELECTIONS)
}

fn edits(analysis: &Analysis, ranks: Range<usize>) -> Vec<Edit> {
    let (mut edits, targets) = (Vec::new(), targets(analysis.module));
    for op in analysis.ops().filter(|op| !is_described(op) && op.successors.is_empty()) {
        let slots = shape::slots(analysis, op, dispatched(op, &targets)).into_iter();
        let selections =
            slots.flat_map(|slot| slot.selections(ranks.clone())).filter(|parts| parts.len() > 1);
        edits.extend(selections.unique().map(|parts| parts.into_iter().map(Part::change).collect()));
    }
    edits
}

/// Whether other passes know how its operands go together.
fn is_described(op: &Op) -> bool {
    let dialect = Dialect::of(op);
    definition(&op.name).is_some() && (op.regions.is_empty() || !dialect.passes.is_empty())
        || has_registered_slots(op)
        || (dialect.keeps_operands)(op)
}

/// The function that an op which is no call refers to, itself or through an export.
fn dispatched<'m>(op: &Op, targets: &Targets<'m>) -> Option<&'m Op> {
    let of = |op: &Op| targets.get(&std::ptr::from_ref(op)).into_iter().flatten().copied();
    let near = of(op).filter(|_| callee(op).is_none());
    near.flat_map(|target| once(target).chain(of(target))).find(|it| signature(it).is_some())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Part<'m> {
    Operand(Site, usize),
    Value(Value),
    Parameter(Site, usize),
    Entry(Site, &'m str, usize),
}

impl Part<'_> {
    fn change(self) -> Change {
        match self {
            Self::Operand(site, position) => Change::DropOperand(site, position),
            Self::Value(value) => Change::DropValue(value),
            Self::Parameter(site, position) => Change::DropParameter(site, position),
            Self::Entry(site, name, position) => Change::DropEntry(site, name.to_owned(), position),
        }
    }
}

struct Slot<'m> {
    certain: Vec<Part<'m>>,
    companions: Vec<Vec<Part<'m>>>,
}

impl<'m> Slot<'m> {
    /// Those of these ranks. The driver works from the end, so the fullest comes last.
    fn selections(self, ranks: Range<usize>) -> Vec<BTreeSet<Part<'m>>> {
        let companions = self.companions.into_iter().filter(|it| !it.is_empty()).unique().collect_vec();
        // Most often all but a few belong to it, or hardly any.
        let most = (0..=companions.len()).rev();
        let counts = most.clone().take(2).chain([1, 0]).chain(most.skip(2).take(1)).unique();
        let chosen = counts.flat_map(|count| companions.iter().combinations(count));
        let parts = |chosen: Vec<&Vec<Part<'m>>>| {
            chosen.into_iter().flatten().chain(&self.certain).copied().collect()
        };
        let mut selections = chosen.take(ranks.end).skip(ranks.start).map(parts).collect_vec();
        selections.reverse();
        selections
    }
}
