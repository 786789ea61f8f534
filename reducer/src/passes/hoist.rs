//! Puts the body of a region in place of its op: one arm of a branch, one iteration of a loop, a task run at once.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::{OpExt, Trait};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::regions::carried_arguments;

pub fn hoist_bodies(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    // The regions of a terminator cannot stand without it.
    for op in analysis.ops().filter(|op| op.symbol_name().is_none() && !op.has(Trait::Terminator)) {
        for (position, region) in op.regions.iter().enumerate() {
            let [block] = &region.blocks[..] else { continue };
            let Some(terminator) = block.ops.last() else { continue };
            // Loop-carried values come last. An induction variable is left to become a constant.
            let carried = carried_arguments(block, op);
            let mut edit = vec![Change::Hoist(analysis.site(op), position)];
            edit.extend(pair_from_the_end(analysis, carried, &op.operands));
            edit.extend(pair_from_the_end(analysis, &op.results, &terminator.operands));
            for (&result, &yielded) in op.results.iter().rev().zip(terminator.operands.iter().rev()) {
                let unwrapped = (Dialect::of(op).unwrapped)(analysis, op, result).into_iter();
                edit.extend(unwrapped.flat_map(|value| pair_from_the_end(analysis, &[value], &[yielded])));
            }
            edits.push(edit);
        }
    }
    edits
}

/// The ops of a function that nothing calls, or of a nested module, can often stand in the module itself.
pub fn unwrap_symbols(analysis: &Analysis) -> Vec<Edit> {
    let is_plain = |op: &&Op| {
        op.regions.len() == 1
            && op.blocks().count() == 1
            && op.blocks().all(|block| block.arguments.is_empty())
            && analysis.callers(op).is_empty()
    };
    analysis
        .ops()
        .filter(|op| op.symbol_name().is_some())
        .filter(is_plain)
        .map(|op| vec![Change::Hoist(analysis.site(op), 0)])
        .collect()
}

fn pair_from_the_end(analysis: &Analysis, old: &[Value], new: &[Value]) -> Vec<Change> {
    let pairs = old.iter().rev().zip(new.iter().rev());
    pairs
        .filter(|&(&old, &new)| analysis.have_one_type(old, new))
        .map(|(&old, &new)| Change::Replace(old, new))
        .collect()
}
