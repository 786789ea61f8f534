//! The sequential part of `scf`.

pub mod parallel;
pub mod reduction;

use mlir_hunt_ir::Region;
use mlir_hunt_ops::scf;

use super::arith::integer::Sign;
use crate::datum::{Datum, truncate, width_of};
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::handlers::leave;
use crate::outcome::{Checked, OrUnsupported, counter_overflows, undefined, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const DIALECT: Dialect = Dialect { ops: &[OPS, parallel::OPS], is_effect_free: true, ..Dialect::DEFAULT };

const OPS: Table = &[
    (scf::Yield::NAME, leave),
    (scf::Condition::NAME, condition),
    (scf::ExecuteRegion::NAME, |step| {
        Flow::run(step.view::<scf::ExecuteRegion>()?.body(), Vec::new(), Scope::Plain)
    }),
    (scf::If::NAME, conditional),
    (scf::IndexSwitch::NAME, index_switch),
    (scf::For::NAME, for_loop),
    (scf::While::NAME, while_loop),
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

/// Runs the branch of a conditional, which may be empty.
pub fn run_branch(region: &Region) -> Next<'_> {
    if region.blocks.is_empty() { Flow::DONE } else { Flow::run(region, Vec::new(), Scope::Plain) }
}

fn conditional<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: scf::If = step.view()?;
    run_branch(if step.get(op.condition())?.observed()? == 1 { op.then_region() } else { op.else_region() })
}

fn index_switch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: scf::IndexSwitch = step.view()?;
    let flag = step.get(op.arg())?.observed()? as i64;
    let region = match op.cases().or_unsupported()?.iter().position(|&case| case == flag) {
        Some(case) => op.case_regions().get(case).or_unsupported()?,
        None => op.default_region(),
    };
    Flow::run(region, Vec::new(), Scope::Plain)
}

fn for_loop<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: scf::For = step.view()?;
    let width = width_of(step.type_of(op.lower_bound()))?;
    let sign = if op.unsigned_cmp() { Sign::Unsigned } else { Sign::Signed };
    let bound = |value| step.get(value)?.observed().map(|bits| sign.read(bits, width));
    let (first, end) = (bound(op.lower_bound())?, bound(op.upper_bound())?);
    // Whatever its step, compiled code skips a loop that starts at or past its end.
    let is_skipped = step.world.timeline.ignores_races && first >= end;
    let range = Range::new(first, end, if is_skipped { 1 } else { bound(op.step())? }, sign, width)?;
    if !Sign::Signed.fits(range.stride, width) {
        return unspecified("the step of an unsigned loop has its sign bit set");
    }
    iterate(op.body(), range, width, step.take_all(op.init_args())?)
}

pub fn iterate(body: &Region, range: Range, width: u32, mut carried: Vec<Datum>) -> Next<'_> {
    let Some(count) = range.count.checked_sub(1) else { return Ok(Flow::Results(carried)) };
    carried.insert(0, Datum::bits(truncate(range.first, width)));
    let rest = Range { first: range.first + range.stride, count, ..range };
    Flow::enter(body, carried, Scope::Allocation, move |_, carried| iterate(body, rest, width, carried))
}

fn while_loop<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: scf::While = step.view()?;
    repeat(op, step.get_all(op.inits())?)
}

fn repeat(op: scf::While<'_>, carried: Vec<Datum>) -> Next<'_> {
    Flow::enter(op.before(), carried, Scope::Plain, move |_, mut forwarded| {
        if forwarded.pop().or_unsupported()?.observed()? == 0 {
            return Ok(Flow::Results(forwarded));
        }
        Flow::enter(op.after(), forwarded, Scope::Plain, move |_, carried| repeat(op, carried))
    })
}

/// Hands [`repeat`] the forwarded values, and last the condition.
fn condition<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: scf::Condition = step.view()?;
    let yielded = op.args().iter().copied().chain([op.condition()]).map(|value| step.get(value).cloned());
    yielded.collect::<Checked<_>>().map(Flow::Leave)
}
