//! Handles that go into functions and come out of them.

use super::ASYNC_HANDLES_ACROSS_CALLS;
use crate::Generator;
use crate::dialect::Passed;
use crate::dialects::func::call_new;
use crate::feature::CORE_REPEATED_OPERANDS;

pub fn pass_arguments(g: &mut Generator) -> Option<Passed> {
    let passed = pass_results(g).filter(|passed| !passed.values.is_empty())?;
    g.used.insert(ASYNC_HANDLES_ACROSS_CALLS);
    Some(passed)
}

pub fn pass_results(g: &mut Generator) -> Option<Passed> {
    g.has(ASYNC_HANDLES_ACROSS_CALLS).then_some(())?;
    let handles = g.take_handles(2, CORE_REPEATED_OPERANDS, |_| true);
    Some(Passed::new(
        handles,
        |handle| handle.value,
        |g, handle, value| g.scope.of.asynchronous.handles.push(handle.renamed(value)),
    ))
}

/// A call where there is a handle to pass.
pub fn call_with_handles(g: &mut Generator) -> Option<()> {
    g.scope.of.asynchronous.handles.last()?;
    call_new(g)
}
