//! Ops on one-dimensional vectors.

use mlir_hunt_ir::{Attribute, DYNAMIC, Op, Type};

use crate::Generator;
use crate::builder::{is_float, width_of};
use crate::ordering::Mode;

fn lanes_of(ty: &Type) -> Option<i64> {
    Some(ty.shaped()?.element_count()? as i64)
}

fn at_some_lane(g: &mut Generator, op: Op, lanes: i64) -> Op {
    let (op, position) = if g.one_in(3) {
        (op.with_operands(&[g.index_below(lanes)]), DYNAMIC)
    } else {
        (op, g.within(0..=lanes - 1))
    };
    op.with_property("static_position", Attribute::IntegerArray(vec![position], 64))
}

pub fn rearrange(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(|ty| lanes_of(ty).is_some())?;
    let (lanes, element) = (lanes_of(&ty)?, ty.element().clone());
    let (op, result_type) = match g.below(5) {
        0 => {
            let op = Op::new("vector.extract").with_operands(&[g.value(&ty)]);
            (at_some_lane(g, op, lanes), element)
        }
        1 => {
            let op = Op::new("vector.insert").with_operands(&[g.value(&element), g.value(&ty)]);
            (at_some_lane(g, op, lanes), ty)
        }
        2 => {
            let mask = Attribute::IntegerArray((0..lanes).map(|_| g.within(0..=2 * lanes - 1)).collect(), 64);
            (Op::new("vector.shuffle").with_operands(&g.pair(&ty)).with_property("mask", mask), ty)
        }
        4 => {
            let (pair, both) = (g.pair(&ty), Type::vector(2 * lanes as u64, element));
            let zipped = g.convert("vector.interleave", &pair, &both);
            let halves = g.emit(Op::new("vector.deinterleave").with_operands(&[zipped]), &[ty.clone(), ty]);
            let half = g.pick(&halves);
            return g.define(half);
        }
        _ => (Op::new("vector.from_elements").with_operands(&g.values(&vec![element; lanes as usize])), ty),
    };
    let result = g.emit_one(op, &result_type);
    g.define(result)
}

/// Often one vector in several ways, which only an attribute tells apart.
pub fn reduce(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(|ty| lanes_of(ty).is_some())?;
    let kinds: &[&str] = if is_float(&ty) {
        &["maximumf", "minimumf"]
    } else {
        &["add", "mul", "and", "or", "xor", "maxsi", "maxui", "minsi", "minui"]
    };
    let mut operands = vec![g.value(&ty)];
    operands.extend(g.one_in(2).then(|| g.value(ty.element())));
    (0..g.within(1..=4)).try_for_each(|_| {
        let kind = Attribute::opaque(&format!("#vector.kind<{}>", g.pick(kinds)));
        let op = Op::new("vector.reduction").with_operands(&operands).with_property("kind", kind);
        let result = g.emit_one(op, ty.element());
        g.define(result)
    })
}

pub fn transfer(g: &mut Generator) -> Option<()> {
    let mode = g.pick(&[Mode::Read, Mode::Write]);
    let buffer = g.buffer_for(mode, |buffer| {
        buffer.strides.last() == Some(&Some(1)) && matches!(width_of(&buffer.element), 8 | 16 | 32 | 64)
    })?;
    let (&row, outer) = buffer.sizes.split_last()?;
    let lanes = g.within(1..=row.min(4));
    let mut place = vec![buffer.value];
    place.extend(outer.iter().chain(&[row - lanes + 1]).map(|&bound| g.index_below(bound)));
    let ty = Type::vector(lanes as u64, buffer.element);
    if mode == Mode::Read {
        let loaded = g.convert("vector.load", &place, &ty);
        return g.define(loaded);
    }
    place.insert(0, g.value(&ty));
    g.effect("vector.store", &place);
    Some(())
}
