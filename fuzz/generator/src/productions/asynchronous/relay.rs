//! Tasks that update one cell in turn, each ordered after the last by a single edge.
//!
//! Tasks that are made one by one seldom touch the same memory, and mostly have several reasons to be in order. So a pass
//! could lose an edge between them unnoticed.

use mlir_hunt_ir::{Op, Shaped, Type, Value};

use super::Handle;
use super::tasks::{may_spawn, spawn_after};
use crate::{Feature, Generator};

pub fn relay(g: &mut Generator) -> Option<()> {
    may_spawn(g).filter(|()| g.can_wait_for(false) && g.has(Feature::MemrefBuffers))?;
    // No other production sees it, so it needs no claims.
    let ty = Type::MemRef(Shaped::new([], Type::I32).into());
    let (cell, first) =
        (g.emit_one(Op::new("memref.alloc").with_segments(&[&[], &[]]), &ty), g.value(&Type::I32));
    g.effect("memref.store", &[first, cell]);
    let mut last = run_leg(g, cell, Default::default(), None);
    for _ in 0..g.within(1..=2) {
        let token = last.remove(0);
        let value =
            last.iter().position(Handle::has_payload).filter(|_| g.tries(Feature::AsyncValueOperands, 2));
        let next = match value {
            Some(position) => run_leg(g, cell, [Vec::new(), vec![last.remove(position)]], None),
            None if g.tries(Feature::AsyncAwaits, 3) => run_leg(g, cell, Default::default(), Some(token)),
            None => run_leg(g, cell, [vec![token], Vec::new()], None),
        };
        g.scope.handles.extend(std::mem::replace(&mut last, next));
    }
    g.wait_for(&last.remove(0));
    g.scope.handles.extend(last);
    let result = g.convert("memref.load", &[cell], &Type::I32);
    g.effect("memref.dealloc", &[cell]);
    g.define(result)
}

/// The updates do not commute, so a wrong order shows in the result.
fn run_leg(g: &mut Generator, cell: Value, inputs: [Vec<Handle>; 2], awaited: Option<Handle>) -> Vec<Handle> {
    spawn_after(g, inputs, false, true, |g| {
        awaited.iter().for_each(|handle| g.wait_for(handle));
        let (old, addend) = (g.convert("memref.load", &[cell], &Type::I32), g.value(&Type::I32));
        let scaled = g.compute_with("arith.muli", old, 3);
        let new = g.compute("arith.addi", &[scaled, addend]);
        g.effect("memref.store", &[new, cell]);
    })
}
