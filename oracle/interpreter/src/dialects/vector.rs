//! The basic part of `vector`.

use std::ops::Range;

use mlir_hunt_ir::{Attribute, Type, Value};

use super::{Combiner, Table, math, print};
use crate::datum::{Datum, Scalar, Taint, shape_of, width_of};
use crate::memory::{Address, delinearise};
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    ("vector.print", print::vector_print),
    ("vector.broadcast", broadcast),
    ("vector.from_elements", |step| build(step, |lane| step.operand(lane)?.lane(0))),
    ("vector.to_elements", |step| {
        Ok(Flow::Results(step.operand(0)?.lanes()?.iter().copied().map(Datum::Scalar).collect()))
    }),
    ("vector.shape_cast", |step| step.operand(0).cloned().map(Flow::Result)),
    ("vector.step", |step| build(step, |lane| Ok(Ok(lane as u64)))),
    ("vector.extract", extract),
    ("vector.insert", insert),
    ("vector.shuffle", shuffle),
    ("vector.interleave", |step| build(step, |lane| step.operand(lane % 2)?.lane(lane / 2))),
    ("vector.deinterleave", deinterleave),
    ("vector.reduction", reduction),
    ("vector.fma", math::fused_multiply_add),
    ("vector.load", load),
    ("vector.store", store),
];

/// As a static position or in a shuffle's mask.
const POISON_INDEX: i64 = -1;

fn build<'m>(step: &Step<'_, 'm>, lane: impl FnMut(usize) -> Checked<Scalar>) -> Next<'m> {
    Datum::from_lanes(step.result_type()?, lane).map(Flow::Result)
}

fn signed_shape(ty: &Type) -> Checked<Vec<i64>> {
    Ok(shape_of(ty)?.into_iter().map(|size| size as i64).collect())
}

fn broadcast<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (from, to) = (signed_shape(step.operand_type(0)?)?, signed_shape(step.result_type()?)?);
    build(step, |lane| {
        let indices = delinearise(lane as u64, &to).into_iter().skip(to.len().saturating_sub(from.len()));
        step.operand(0)?
            .lane(indices.zip(&from).fold(0, |outer, (index, size)| outer * size + index % size) as usize)
    })
}

/// The lanes of the operand `vector` that the op's position names. `None` if the position is poison.
fn position(step: &Step, vector: usize) -> Checked<Option<Range<usize>>> {
    let dynamic: &[Value] = step.operands_from(vector + 1)?;
    let is_tainted = dynamic.iter().any(|&index| matches!(step.get(index), Ok(Datum::Scalar(Err(_)))));
    if is_tainted || step.attribute("static_position", Attribute::as_integers)?.contains(&POISON_INDEX) {
        return Ok(None);
    }
    let mut lanes = 0..step.operand(vector)?.lanes()?.len();
    for (index, size) in
        step.mixed_indices("static_position", dynamic)?.into_iter().zip(shape_of(step.operand_type(vector)?)?)
    {
        if index as usize >= size {
            return Ok(None);
        }
        let (length, start) = (lanes.len() / size, lanes.start);
        lanes = start + index as usize * length..start + (index as usize + 1) * length;
    }
    Ok(Some(lanes))
}

fn extract<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let lanes = position(step, 0)?;
    build(step, |lane| {
        lanes.as_ref().map_or(Ok(Err(Taint::Poison)), |lanes| step.operand(0)?.lane(lanes.start + lane))
    })
}

fn insert<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let lanes = position(step, 1)?;
    build(step, |lane| match &lanes {
        None => Ok(Err(Taint::Poison)),
        Some(lanes) if lanes.contains(&lane) => step.operand(0)?.lane(lane - lanes.start),
        Some(_) => step.operand(1)?.lane(lane),
    })
}

fn shuffle<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let both = [step.operand(0)?.lanes()?, step.operand(1)?.lanes()?].concat();
    let mask = step.attribute("mask", Attribute::as_integers)?;
    let row: usize = shape_of(step.result_type()?)?.iter().skip(1).product();
    build(step, |lane| match *mask.get(lane / row).or_unsupported()? {
        POISON_INDEX => Ok(Err(Taint::Poison)),
        chosen => both.get((chosen as usize).wrapping_mul(row) + lane % row).copied().or_unsupported(),
    })
}

fn deinterleave<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let half = |first| Datum::from_lanes(step.result_type()?, |lane| step.operand(0)?.lane(2 * lane + first));
    Ok(Flow::Results(vec![half(0)?, half(1)?]))
}

/// The order of a reduction is not documented, so a sum or product of floats that could round has no one value.
fn reduction<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (ty, combiner) =
        (step.result_type()?, step.keywords("kind").next().and_then(Combiner::named).or_unsupported()?);
    width_of(ty)?;
    if step.keywords("fastmath").any(|flag| flag != "none") {
        return unsupported("fast-math flags on a reduction");
    }
    step.world.burn(step.operand(0)?.lanes()?.len() as u64)?;
    let accumulator = step.operands_from(1)?.first().map(|&value| step.get(value)?.lane(0)).transpose()?;
    let terms = accumulator.into_iter().chain(step.operand(0)?.lanes()?.iter().copied());
    let combine = |a: Scalar, b: Scalar| {
        if combiner.is_order_free(ty, a, b) {
            combiner.apply(ty, a, b)
        } else {
            a.and(b).and(Err(Taint::Unspecified))
        }
    };
    // Whether a sum starts from +0 is open too, and shows if all its terms are -0.
    let is_open_zero =
        |bits| combiner == Combiner::Add && matches!(ty, Type::Float(kind) if bits == kind.encode(-0.0));
    let total = terms.reduce(combine).or_unsupported()?;
    Ok(Flow::Result(Datum::Scalar(
        total.and_then(|bits| if is_open_zero(bits) { Err(Taint::Unspecified) } else { Ok(bits) }),
    )))
}

/// The consecutive elements that a vector of type `ty` covers, from the operand `memref` and the indices after it.
fn addresses(step: &Step, memref: usize, ty: &Type) -> Checked<Vec<Address>> {
    let (view, mut indices) = (step.view(memref)?, step.indices(step.operands_from(memref + 1)?)?);
    let (&[lanes], Some(&first)) = (&shape_of(ty)?[..], indices.last()) else {
        return unsupported("this shape of vector in memory");
    };
    if step.operand_type(memref)?.element() != ty.element() || !matches!(width_of(ty)?, 8 | 16 | 32 | 64) {
        return unsupported("this kind of vector in memory");
    } else if lanes > 1 && view.strides.last() != Some(&1) {
        return undefined("a vector is accessed in memory that is not contiguous");
    }
    let last = indices.len() - 1;
    (0..lanes as i64)
        .map(|lane| {
            indices[last] = first.saturating_add(lane);
            view.address(&indices).or_else(|_| unspecified("a vector in memory is out of bounds"))
        })
        .collect()
}

fn load<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let ty = step.result_type()?;
    let addresses = addresses(step, 0, ty)?;
    Datum::from_lanes(ty, |lane| step.load(addresses[lane])?.lane(0)).map(Flow::Result)
}

fn store<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    for (lane, address) in addresses(step, 1, step.operand_type(0)?)?.into_iter().enumerate() {
        step.store(address, Datum::Scalar(step.operand(0)?.lane(lane)?))?;
    }
    Flow::DONE
}
