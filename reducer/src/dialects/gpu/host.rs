//! Moves a kernel's code to the host. A fault that survives that is not about the GPU.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::gpu::{Launch, Memcpy, Printf, Terminator};
use mlir_hunt_ops::{OpExt, memref, scf};

use super::is_own;
use crate::analysis::Analysis;
use crate::dialects::vector::print;
use crate::edit::{Change, Edit};

/// One thread runs on the host, and prints what it would have stored. What it read becomes constants.
pub fn run_on_host(analysis: &Analysis) -> Vec<Edit> {
    let mut edit = Vec::new();
    for op in analysis.ops().filter(|op| is_own(op)) {
        let copied_to = op.view().map(Memcpy::dst).and_then(|target| analysis.definer(target));
        edit.extend(copied_to.map(|definer| Change::erase(analysis.site(definer))));
        edit.push(Change::Splice(analysis.site(op), Vec::from_iter(op.view().map(as_region))));
    }
    if edit.is_empty() { Vec::new() } else { vec![edit] }
}

fn as_region(launch: Launch) -> Op {
    let mut region = scf::ExecuteRegion::build().body(launch.body().clone()).finish();
    region.blocks_mut().take(1).for_each(|entry| entry.arguments.clear());
    let captures = region.captures();
    region.walk_blocks_mut(&mut |block| {
        block.ops = std::mem::take(&mut block.ops).into_iter().flat_map(|op| on_host(op, &captures)).collect()
    });
    region
}

fn on_host(op: Op, captures: &[Value]) -> Vec<Op> {
    if let Some(store) = op.view::<memref::Store>().filter(|store| captures.contains(&store.memref())) {
        vec![print(store.value())]
    } else if let Some(printf) = op.view::<Printf>() {
        printf.args().iter().copied().map(print).collect()
    } else if op.isa::<Terminator>() {
        vec![scf::Yield::build().finish()]
    } else if is_own(&op) {
        Vec::new()
    } else {
        vec![op]
    }
}
