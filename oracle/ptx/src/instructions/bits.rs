//! Logic, shifts and bit fields.

use super::{Action, Syntax, Table};
use crate::types::{Kind, Type, mask};

pub const INSTRUCTIONS: Table = &[
    ("and", |syntax| syntax.on_integers(|[a, b]| a & b)),
    ("or", |syntax| syntax.on_integers(|[a, b]| a | b)),
    ("xor", |syntax| syntax.on_integers(|[a, b]| a ^ b)),
    ("not", |syntax| syntax.on_integers(|[a]| !a)),
    ("cnot", |syntax| syntax.on_integers(|[a]| (a == 0).into())),
    ("lop3", lookup_table),
    ("shl", |syntax| shift(syntax, |number, amount| number << amount)),
    ("shr", |syntax| shift(syntax, |number, amount| number >> amount)),
    ("shf", funnel_shift),
    ("popc", |syntax| of_bits(syntax, |bits, _| bits.count_ones().into())),
    ("clz", |syntax| of_bits(syntax, |bits, width| (bits.leading_zeros() + width - 64).into())),
    ("brev", |syntax| of_bits(syntax, |bits, width| bits.reverse_bits() >> (64 - width))),
    ("bfind", find_top_bit),
    ("bfe", extract_field),
    ("bfi", insert_field),
    ("szext", extend),
    ("prmt", permute),
];

fn of_bits(syntax: &mut Syntax, compute: fn(u64, u32) -> u64) -> Option<Action> {
    let width = syntax.scalar_type()?.width;
    syntax.compute(move |[a]| compute(a & mask(width), width))
}

fn lookup_table(syntax: &mut Syntax) -> Option<Action> {
    syntax.on_integers(|[a, b, c, table]| {
        let literal = |bits: i128, is_set| if is_set == 0 { !bits } else { bits };
        let rows = (0..8).filter(|row| table >> row & 1 == 1);
        rows.fold(0, |result, row| result | literal(a, row & 4) & literal(b, row & 2) & literal(c, row & 1))
    })
}

/// The amount has 32 bits whatever the type, and is clamped to the width.
fn shift(syntax: &mut Syntax, shift: fn(i128, u32) -> i128) -> Option<Action> {
    let ty = syntax.scalar_type()?;
    syntax.compute(move |[a, amount]| shift(ty.read(a), (amount as u32).min(ty.width)) as u64)
}

/// A count of bits under `.clamp` or `.wrap`.
fn bounded_count(syntax: &mut Syntax) -> Option<impl Fn(u64) -> u32 + Send + use<>> {
    let clamps = syntax.choice(&[("clamp", true), ("wrap", false)])?;
    Some(move |count| if clamps { (count as u32).min(32) } else { count as u32 % 32 })
}

fn funnel_shift(syntax: &mut Syntax) -> Option<Action> {
    let (is_left, count) = (syntax.choice(&[("l", true), ("r", false)])?, bounded_count(syntax)?);
    syntax.flag("b32").then_some(())?;
    syntax.compute(move |[low, high, amount]| {
        let both = high << 32 | low & mask(32);
        if is_left { both << count(amount) >> 32 } else { both >> count(amount) }
    })
}

fn find_top_bit(syntax: &mut Syntax) -> Option<Action> {
    let (gives_shift, ty) = (syntax.flag("shiftamt"), syntax.scalar_type()?);
    syntax.compute(move |[a]| {
        let number = ty.read(a);
        let top = number.max(!number).checked_ilog2();
        top.map_or(u32::MAX, |top| if gives_shift { ty.width - 1 - top } else { top }).into()
    })
}

/// The low `width` bits of a number, extended as `ty` is.
fn field(ty: Type, number: i128, width: u32) -> u64 {
    if width == 0 { 0 } else { Type { width: width.min(ty.width), ..ty }.extend(number as u64) }
}

fn extract_field(syntax: &mut Syntax) -> Option<Action> {
    let ty = syntax.scalar_type()?;
    syntax.compute(move |[a, position, length]| {
        field(ty, ty.read(a) >> u32::from(position as u8).min(ty.width), (length as u8).into())
    })
}

fn insert_field(syntax: &mut Syntax) -> Option<Action> {
    let ty = syntax.scalar_type().filter(|ty| ty.kind == Kind::Unsigned)?;
    syntax.compute(move |[field, into, position, length]| {
        let placed = |bits: u64| bits.checked_shl((position as u8).into()).unwrap_or(0);
        let hole = placed(mask(u32::from(length as u8).min(ty.width)));
        into & !hole | placed(field) & hole
    })
}

fn extend(syntax: &mut Syntax) -> Option<Action> {
    let (count, ty) = (bounded_count(syntax)?, syntax.scalar_type()?);
    syntax.compute(move |[a, width]| field(ty, ty.read(a), count(width)))
}

/// Each nibble of the selector picks a byte, or with its top bit that byte's sign.
fn permute(syntax: &mut Syntax) -> Option<Action> {
    syntax.flag("b32").then_some(())?;
    syntax.compute(|[low, high, selector]| {
        let bytes = (high << 32 | low & mask(32)).to_le_bytes();
        let pick = |nibble: u64| {
            let byte = bytes[nibble as usize & 7];
            if nibble & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
        };
        u32::from_le_bytes([0, 4, 8, 12].map(|shift| pick(selector >> shift))).into()
    })
}
