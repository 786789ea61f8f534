//! The ops that pass values between the lanes of a subgroup.

use mlir_hunt_ir::Value;
use mlir_hunt_ops::gpu::{self, ShuffleMode};

use super::collectives::{Arrivals, Operands, Results, values};
use super::ids::position;
use crate::datum::{Datum, Taint};
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified};
use crate::step::Step;

/// Each of the first `width` lanes reads `value` in the lane that `source` names. If it names none, both results are open.
fn exchange(
    step: &Step,
    arrivals: &Arrivals,
    value: Value,
    width: i64,
    source: impl Fn(i64, &Operands) -> Checked<Option<i64>>,
) -> Results {
    let lanes = position(step)?.sizes.subgroup;
    if !(1..=lanes).contains(&width) {
        return unspecified(format!("the width of `{}` is not from 1 to {lanes}", step.op.name));
    }
    let Some(values) = arrivals.get(..width as usize).and_then(|lanes| values(lanes, value)) else {
        return Ok(None);
    };
    let missing = Datum::tainted(step.result_type()?, Taint::UNSPECIFIED)?;
    let results = |(lane, operands): (i64, &Option<Operands>)| {
        let Some(operands) = operands.as_ref().filter(|_| lane < width) else {
            return Ok(vec![missing.clone(), Datum::bits(0)]);
        };
        Ok(match source(lane, operands)?.map(|source| values.get(source as usize)) {
            Some(Some(value)) => vec![value.clone(), Datum::bits(1)],
            Some(None) => vec![missing.clone(), Datum::bits(0)],
            None => vec![missing.clone(), Datum::Scalar(Err(Taint::UNSPECIFIED))],
        })
    };
    (0..).zip(arrivals).map(results).collect::<Checked<_>>().map(Some)
}

/// The documentation gives a source out of range a meaning only for `up` and `down`. MLIR's own test gives it the
/// same one for `xor`.
pub fn shuffle(step: &mut Step, arrivals: &Arrivals) -> Results {
    let op: gpu::Shuffle = step.view()?;
    let (mode, width) = (op.mode().or_unsupported()?, step.signed(op.width())?);
    let lanes = position(step)?.sizes.subgroup;
    for operands in arrivals.iter().flatten() {
        if operands.get(op.width())?.observed()? as i32 as i64 != width {
            return undefined(format!("the lanes of `{}` differ in its width", op.name));
        }
    }
    exchange(step, arrivals, op.value(), width, |lane, operands| {
        let offset = i64::from(operands.get(op.offset())?.observed()? as i32);
        Ok(match mode {
            _ if !(0..lanes).contains(&offset) => None,
            ShuffleMode::Xor => Some(lane ^ offset),
            ShuffleMode::Up => Some(lane - offset),
            ShuffleMode::Down => Some(lane + offset),
            ShuffleMode::Idx => (offset < width).then_some(offset),
        })
    })
}

pub fn rotate(step: &mut Step, arrivals: &Arrivals) -> Results {
    let op: gpu::Rotate = step.view()?;
    let (offset, width) = op.offset().zip(op.width()).or_unsupported()?;
    exchange(step, arrivals, op.value(), width, |lane, _| Ok(Some(lane.wrapping_add(offset) % width)))
}

/// Nothing promises that lanes which have diverged come together again, so a lane that is absent may yet be active.
pub fn broadcast(step: &mut Step, arrivals: &Arrivals) -> Results {
    let op: gpu::SubgroupBroadcast = step.view()?;
    let named: Vec<_> = arrivals
        .iter()
        .flatten()
        .filter_map(|operands| operands.get(op.lane()?).ok()?.lane(0).ok())
        .collect();
    let source = match named.first() {
        None => Ok(0),
        Some(&Ok(lane)) if named.iter().all(|&other| other == Ok(lane)) && lane < arrivals.len() as u64 => {
            Ok(lane)
        }
        Some(_) => Err(Taint::POISON),
    };
    let result = match source.map(|lane| &arrivals[lane as usize]) {
        Ok(Some(operands)) => operands.get(op.src())?.clone(),
        Ok(None) => Datum::tainted(step.result_type()?, Taint::UNSPECIFIED)?,
        Err(taint) => Datum::tainted(step.result_type()?, taint)?,
    };
    Ok(Some(vec![vec![result]; arrivals.len()]))
}
