//! Takes away a construct, or makes it a simpler one.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::acc::{
    Clauses, Group, KernelEnvironment, KernelsOrParallel, Loop, Serial, Terminator, Yield,
};

use super::clauses::{data_clauses, erase_clause};
use crate::analysis::Analysis;
use crate::edit::{Change, Edit};

/// A construct goes with all its clauses, and leaves its body or nothing.
pub fn drop_constructs(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops().filter(|op| !op.groups().is_empty() && data_clauses(op).next().is_some()) {
        let has_one_block = op.blocks().count() == 1 && !op.isa::<KernelEnvironment>();
        let hoist = has_one_block.then(|| Change::Hoist(analysis.site(op), 0));
        for change in hoist.into_iter().chain([Change::erase(analysis.site(op))]) {
            let clauses = data_clauses(op).flat_map(|clause| erase_clause(analysis, clause));
            edits.push(clauses.chain([change]).collect());
        }
    }
    edits
}

/// A loop loses one induction variable, and the tile size for it.
pub fn drop_axes(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for nest in analysis.views::<Loop>().filter(|nest| nest.lower_bound().len() > 1) {
        let smaller = (0..nest.lower_bound().len()).filter_map(|axis| without_axis(nest, axis));
        edits.extend(smaller.map(|smaller| vec![Change::Splice(analysis.site(&nest), vec![smaller])]));
    }
    edits
}

fn without_axis(nest: Loop, axis: usize) -> Option<Op> {
    let mut smaller = Op::clone(&nest);
    for group in [Group::Lower, Group::Upper, Group::Step, Group::Tile] {
        smaller = smaller.without(group).with(group, &all_but(nest.clause(group).unwrap_or_default(), axis));
    }
    let mut body = nest.body().clone();
    body.blocks.iter_mut().take(1).for_each(|entry| entry.arguments = all_but(&entry.arguments, axis));
    Loop::edit(&mut smaller)?
        .inclusive_upperbound(nest.inclusive_upperbound().map(|flags| all_but(flags, axis)))
        .collapse(None)
        .collapse_device_type(None)
        .body(body);
    Some(smaller)
}

fn all_but<T: Copy>(items: &[T], position: usize) -> Vec<T> {
    items.iter().enumerate().filter(|&(other, _)| other != position).map(|(_, &item)| item).collect()
}

/// `parallel` and `kernels` become `serial`, which has the least to explain.
pub fn serialise(analysis: &Analysis) -> Vec<Edit> {
    let edit = |it: KernelsOrParallel| Some(vec![Change::Splice(analysis.site(&it), vec![as_serial(it)?])]);
    analysis.views().filter_map(edit).collect()
}

fn as_serial(construct: KernelsOrParallel) -> Option<Op> {
    let mut body = construct.body().clone();
    let ends = body.blocks.iter_mut().filter_map(|block| block.ops.last_mut());
    ends.filter(|last| last.isa::<Terminator>()).for_each(|last| *last = Yield::build().finish());
    let mut serial = Serial::build().body(body).finish();
    for &group in serial.groups() {
        if let Some(operands) = construct.clause(group) {
            serial = serial.with(group, operands);
        }
    }
    Serial::edit(&mut serial)?.default_attr(construct.default_attr()).combined(construct.combined());
    Some(serial)
}
