//! Finds the buffers that a program never frees. That is no fault, unless a pass has promised to free them.

use mlir_hunt_ir::{Module, Op};
use mlir_hunt_ops::bufferization;

use crate::outcome::{Checked, Fault, FaultKind};
use crate::race::Side;
use crate::step::Step;
use crate::world::World;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facts {
    /// At the op that allocated the first buffer that was still alive at the end.
    pub leak: Option<Fault>,
}

#[derive(Default)]
pub struct Heap<'m> {
    allocations: Vec<(usize, &'m Op)>,
    leaked_by: Option<&'m Op>,
}

pub fn note_allocation(step: &mut Step, allocation: usize) {
    if step.task.side == Side::Host && step.op.attribute(bufferization::MANUAL_DEALLOCATION).is_none() {
        step.world.state.memref.heap.allocations.push((allocation, step.op));
    }
}

pub fn find_leak(world: &mut World) -> Checked<()> {
    let heap = &mut world.state.memref.heap;
    heap.leaked_by = heap.allocations.iter().find(|it| world.memory.storage(it.0).is_some()).map(|it| it.1);
    Ok(())
}

impl Heap<'_> {
    pub fn facts(&self, module: &Module) -> Facts {
        let leak = |op| Fault {
            position: module.position(op),
            ..Fault::new(FaultKind::Lifetime, "a buffer is never freed")
        };
        Facts { leak: self.leaked_by.map(leak) }
    }
}
