//! The four atomics. Where threads meet they only make updates of one commutative kind; alone, they may do anything.

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::{Builder, acc, arith};

use super::ACC_CONDITIONS;
use super::places::{Place, Role};
use super::recipes::OPERATORS;
use crate::Generator;
use crate::dialects::memref::allocation;
use crate::ordering::Mode;

fn is_word(g: &Generator, place: &Place) -> bool {
    place.role == Role::Mutable
        && place.dims.is_empty()
        && place.prefix.is_empty()
        && [Type::I32, Type::I64].contains(&g.element_type(place))
}

/// A shared scalar that may be updated here, with the position of the operator for it.
pub fn counter(g: &mut Generator) -> Option<(Place, usize)> {
    let start = if g.one_in(2) { 0 } else { g.below(OPERATORS.len()) };
    let operators = || (0..OPERATORS.len()).map(|offset| (start + offset) % OPERATORS.len());
    let free =
        |g: &Generator, place: &Place| operators().find(|&kind| g.may_access(place.root, Mode::Atomic(kind)));
    let place = g.place_where(|g, place| {
        place.is_shared && is_word(g, place) && !g.is_redundant() && free(g, place).is_some()
    })?;
    free(g, &place).map(|kind| (place, kind))
}

fn update_op(
    g: &mut Generator,
    target: Value,
    compute: impl FnOnce(&mut Generator, Value) -> Value,
) -> Builder<acc::AtomicUpdate<'static>> {
    let old = g.fresh(&[g.type_of(target).element().clone()]);
    let body = g.region(&old, false, |g| {
        let new = compute(g, old[0]);
        g.effect(acc::Yield::NAME, &[new]);
    });
    acc::AtomicUpdate::build().x(target).body(body)
}

pub fn count(g: &mut Generator, term: Value) -> Option<()> {
    let (place, kind) = counter(g)?;
    g.record_access(place.root, Mode::Atomic(kind));
    let term = g.adapt(term, &g.element_type(&place));
    let op = update_op(g, place.value, |g, old| {
        let sides = if g.one_in(3) { [term, old] } else { [old, term] };
        g.compute(OPERATORS[kind].op, &sides)
    });
    g.emit(op, &[]);
    Some(())
}

pub fn commuting(g: &mut Generator) -> Option<()> {
    let (place, _) = counter(g)?;
    let term = g.value(&g.element_type(&place));
    count(g, term)
}

/// Any atomic, on memory that no other thread can reach.
pub fn alone(g: &mut Generator) -> Option<()> {
    let place = g.place_where(|g, place| is_word(g, place) && g.may_write(place))?;
    g.record_access(place.root, Mode::Write);
    let (target, element) = (place.value, g.element_type(&place));
    let term = g.value(&element);
    let write = acc::AtomicWrite::build().x(target).expr(term);
    let update = update_op(g, target, |g, old| match g.below(6) {
        0 => term,
        1 => old,
        2 => g.compute(arith::SubI::NAME, &[term, old]),
        3 => g.blend(old, term),
        _ => {
            let operator = g.some_operator();
            g.compute(operator.op, &[old, term])
        }
    });
    let condition = g.tries(ACC_CONDITIONS, 3).then(|| g.condition());
    let form = g.below(6);
    if form < 2 {
        g.emit(
            if form == 0 { update.if_cond(condition).finish() } else { write.if_cond(condition).finish() },
            &[],
        );
        return Some(());
    }
    let result = g.emit_one(allocation(true, &[]), &g.type_of(target));
    let read = acc::AtomicRead::build().x(target).v(result).element_type(element);
    let capture = |g: &mut Generator, ops: [Op; 2]| {
        let body = g.region(&[], false, |g| {
            ops.into_iter().for_each(|op| _ = g.emit(op, &[]));
            g.effect(acc::Terminator::NAME, &[]);
        });
        acc::AtomicCapture::build().if_cond(condition).body(body).finish()
    };
    let op = match form {
        2 => read.if_cond(condition).finish(),
        3 => capture(g, [update.finish(), read.finish()]),
        4 => capture(g, [read.finish(), update.finish()]),
        _ => capture(g, [read.finish(), write.finish()]),
    };
    g.emit(op, &[]);
    let captured = g.load(result, &[]);
    g.define(captured)
}
