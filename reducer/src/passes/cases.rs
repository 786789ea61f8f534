//! Drops a case of a switch. The default comes first, among successors and among regions.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::definition;

use crate::analysis::Analysis;
use crate::edit::{Change, Edit};
use crate::interfaces::branches::{is_switch, successor_operands};
use crate::interfaces::lists::lists;

/// A list has an entry for each case, as their values do, or also for the default, as weights do.
fn drop_entries(analysis: &Analysis, switch: &Op, ways: usize, way: usize) -> Edit {
    let entry = |(name, length): (&str, usize)| {
        let left_out = ways.checked_sub(length).filter(|&count| count <= 1)?;
        Some(Change::DropEntry(analysis.site(switch), name.to_owned(), way - left_out))
    };
    lists(switch).filter_map(entry).collect()
}

/// Of a switch that has a region for each.
pub fn regions(analysis: &Analysis, switch: &Op) -> Option<Vec<Edit>> {
    let ways = switch.regions.len();
    lists(switch).find(|&(_, length)| length + 1 == ways)?;
    let edit = |way| {
        let mut edit = drop_entries(analysis, switch, ways, way);
        edit.push(Change::DropRegion(analysis.site(switch), way));
        edit
    };
    Some((1..ways).map(edit).collect())
}

fn successors(analysis: &Analysis, switch: &Op) -> Vec<Edit> {
    let (site, ways) = (analysis.site(switch), switch.successors.len());
    let edit = |(way, operands): (usize, std::ops::Range<usize>)| {
        let mut edit = drop_entries(analysis, switch, ways, way);
        let operands = operands.take_while(|&position| position < switch.operands.len());
        edit.extend(operands.map(|position| Change::DropOperand(site, position)));
        edit.push(Change::DropSuccessor(site, way));
        edit
    };
    (0..ways).zip(successor_operands(switch)).skip(1).map(edit).collect()
}

/// A declared op with regions has its cases among its dialect's slots.
pub fn drop_cases(analysis: &Analysis) -> Vec<Edit> {
    let edits = |op: &Op| match definition(&op.name) {
        _ if is_switch(op) => Some(successors(analysis, op)),
        Some(_) => None,
        None => regions(analysis, op),
    };
    analysis.ops().filter_map(edits).flatten().collect()
}
