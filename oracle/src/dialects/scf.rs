//! `scf`.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::{OpExt, scf};

use super::Dialect;
use crate::deduplication::Label;

pub const DIALECT: Dialect = Dialect { label: |op, _| label(op), ..Dialect::EMPTY };

fn label(op: &Op) -> Option<Label> {
    if let Some(for_loop) = op.view::<scf::For>() {
        Some(Label::of(op).with("unsigned", for_loop.unsigned_cmp()))
    } else if let Some(parallel) = op.view::<scf::Parallel>() {
        Some(Label::of(op).with("nest", parallel.step().len() > 1))
    } else {
        let reduces_nothing = op.view::<scf::Reduce>()?.reductions().is_empty();
        Some(Label { is_only_terminator: reduces_nothing, ..Label::of(op) })
    }
}
