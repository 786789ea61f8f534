//! Ops with regions, and their terminators.

use mlir_hunt_ir::{Block, Op, Region, Value};
use mlir_hunt_ops::{OpExt, Trait, definition};

use crate::dialect::Dialect;

/// Whether `last`, the last op of a block of `parent`, is a terminator. Some blocks have none.
pub fn is_terminator(last: &Op, parent: &Op) -> bool {
    match definition(&last.name) {
        Some(definition) => definition.traits.contains(&Trait::Terminator),
        None => !last.successors.is_empty() || is_sink(last) && !parent.has(Trait::NoTerminator),
    }
}

fn is_sink(op: &Op) -> bool {
    op.results.is_empty() && op.symbol_name().is_none() && op.blocks().next().is_none()
}

/// The ops of a block of `parent`, but for its terminator.
pub fn body<'m>(block: &'m Block, parent: &Op) -> &'m [Op] {
    match block.ops.split_last() {
        Some((last, others)) if is_terminator(last, parent) => others,
        _ => &block.ops,
    }
}

/// The terminators that leave the op's regions.
pub fn exits(op: &Op) -> impl Iterator<Item = &Op> {
    op.blocks().filter_map(|block| block.ops.last()).filter(|last| last.successors.is_empty())
}

/// For a region that moves to an op of another kind.
pub fn rename_terminators(region: &mut Region, from: &str, to: &str) {
    let terminators = region.blocks.iter_mut().filter_map(|block| block.ops.last_mut());
    terminators.filter(|last| last.is(from)).for_each(|last| last.name = to.into());
}

/// The arguments of a block of `op` that its last operands may initialise.
pub fn carried_arguments<'m>(block: &'m Block, op: &Op) -> &'m [Value] {
    block.arguments.get((Dialect::of(op).induction_variables)(op).len()..).unwrap_or_default()
}

/// An undeclared op may be, unless it is seen to use a value from outside.
pub fn may_be_isolated(op: &Op, is_defined: impl Fn(&Value) -> bool) -> bool {
    op.symbol_name().is_some()
        || match definition(&op.name) {
            Some(definition) => definition.traits.contains(&Trait::IsolatedFromAbove),
            None => !Dialect::of(op).has_open_regions && !op.captures().iter().any(is_defined),
        }
}
