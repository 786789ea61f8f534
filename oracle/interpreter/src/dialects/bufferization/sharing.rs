//! Memory that compiled code may share, though it is copied here.
//!
//! A buffer from which a tensor was read is *lent*. A write to it, or its end, makes [stale](crate::tensor) all tensors that
//! were made since, and the buffers that were made of those. A buffer and its clone may not be written while both live.

use mlir_hunt_ir::{Module, Op};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::datum::Taint;
use crate::descriptor::{Address, MemRef};
use crate::dialect::DialectState;
use crate::outcome::{Checked, Ending, Fault, unspecified};
use crate::race::Mode;
use crate::step::Step;
use crate::world::World;

#[derive(Default)]
pub struct State<'m> {
    /// For each lent allocation, the serial of the first tensor that may depend on it, and the views that were read.
    lent: FxHashMap<usize, (u64, Vec<MemRef>)>,
    /// The results of `to_buffer`, each with the number of updates of tensors before it. A later one may be done in it.
    exposed: FxHashMap<usize, u64>,
    /// The allocations that were accessed once there were tensors.
    accessed: FxHashSet<usize>,
    clone_results: FxHashSet<usize>,
    changes_lent_concurrently: bool,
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

pub fn lend(world: &mut World, view: &MemRef) {
    let (_, views) =
        world.state.bufferization.lent.entry(view.allocation).or_insert((world.tensors.now(), Vec::new()));
    if !views.contains(view) {
        views.push(view.clone());
    }
}

pub fn expose(world: &mut World, allocation: usize) {
    world.state.bufferization.exposed.insert(allocation, world.tensors.updates.get());
}

/// A tensor may be computed in its destination, and with `restrict` from its very beginning.
pub fn check_destination(world: &World, view: &MemRef, is_restrict: bool) -> Checked<()> {
    let State { lent, accessed, .. } = &world.state.bufferization;
    match lent.get(&view.allocation) {
        Some((_, views)) if is_restrict || views.iter().any(|it| it != view) => {
            unspecified("a tensor is materialised in memory that another tensor may share")
        }
        _ if is_restrict && accessed.contains(&view.allocation) => {
            unspecified("a `restrict` destination is accessed while its tensor may be computed in it")
        }
        _ => Ok(()),
    }
}

/// Whether compiled code may use another allocation in its place.
pub fn may_be_shared(world: &World, allocation: usize) -> bool {
    let State { exposed, clone_results, .. } = &world.state.bufferization;
    exposed.contains_key(&allocation) || clone_results.contains(&allocation)
}

pub fn note_buffer_of_tensor(world: &mut World, allocation: usize) {
    world.state.bufferization.buffers_of_tensors.push((world.tensors.now(), allocation));
}

pub fn note_clone(step: &mut Step, source: usize, clone: usize) {
    let State { clones, clone_results, .. } = &mut step.world.state.bufferization;
    let relatives = Vec::from_iter(clones.get(&source).into_iter().flatten().map(|&(other, _)| other));
    for relative in
        relatives.into_iter().chain([source]).filter(|&it| step.world.memory.storage(it).is_some())
    {
        clones.entry(relative).or_default().push((clone, step.op));
        clones.entry(clone).or_default().push((relative, step.op));
    }
    clone_results.insert(clone);
}

pub fn make_stale_since(world: &mut World, serial: u64) {
    world.tensors.make_stale_since(serial);
    while let Some((_, allocation)) = world.state.bufferization.buffers_of_tensors.pop_if(|it| it.0 > serial)
    {
        world.memory.taint(allocation, Taint::UNSPECIFIED);
    }
}

pub fn before_free(world: &mut World, allocation: usize) {
    if let Some((serial, _)) = world.state.bufferization.lent.remove(&allocation) {
        world.state.bufferization.changes_lent_concurrently |= !world.timeline.is_sequential();
        make_stale_since(world, serial);
    }
}

pub fn before_access(world: &mut World, Address { allocation, .. }: Address, mode: Mode) -> Mode {
    let state = &mut world.state.bufferization;
    if world.tensors.now() > 0 {
        state.accessed.insert(allocation);
        let updates = world.tensors.updates.get();
        if state.exposed.get_mut(&allocation).is_some_and(|seen| std::mem::replace(seen, updates) != updates)
        {
            world.memory.taint(allocation, Taint::UNSPECIFIED);
        }
    }
    if mode.only_reads() || state.lent.is_empty() && state.clones.is_empty() {
        return mode;
    }
    let mut others = state.clones.remove(&allocation).into_iter().flatten();
    let alive = others.find(|&(other, _)| world.memory.storage(other).is_some());
    state.mutated_clone = state.mutated_clone.or(alive.map(|(_, op)| op));
    before_free(world, allocation);
    mode
}

pub fn check_at_exit(step: &mut Step) -> Checked<()> {
    if step.world.state.bufferization.changes_lent_concurrently {
        return unspecified("a buffer changes while another task may use the tensor that was read from it");
    }
    // The documentation calls this undefined. But the deallocation passes clone buffers without regard to later writes, and
    // their clones are lowered to copies, so it is only taken as open.
    let Some(op) = step.world.state.bufferization.mutated_clone else { return Ok(()) };
    step.op = op;
    unspecified("a buffer or its clone is written while both are alive")
}
