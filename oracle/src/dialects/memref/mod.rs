//! `memref`.

mod inputs;

use mlir_hunt_interpreter::{Facts, Fault};
use mlir_hunt_ops::memref;

use super::Dialect;
use crate::{Case, Role};

pub const DIALECT: Dialect = Dialect {
    open_contracts: &[(
        "which atomic operations a conversion must lower without the help of another pass",
        |it, _| {
            matches!(it.unlowered_op.as_deref(), Some(memref::AtomicRMW::NAME | memref::AtomicYield::NAME))
        },
    )],
    ..Dialect::EMPTY
};

impl Case {
    /// A buffer that the output of the pass at `step` leaks, if that pass or an earlier one has promised to free it.
    pub(crate) fn leak_of_buffers<'f>(&self, step: usize, facts: &'f Facts) -> Option<&'f Fault> {
        let is_promised = self.pipeline.passes[..=step].iter().any(|pass| pass.has_role(Role::Deallocates));
        facts.memref.leak.as_ref().filter(|_| is_promised)
    }
}
