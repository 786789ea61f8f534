//! `memref`.

mod inputs;

use std::collections::HashSet;

use mlir_hunt_interpreter::{Facts, Fault, FaultKind};
use mlir_hunt_ir::{Module, Type, Value};
use mlir_hunt_ops::{OpExt, func, memref};

use super::Dialect;
use crate::suppression::WrongOutput;
use crate::{Case, Kind, Role};

pub const DIALECT: Dialect = Dialect {
    open_contracts: &[
        ("which atomic operations a conversion must lower without the help of another pass", |it, _| {
            matches!(it.unlowered_op.as_deref(), Some(memref::AtomicRMW::NAME | memref::AtomicYield::NAME))
        }),
        ("whether a result that becomes an argument may be a buffer that the caller has too", |it, case| {
            (it.kind, &*it.pass) == (Kind::WrongResult, "buffer-results-to-out-params")
                && may_return_shared_buffer(&case.program)
        }),
    ],
    ..Dialect::EMPTY
};

/// Tensors have no identity, so a program on those keeps its result whichever buffers are copied.
pub fn copied_result(it: &WrongOutput) -> Option<&'static str> {
    (it.pass.has_role(Role::Deallocates)
        && it.fault == Some(FaultKind::Unspecified)
        && may_return_shared_buffer(it.program))
    .then_some("a function returns a buffer that it does not own, and the program can tell that from a copy")
}

fn may_return_shared_buffer(program: &Module) -> bool {
    let allocations = program.ops().filter(|op| op.isa::<memref::Alloc>());
    let allocated: HashSet<&Value> = allocations.flat_map(|op| &op.results).collect();
    let is_shared =
        |value: &Value| matches!(program.type_of(*value), Type::MemRef(_)) && !allocated.contains(value);
    program.ops().any(|op| op.isa::<func::Return>() && op.operands.iter().any(is_shared))
}

impl Case {
    /// A buffer that the output of the pass at `step` leaks, if that pass or an earlier one has promised to free it.
    pub(crate) fn leak_of_buffers<'f>(&self, step: usize, facts: &'f Facts) -> Option<&'f Fault> {
        let is_promised = self.pipeline.passes[..=step].iter().any(|pass| pass.has_role(Role::Deallocates));
        facts.memref.leak.as_ref().filter(|_| is_promised)
    }
}
