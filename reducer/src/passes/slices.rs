//! A guess that often saves most of the search: the fault is in an op of a rare kind, and in what that needs.

use itertools::Itertools;
use mlir_hunt_ir::Op;
use rustc_hash::FxHashSet;

use super::erase::erasable;
use crate::analysis::{Analysis, Site};
use crate::edit::{Change, Edit};
use crate::interfaces::symbols::{Targets, targets};

const MOST_GUESSES: usize = 6;

/// Each edit keeps one op's slice. They cannot be combined.
pub fn rare_ops(analysis: &Analysis) -> Vec<Edit> {
    let counts = analysis.ops().counts_by(|op| &op.name);
    let candidates = erasable(analysis).filter(|op| op.symbol_name().is_none());
    let rarest = candidates
        .unique_by(|op| &op.name)
        .sorted_by_key(|op| counts[&op.name])
        .take(MOST_GUESSES)
        .collect_vec();
    let symbols = targets(analysis.module);
    let edit = |op: &Op| {
        let kept = slice(analysis, &symbols, op);
        let others = erasable(analysis).map(|op| analysis.site(op)).filter(|site| !kept.contains(site));
        others.map(Change::erase).collect()
    };
    rarest.into_iter().rev().map(edit).collect()
}

/// The op with all that is in it, the ops around it, and those that define what any of these, or their terminators, use.
fn slice(analysis: &Analysis, symbols: &Targets, op: &Op) -> FxHashSet<Site> {
    let (mut kept, mut pending) = (FxHashSet::default(), op.walk().collect_vec());
    while let Some(op) = pending.pop() {
        if kept.insert(analysis.site(op)) {
            pending.extend(analysis.parent(op));
            pending.extend(op.blocks().filter_map(|block| block.ops.last()));
            pending.extend(op.operands.iter().filter_map(|&operand| analysis.definer(operand)));
            pending.extend(symbols.get(&std::ptr::from_ref(op)).into_iter().flatten());
        }
    }
    kept
}
