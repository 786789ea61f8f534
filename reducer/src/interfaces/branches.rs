//! Ops with successors.

use std::ops::Range;

use mlir_hunt_ir::{Attribute, Op};
use mlir_hunt_ops::definition;

use crate::dialect::Dialect;

/// How the switches of all dialects divide their last group of operands among their cases.
const CASE_SEGMENTS: &str = "case_operand_segments";

/// Whether the op goes to one block, and hands it all its operands.
pub fn is_jump(op: &Op) -> bool {
    op.successors.len() == 1
        && match definition(&op.name) {
            Some(definition) => Dialect::of(op).jump == Some(definition.name),
            None => op.segment_ranges().next().is_none(),
        }
}

pub fn is_switch(op: &Op) -> bool {
    op.attribute(CASE_SEGMENTS).is_some()
}

/// Removes an operand of any op. It also shrinks the case of a switch that held it.
pub fn remove_operand(op: &mut Op, position: usize) {
    if let Some(cases) = op.attribute(CASE_SEGMENTS).and_then(Attribute::as_integers).map(<[_]>::len)
        && let Some(from_end) =
            successor_operands(op).iter().rev().take(cases).position(|it| it.contains(&position))
        && let Some(Attribute::IntegerArray(lengths, _)) = op.attribute_mut(CASE_SEGMENTS)
    {
        lengths[cases - 1 - from_end] -= 1;
    }
    op.remove_operand(position);
}

/// To stand in place of `branch`, and still without its operands.
pub fn jump(branch: &Op, block: usize) -> Op {
    Op::new(Dialect::of(branch).own_or_fallback(|it| it.jump)).with_successors(&[block])
}

/// Where the arguments for each successor lie among a branch's operands. The first group chooses among them.
pub fn successor_operands(branch: &Op) -> Vec<Range<usize>> {
    if is_jump(branch) {
        return std::iter::once(0..branch.operands.len()).collect();
    }
    let mut segments: Vec<Range<usize>> = branch.segment_ranges().skip(1).collect();
    if let Some(lengths) = branch.attribute(CASE_SEGMENTS).and_then(Attribute::as_integers) {
        let mut start = segments.pop().map_or(0, |cases| cases.start);
        for &length in lengths {
            let end = start.saturating_add(length as usize);
            segments.push(start..end);
            start = end;
        }
    }
    segments
}
