//! Constants, vectors and the structs that extended arithmetic gives. A struct is the lanes of its members in a row.

use mlir_hunt_ops::spirv;

use crate::datum::{Datum, Scalar, Taint, shape_of};
use crate::dialect::Table;
use crate::dialects::arith::choose;
use crate::outcome::{Checked, OrUnsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (spirv::Constant::NAME, |step| {
        let value = step.view::<spirv::Constant>()?.value().or_unsupported()?;
        Datum::constant(value, step.result_type()?).map(Flow::Result)
    }),
    (spirv::Undef::NAME, |step| Datum::tainted(step.result_type()?, Taint::POISON).map(Flow::Result)),
    (spirv::Select::NAME, |step| {
        let op: spirv::Select = step.view()?;
        choose(step, op.condition(), op.true_value(), op.false_value())
    }),
    (spirv::CompositeConstruct::NAME, |step| picked(step, &all_lanes(step)?, Some)),
    (spirv::CompositeExtract::NAME, |step| {
        let first = only(step.view::<spirv::CompositeExtract>()?.indices())?;
        let first = first.saturating_mul(shape_of(step.result_type()?)?.iter().product());
        picked(step, &all_lanes(step)?, |lane| first.checked_add(lane))
    }),
    (spirv::CompositeInsert::NAME, |step| {
        let place = only(step.view::<spirv::CompositeInsert>()?.indices())?;
        picked(step, &all_lanes(step)?, |lane| Some(if lane == place { 0 } else { lane + 1 }))
    }),
    (spirv::VectorExtractDynamic::NAME, |step| {
        let op: spirv::VectorExtractDynamic = step.view()?;
        let place = step.get(op.index())?.observed()? as usize;
        picked(step, step.get(op.vector())?.lanes()?, |_| Some(place))
    }),
    (spirv::VectorInsertDynamic::NAME, |step| {
        let op: spirv::VectorInsertDynamic = step.view()?;
        let (place, count) =
            (step.get(op.index())?.observed()? as usize, step.get(op.vector())?.lanes()?.len());
        picked(step, &all_lanes(step)?, |lane| {
            (place < count).then_some(if lane == place { count } else { lane })
        })
    }),
    (spirv::VectorShuffle::NAME, |step| {
        let components = step.view::<spirv::VectorShuffle>()?.components().or_unsupported()?;
        picked(step, &all_lanes(step)?, |lane| components.get(lane).map(|&it| it as usize))
    }),
];

fn only(indices: Option<Vec<i64>>) -> Checked<usize> {
    indices.filter(|it| it.len() == 1).map(|it| it[0] as usize).or_unsupported()
}

/// Of all operands, in a row.
fn all_lanes(step: &Step) -> Checked<Vec<Scalar>> {
    let mut lanes = Vec::new();
    for &operand in &step.op.operands {
        lanes.extend_from_slice(match step.get(operand)? {
            Datum::Aggregate(members) => members,
            datum => datum.lanes()?,
        });
    }
    Ok(lanes)
}

/// `source` says where each lane of the result comes from. One that comes from nowhere is undefined.
fn picked<'m>(step: &Step, lanes: &[Scalar], source: impl Fn(usize) -> Option<usize>) -> Next<'m> {
    let ty = step.result_type()?;
    ty.element().bit_width().or_unsupported()?;
    let pick = |lane| source(lane).and_then(|it| lanes.get(it).copied()).unwrap_or(Err(Taint::POISON));
    Datum::from_lanes(ty, |lane| Ok(pick(lane))).map(Flow::Result)
}
