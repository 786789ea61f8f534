//! The sequential part of `scf`.

pub mod parallel;

use mlir_hunt_ir::Attribute;

use super::arith::integer::{Sign, operand_width};
use super::{Table, leave};
use crate::datum::{Datum, truncate};
use crate::outcome::{Checked, OrUnsupported, counter_overflows, undefined, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const OPS: Table = &[
    ("scf.yield", leave),
    ("scf.condition", leave),
    ("scf.execute_region", |step| Flow::run(step.region(0)?, Vec::new(), Scope::Plain)),
    ("scf.if", |step| choose(step, step.operand(0)?.observed()? == 1)),
    ("scf.index_switch", index_switch),
    ("scf.for", for_loop),
    ("scf.while", |step| while_loop(step, step.get_all(&step.op.operands)?)),
];

/// The values that an induction variable takes.
#[derive(Clone, Copy)]
pub struct Range {
    pub first: i128,
    pub stride: i128,
    pub count: u64,
}

impl Range {
    pub fn new(first: i128, end: i128, stride: i128, sign: Sign, width: u32) -> Checked<Self> {
        if stride <= 0 {
            return undefined("a loop's step is not positive");
        }
        let count = ((end - first).max(0) + stride - 1) / stride;
        if !sign.fits(first + count * stride, width) {
            return counter_overflows();
        }
        Ok(Self { first, stride, count: count as u64 })
    }

    pub fn of_indices(first: i64, end: i64, stride: i64) -> Checked<Self> {
        Self::new(first.into(), end.into(), stride.into(), Sign::Signed, 64)
    }
}

/// Runs the first region or else the second, which may be empty.
pub fn choose<'m>(step: &Step<'_, 'm>, condition: bool) -> Next<'m> {
    let region = step.region(usize::from(!condition))?;
    if region.blocks.is_empty() { Flow::DONE } else { Flow::run(region, Vec::new(), Scope::Plain) }
}

fn index_switch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let flag = step.operand(0)?.observed()? as i64;
    let case = step.attribute("cases", Attribute::as_integers)?.iter().position(|&case| case == flag);
    Flow::run(step.region(case.map_or(0, |case| case + 1))?, Vec::new(), Scope::Plain)
}

fn for_loop<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let width = operand_width(step)?;
    let sign = if step.op.attribute("unsignedCmp").is_some() { Sign::Unsigned } else { Sign::Signed };
    let bound = |position| step.operand(position)?.observed().map(|bits| sign.read(bits, width));
    // Whatever its step, compiled code skips a loop that starts at or past its end.
    let is_skipped = step.world.timeline.ignores_races && bound(0)? >= bound(1)?;
    let range = Range::new(bound(0)?, bound(1)?, if is_skipped { 1 } else { bound(2)? }, sign, width)?;
    if !Sign::Signed.fits(range.stride, width) {
        return unspecified("the step of an unsigned loop has its sign bit set");
    }
    iterate(step, range, width, step.get_all(step.operands_from(3)?)?)
}

pub fn iterate<'m>(step: &Step<'_, 'm>, range: Range, width: u32, mut carried: Vec<Datum>) -> Next<'m> {
    let Some(count) = range.count.checked_sub(1) else { return Ok(Flow::Results(carried)) };
    carried.insert(0, Datum::bits(truncate(range.first, width)));
    let rest = Range { first: range.first + range.stride, count, ..range };
    Flow::enter(step.region(0)?, carried, Scope::Allocation, move |step, carried| {
        iterate(step, rest, width, carried)
    })
}

fn while_loop<'m>(step: &Step<'_, 'm>, carried: Vec<Datum>) -> Next<'m> {
    Flow::enter(step.region(0)?, carried, Scope::Plain, |step, yielded| {
        let (condition, forwarded) = yielded.split_first().or_unsupported()?;
        if condition.observed()? == 0 {
            return Ok(Flow::Results(forwarded.to_vec()));
        }
        Flow::enter(step.region(1)?, forwarded.to_vec(), Scope::Plain, |step, carried| {
            while_loop(step, carried)
        })
    })
}
