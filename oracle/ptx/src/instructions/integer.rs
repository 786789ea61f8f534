//! Integer arithmetic.

use super::{Action, Syntax, Table, action};
use crate::thread::UNDEFINED;
use crate::types::{Type, mask};

pub const INSTRUCTIONS: Table = &[
    ("add", |syntax| syntax.on_integers(|[a, b]| a + b)),
    ("sub", |syntax| syntax.on_integers(|[a, b]| a - b)),
    ("add", |syntax| with_carry(syntax, 1, false)),
    ("addc", |syntax| with_carry(syntax, 1, true)),
    ("sub", |syntax| with_carry(syntax, -1, false)),
    ("subc", |syntax| with_carry(syntax, -1, true)),
    ("mul", |syntax| product(syntax).and_then(|product| syntax.compute(move |[a, b]| product(a, b)))),
    ("mad", multiply_add),
    ("div", |syntax| syntax.on_integers(|[a, b]| a.checked_div(b).unwrap_or(UNDEFINED.into()))),
    ("rem", |syntax| syntax.on_integers(|[a, b]| a.checked_rem(b).unwrap_or(UNDEFINED.into()))),
    ("abs", |syntax| syntax.on_integers(|[a]| a.abs())),
    ("neg", |syntax| syntax.on_integers(|[a]| -a)),
    ("min", |syntax| min_or_max(syntax, i128::min)),
    ("max", |syntax| min_or_max(syntax, i128::max)),
    ("sad", |syntax| syntax.on_integers(|[a, b, c]| c + (a - b).abs())),
    ("dp4a", |syntax| dot_product(syntax, 4)),
    ("dp2a", |syntax| dot_product(syntax, 2)),
];

fn with_carry(syntax: &mut Syntax, sign: i128, reads_carry: bool) -> Option<Action> {
    let (writes_carry, width, [target, a, b]) =
        (syntax.flag("cc"), syntax.scalar_type()?.width, syntax.slots_from(0)?);
    action(move |machine| {
        let [a, b] = [a, b].map(|slot| i128::from(machine.get(slot) & mask(width)));
        let exact = a + sign * (b + i128::from(reads_carry && machine.thread.carry));
        if writes_carry {
            machine.thread.carry = exact >> width != 0;
        }
        machine.set(target, exact as u64);
        Ok(())
    })
}

fn product(syntax: &mut Syntax) -> Option<impl Fn(u64, u64) -> u64 + Send + use<>> {
    let ty = syntax.scalar_type()?;
    let shift = syntax.choice(&[("lo", 0), ("wide", 0), ("hi", ty.width)])?;
    Some(move |a, b| (ty.read(a).wrapping_mul(ty.read(b)) >> shift) as u64)
}

fn multiply_add(syntax: &mut Syntax) -> Option<Action> {
    let product = product(syntax)?;
    syntax.compute(move |[a, b, c]| product(a, b).wrapping_add(c))
}

fn min_or_max(syntax: &mut Syntax, choose: fn(i128, i128) -> i128) -> Option<Action> {
    let least = if syntax.flag("relu") { 0 } else { i128::MIN };
    syntax.on_integers(move |[a, b]| choose(a, b).max(least))
}

/// `terms` parts of `a` with as many bytes of `b`.
fn dot_product(syntax: &mut Syntax, terms: u32) -> Option<Action> {
    let first_byte = if terms == 2 { syntax.choice(&[("lo", 0), ("hi", 2)])? } else { 0 };
    let mut part = |width| syntax.scalar_type().map(|ty| Type { width, ..ty });
    let (left, right) = (part(32 / terms)?, part(8)?);
    syntax.compute(move |[a, b, c]| {
        let term = |term| left.read(a >> (term * left.width)) * right.read(b >> ((first_byte + term) * 8));
        c.wrapping_add((0..terms).map(term).sum::<i128>() as u64)
    })
}
