//! Waiting for a handle, and failing so that a wait meets an error.

use super::Waiting;
use crate::Generator;
use crate::dialects::cf::assert;
use crate::feature::CORE_REPEATED_OPERANDS;

pub fn await_any(g: &mut Generator) -> Option<()> {
    let [can_wait, can_wait_for_error] = [false, true].map(|is_fallible| g.can_wait_for(is_fallible));
    let handle = g
        .take_handles(1, CORE_REPEATED_OPERANDS, |handle| {
            if handle.is_fallible { can_wait_for_error } else { can_wait }
        })
        .pop()?;
    g.wait_for(&handle);
    Some(())
}

/// An await that looks as if an earlier one had made it redundant, though that one may not run.
pub fn await_in_branch_first(g: &mut Generator) -> Option<()> {
    (g.context.of.asynchronous.waiting == Waiting::Blocks).then_some(())?;
    let handle =
        g.take_handles(1, CORE_REPEATED_OPERANDS, |it| !it.is_fallible && !it.has_payload()).pop()?;
    let condition = g.condition();
    g.guarded(condition, &[], |g| Vec::from_iter(g.emit_await(&handle)));
    g.wait_for(&handle);
    Some(())
}

/// An assertion that may well fail.
pub fn assertion(g: &mut Generator) -> Option<()> {
    g.context.of.asynchronous.may_fail.then_some(())?;
    let condition = g.condition();
    assert(g, condition)
}
