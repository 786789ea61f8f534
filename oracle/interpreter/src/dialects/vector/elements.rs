//! Taking vectors apart, and putting them together.

use std::ops::Range;

use mlir_hunt_ir::Value;
use mlir_hunt_ops::vector;

use super::lanes::build;
use crate::datum::{Datum, Taint, shape_of};
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (vector::FromElements::NAME, from_elements),
    (vector::ToElements::NAME, to_elements),
    (vector::Step::NAME, |step| build(step, |lane| Ok(Ok(lane as u64)))),
    (vector::Extract::NAME, extract),
    (vector::Insert::NAME, insert),
    (vector::Shuffle::NAME, shuffle),
    (vector::Interleave::NAME, interleave),
    (vector::Deinterleave::NAME, deinterleave),
];

/// As a static position or in a shuffle's mask.
const POISON_INDEX: i64 = -1;

fn from_elements<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let elements = step.view::<vector::FromElements>()?.elements();
    build(step, |lane| step.get(*elements.get(lane).or_unsupported()?)?.lane(0))
}

fn to_elements<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let source = step.get(step.view::<vector::ToElements>()?.source())?;
    Ok(Flow::Results(source.lanes()?.iter().copied().map(Datum::Scalar).collect()))
}

/// The lanes of `vector` that a position names. The inner error is why it names none.
fn position(
    step: &Step,
    vector: Value,
    fixed: Option<&[i64]>,
    dynamic: &[Value],
) -> Checked<Result<Range<usize>, Taint>> {
    if fixed.or_unsupported()?.contains(&POISON_INDEX) {
        return Ok(Err(Taint::POISON));
    }
    for &index in dynamic {
        if let Datum::Scalar(Err(taint)) = step.get(index)? {
            return Ok(Err(*taint));
        }
    }
    let mut lanes = 0..step.get(vector)?.lanes()?.len();
    for (index, size) in step.mixed_indices(fixed, dynamic)?.into_iter().zip(shape_of(step.type_of(vector))?)
    {
        if index as usize >= size {
            return Ok(Err(Taint::POISON));
        }
        let (length, start) = (lanes.len() / size, lanes.start);
        lanes = start + index as usize * length..start + (index as usize + 1) * length;
    }
    Ok(Ok(lanes))
}

fn extract<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Extract = step.view()?;
    let lanes = position(step, op.source(), op.static_position(), op.dynamic_position())?;
    build(step, |lane| match &lanes {
        Err(taint) => Ok(Err(*taint)),
        Ok(lanes) => step.get(op.source())?.lane(lanes.start + lane),
    })
}

fn insert<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Insert = step.view()?;
    let lanes = position(step, op.dest(), op.static_position(), op.dynamic_position())?;
    build(step, |lane| match &lanes {
        Err(taint) => Ok(Err(*taint)),
        Ok(lanes) if lanes.contains(&lane) => step.get(op.value_to_store())?.lane(lane - lanes.start),
        Ok(_) => step.get(op.dest())?.lane(lane),
    })
}

fn shuffle<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Shuffle = step.view()?;
    let both = [step.get(op.v1())?.lanes()?, step.get(op.v2())?.lanes()?].concat();
    let mask = op.mask().or_unsupported()?;
    let row: usize = shape_of(step.result_type()?)?.iter().skip(1).product();
    build(step, |lane| match *mask.get(lane / row).or_unsupported()? {
        POISON_INDEX => Ok(Err(Taint::POISON)),
        chosen => {
            both.get((chosen as usize).wrapping_mul(row).wrapping_add(lane % row)).copied().or_unsupported()
        }
    })
}

fn interleave<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: vector::Interleave = step.view()?;
    build(step, |lane| step.get([op.lhs(), op.rhs()][lane % 2])?.lane(lane / 2))
}

fn deinterleave<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let source = step.get(step.view::<vector::Deinterleave>()?.source())?;
    let half = |first| Datum::from_lanes(step.result_type()?, |lane| source.lane(2 * lane + first));
    Ok(Flow::Results(vec![half(0)?, half(1)?]))
}
