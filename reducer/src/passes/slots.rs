//! Drops a slot: one of the values that pass through an op with regions, at every place where it shows.
//!
//! The usual ways to pass a value are here, for dialects to name in their tables.

use mlir_hunt_ir::Op;

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::regions::{carried_arguments, exits};

/// An edit for each slot of one kind. `None` for an op that is malformed.
pub type Slots = fn(&Analysis, &Op) -> Option<Vec<Edit>>;

fn registered(op: &Op) -> impl Iterator<Item = Slots> {
    Dialect::of(op).slots.iter().filter(|(name, _)| op.is(name)).map(|&(_, slots)| slots)
}

pub fn has_registered_slots(op: &Op) -> bool {
    registered(op).next().is_some()
}

pub fn drop_slots(analysis: &Analysis) -> Vec<Edit> {
    let edits = |op| registered(op).filter_map(move |slots| slots(analysis, op)).flatten();
    analysis.ops().filter(|op| !op.regions.is_empty()).flat_map(edits).collect()
}

/// An op that is in no table most often has the results that its regions yield, or hands its last operands in.
pub fn guess_slots(analysis: &Analysis) -> Vec<Edit> {
    let unknown = analysis.ops().filter(|op| !op.regions.is_empty() && !has_registered_slots(op));
    unknown.flat_map(|op| [yielded(analysis, op), handed_in(analysis, op)]).flatten().flatten().collect()
}

/// The op's last results are what its regions yield.
pub fn yielded(analysis: &Analysis, op: &Op) -> Option<Vec<Edit>> {
    let count = exits(op).map(|exit| exit.operands.len()).min()?;
    let results = op.results.get(op.results.len().checked_sub(count)?..)?.iter().enumerate();
    let edit = |(slot, &result)| {
        let operands = exits(op).map(|exit| Change::DropOperand(analysis.site(exit), slot));
        operands.chain([Change::DropValue(result)]).collect()
    };
    Some(results.map(edit).collect())
}

/// The op's last operands become its region's arguments. Each of the rest can go alone.
pub fn handed_in(analysis: &Analysis, op: &Op) -> Option<Vec<Edit>> {
    let arguments = &op.blocks().next()?.arguments;
    let first = op.operands.len().checked_sub(arguments.len())?;
    let edit = |position: usize| {
        let argument = position.checked_sub(first).map(|slot| Change::DropValue(arguments[slot]));
        argument.into_iter().chain([Change::DropOperand(analysis.site(op), position)]).collect()
    };
    Some((0..op.operands.len()).map(edit).collect())
}

/// The op's last operands start values that each iteration yields to the next, and the last to the op's results.
pub fn carried(analysis: &Analysis, op: &Op) -> Option<Vec<Edit>> {
    let first = op.operands.len().checked_sub(op.results.len())?;
    let arguments = carried_arguments(op.blocks().next()?, op);
    let mut edits = yielded(analysis, op)?;
    for ((edit, &argument), position) in edits.iter_mut().zip(arguments).zip(first..) {
        edit.extend([
            Change::DropOperand(analysis.site(op), position),
            Change::DropValue(argument),
            Change::Replace(argument, op.operands[position]),
        ]);
    }
    Some(edits)
}
