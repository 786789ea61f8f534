//! Tasks that update one cell in turn, each ordered after the last by a single edge.
//!
//! Tasks that are made one by one seldom touch the same memory, and mostly have several reasons to be in order. So a pass
//! could lose an edge between them unnoticed.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith;

use super::tasks::{may_spawn, spawn_after};
use super::{ASYNC_AWAITS, ASYNC_VALUE_OPERANDS, Handle};
use crate::Generator;
use crate::dialects::memref::{MEMREF_BUFFERS, allocation, fixed_type};

pub fn relay(g: &mut Generator) -> Option<()> {
    may_spawn(g).filter(|()| g.can_wait_for(false) && g.has(MEMREF_BUFFERS))?;
    // No other production sees it, so it needs no claims.
    let ty = fixed_type(&[], &Type::I32, None);
    let (cell, first) = (g.emit_one(allocation(false, &[]), &ty), g.value(&Type::I32));
    g.store(first, cell, &[]);
    let mut last = spawn_update(g, cell, Default::default(), None);
    for _ in 0..g.within(1..=2) {
        let token = last.remove(0);
        let value = last.iter().position(Handle::has_payload).filter(|_| g.tries(ASYNC_VALUE_OPERANDS, 2));
        let next = match value {
            Some(position) => spawn_update(g, cell, [Vec::new(), vec![last.remove(position)]], None),
            None if g.tries(ASYNC_AWAITS, 3) => spawn_update(g, cell, Default::default(), Some(token)),
            None => spawn_update(g, cell, [vec![token], Vec::new()], None),
        };
        g.scope.of.asynchronous.handles.extend(std::mem::replace(&mut last, next));
    }
    g.wait_for(&last.remove(0));
    g.scope.of.asynchronous.handles.extend(last);
    let result = g.load(cell, &[]);
    g.dealloc(cell);
    g.define(result)
}

/// The updates do not commute, so a wrong order shows in the result.
fn spawn_update(
    g: &mut Generator,
    cell: Value,
    inputs: [Vec<Handle>; 2],
    awaited: Option<Handle>,
) -> Vec<Handle> {
    spawn_after(g, inputs, false, true, |g| {
        awaited.iter().for_each(|handle| g.wait_for(handle));
        let (old, addend) = (g.load(cell, &[]), g.value(&Type::I32));
        let scaled = g.compute_with(arith::MulI::NAME, old, 3);
        let new = g.compute(arith::AddI::NAME, &[scaled, addend]);
        g.store(new, cell, &[]);
    })
}
