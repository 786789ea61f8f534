//! Loads, stores, atomics and copies, where no race is possible.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::Keyword;
use mlir_hunt_ops::arith::AtomicRMWKind;

use super::{MEMREF_VIEWS, views};
use crate::Generator;
use crate::buffer::Buffer;
use crate::builder::{is_float, width_of};
use crate::ordering::Mode;

/// Those of some element.
fn indices_in(g: &mut Generator, buffer: &Buffer) -> Vec<Value> {
    buffer.sizes.iter().map(|&size| g.index_below(size)).collect()
}

pub fn load(g: &mut Generator) -> Option<()> {
    let buffer = g.buffer_for(Mode::Read, |_| true)?;
    let indices = indices_in(g, &buffer);
    let loaded = g.load(buffer.value, &indices);
    g.define(loaded)
}

pub fn store(g: &mut Generator) -> Option<()> {
    let buffer = g.buffer_for(Mode::Write, |_| true)?;
    let (value, indices) = (g.value(&buffer.element), indices_in(g, &buffer));
    g.store(value, buffer.value, &indices);
    Some(())
}

/// What store-to-load forwarding looks for, with a store in between that may well be to the same element.
pub fn store_then_load(g: &mut Generator) -> Option<()> {
    let buffer = g.buffer_for(Mode::Write, |_| true)?;
    if g.has(MEMREF_VIEWS) && g.one_in(2) {
        let view = g.pick(&[views::cast, views::subview]);
        view(g);
    }
    let other =
        g.buffer_for(Mode::Write, |other| other.root == buffer.root).unwrap_or_else(|| buffer.clone());
    let indices = indices_in(g, &buffer);
    let has_same_indices = other.sizes == buffer.sizes && g.one_in(2);
    let other_indices = if has_same_indices { indices.clone() } else { indices_in(g, &other) };
    let [first, second] = [&buffer, &other].map(|it| g.value(&it.element));
    g.store(first, buffer.value, &indices);
    g.store(second, other.value, &other_indices);
    g.record_access(buffer.root, Mode::Read);
    let loaded = g.load(buffer.value, &indices);
    g.define(loaded)
}

/// Either alone with the buffer, and then its result counts, or one of many that commute.
pub fn atomic(g: &mut Generator) -> Option<()> {
    use AtomicRMWKind::*;
    // Those that commute come first.
    const INTEGER_KINDS: [AtomicRMWKind; 10] = [Addi, Andi, Maxs, Maxu, Mins, Minu, Ori, Xori, Muli, Assign];
    const FLOAT_KINDS: [AtomicRMWKind; 5] = [Maximumf, Minimumf, Addf, Mulf, Assign];
    let (is_alone, of_floats) = (g.one_in(2), g.one_in(4));
    let (kinds, commuting) = if of_floats { (&FLOAT_KINDS[..], 2) } else { (&INTEGER_KINDS[..], 9) };
    let kind =
        if g.one_in(2) { g.pick(if is_alone { kinds } else { &kinds[..commuting] }) } else { kinds[0] };
    g.has_atomic(kind).then_some(())?;
    // A device has no atomics on its stack.
    let is_on_device = g.context.is_on_device;
    let fits = |buffer: &Buffer| {
        is_float(&buffer.element) == of_floats
            && !(is_on_device && buffer.is_on_stack)
            && buffer.element != Type::Index
            && matches!(width_of(&buffer.element), 8 | 16 | 32 | 64)
    };
    let buffer = g.buffer_for(if is_alone { Mode::Write } else { Mode::Atomic(kind.position()) }, fits)?;
    let (value, indices) = (g.value(&buffer.element), indices_in(g, &buffer));
    let old = g.atomic_rmw(kind, value, buffer.value, &indices);
    if is_alone { g.define(old) } else { Some(()) }
}

pub fn copy(g: &mut Generator) -> Option<()> {
    // The lowering calls the host's library.
    (!g.context.is_on_device).then_some(())?;
    let target = g.buffer_for(Mode::Write, |_| true)?;
    let source = g.buffer_for(Mode::Read, |source| {
        source.root != target.root && (&source.sizes, &source.element) == (&target.sizes, &target.element)
    });
    let (from, to) = match source {
        Some(source) => (source, target),
        None => (target.clone(), g.new_buffer(&target.sizes, &target.element)),
    };
    g.copy(from.value, to.value);
    Some(())
}
