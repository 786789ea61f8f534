//! Memory that compiled code may share, though it is copied here.
//!
//! A buffer from which a tensor was read is *lent*. A write to it, or its end, makes [stale](crate::tensor) all tensors that
//! were made since, and the buffers that were made of those. A buffer and its clone may not be written while both live.

use mlir_hunt_ir::{Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::datum::Taint;
use crate::descriptor::Address;
use crate::dialect::DialectState;
use crate::outcome::{Checked, Ending, Fault, unspecified};
use crate::race::Mode;
use crate::step::Step;
use crate::world::World;

#[derive(Default)]
pub struct State<'m> {
    /// For each lent allocation, the serial of the first tensor that may depend on it.
    lent: FxHashMap<usize, u64>,
    /// The allocations that stand for tensors, each with the serial of the next tensor at that time.
    buffers_of_tensors: Vec<(u64, usize)>,
    /// For each allocation, those that it is a clone of or was cloned to, with the op that did so.
    clones: FxHashMap<usize, Vec<(usize, &'m Op)>>,
    mutated_clone: Option<&'m Op>,
    /// By [`crate::tensor::Tensor::allocation`].
    pub freed_tensors: FxHashSet<u64>,
}

impl DialectState for State<'_> {
    type PerTask = ();
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}

pub fn lend(world: &mut World, allocation: usize) {
    world.state.bufferization.lent.entry(allocation).or_insert(world.tensors.now());
}

pub fn note_buffer_of_tensor(world: &mut World, allocation: usize) {
    world.state.bufferization.buffers_of_tensors.push((world.tensors.now(), allocation));
}

pub fn note_clone(step: &mut Step, source: usize, clone: usize) {
    for (allocation, other) in [(source, clone), (clone, source)] {
        step.world.state.bufferization.clones.entry(allocation).or_default().push((other, step.op));
    }
}

pub fn make_stale_since(world: &mut World, serial: u64) {
    world.tensors.make_stale_since(serial);
    while let Some((_, allocation)) = world.state.bufferization.buffers_of_tensors.pop_if(|it| it.0 > serial)
    {
        world.memory.taint(allocation, Taint::UNSPECIFIED);
    }
}

pub fn before_free(world: &mut World, allocation: usize) {
    if let Some(serial) = world.state.bufferization.lent.remove(&allocation) {
        make_stale_since(world, serial);
    }
}

pub fn before_access(world: &mut World, Address { allocation, .. }: Address, mode: Mode) -> Mode {
    let state = &mut world.state.bufferization;
    if mode.only_reads() || state.lent.is_empty() && state.clones.is_empty() {
        return mode;
    }
    let mut others = state.clones.remove(&allocation).into_iter().flatten();
    let alive = others.find(|&(other, _)| world.memory.storage(other).is_some());
    state.mutated_clone = state.mutated_clone.or(alive.map(|(_, op)| op));
    before_free(world, allocation);
    mode
}

/// The documentation calls this undefined. But the deallocation passes clone buffers without regard to later writes, and
/// their clones are lowered to copies, so it is only taken as open.
pub fn check_clones(step: &mut Step) -> Checked<()> {
    let Some(op) = step.world.state.bufferization.mutated_clone else { return Ok(()) };
    step.op = op;
    unspecified("a buffer or its clone is written while both are alive")
}
