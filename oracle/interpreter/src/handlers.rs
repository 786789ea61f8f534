//! Handlers, and parts of them, that any dialect can use.

use crate::outcome::{FaultKind, OrUnsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

/// A terminator that hands its operands to the op that owns the region.
pub fn leave<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.take_all(&step.op.operands).map(Flow::Leave)
}

/// For an op that MLIR calls pure though its documentation makes some operands undefined. A pass may move it to where
/// it gets those, and is not to blame.
pub fn speculatable(mut next: Next) -> Next {
    if let Err(fault) = &mut next
        && fault.kind == FaultKind::Undefined
    {
        fault.kind = FaultKind::Unspecified;
    }
    next
}

/// A declaration, which control never reaches.
pub fn declaration<'m>(_: &mut Step<'_, 'm>) -> Next<'m> {
    None.or_unsupported()
}
