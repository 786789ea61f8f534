//! `memref`.

use mlir_hunt_interpreter::{Facts, Fault};
use mlir_hunt_ops::memref;

use super::Dialect;
use crate::Case;

pub const DIALECT: Dialect = Dialect {
    open_contracts: &[(
        "which atomic operations a conversion must lower without the help of another pass",
        |it, _| {
            matches!(it.unlowered_op.as_deref(), Some(memref::AtomicRMW::NAME | memref::AtomicYield::NAME))
        },
    )],
    ..Dialect::EMPTY
};

/// The passes after which every buffer is to be freed.
const DEALLOCATING_PASSES: [&str; 2] =
    ["buffer-deallocation-pipeline", "ownership-based-buffer-deallocation"];

impl Case {
    /// A buffer that the output of the pass at `step` leaks, if that pass or an earlier one has promised to free it.
    pub(crate) fn leak_of_buffers<'f>(&self, step: usize, facts: &'f Facts) -> Option<&'f Fault> {
        let is_promised =
            self.pipeline.passes[..=step].iter().any(|pass| DEALLOCATING_PASSES.contains(&&*pass.name));
        facts.memref.leak.as_ref().filter(|_| is_promised)
    }
}
