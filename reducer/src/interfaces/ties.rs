//! Results that take over the storage of an operand, or of a function's parameter.

use std::collections::BTreeSet;
use std::ops::Range;

use mlir_hunt_ir::{Attribute, Module, Op, Type};

use super::lists::remove_all;

/// For each result, the position of its operand in one group, or [`UNTIED`].
pub const TIED_OPERANDS: &str = "tied_operands";
const UNTIED: i128 = -1;

/// The first group that is not only of sizes.
pub fn tiable_operands(op: &Op, module: &Module) -> Range<usize> {
    let has_storage = |group: &Range<usize>| {
        op.operands.get(group.clone()).into_iter().flatten().any(|&it| *module.type_of(it) != Type::Index)
    };
    op.segment_ranges().find(has_storage).unwrap_or(0..op.operands.len())
}

/// The position among all operands of that to which a result is tied.
pub fn tied_operand(op: &Op, module: &Module, result: usize) -> Option<usize> {
    let position = op.attribute(TIED_OPERANDS)?.as_array()?.get(result)?.as_integer()?;
    tiable_operands(op, module).nth(position.try_into().ok()?)
}

/// Allows for the loss of these tiable operands and of these results. A result that loses its operand is untied.
pub fn renumber_ties(op: &mut Op, operands: &BTreeSet<usize>, results: &BTreeSet<usize>) {
    let Some(Attribute::Array(ties)) = op.attribute_mut(TIED_OPERANDS) else { return };
    remove_all(ties, results);
    for tie in ties {
        if let Attribute::Integer(tie, _) = tie
            && let Ok(old) = usize::try_from(*tie)
        {
            *tie =
                if operands.contains(&old) { UNTIED } else { (old - operands.range(..old).count()) as i128 };
        }
    }
}
