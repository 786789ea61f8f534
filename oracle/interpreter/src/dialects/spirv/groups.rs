//! What the invocations of a workgroup or a subgroup do together.

use mlir_hunt_ops::spirv::{self, GroupOperation, Scope};

use crate::combiner::Combiner;
use crate::datum::{Datum, Taint};
use crate::dialect::Table;
use crate::dialects::gpu::collectives::{Arrivals, Group, Results, barrier, exchange, values};
use crate::dialects::scf::reduction::reduce_by_combiner;
use crate::outcome::{Checked, OrUnsupported};
use crate::registry::row_for;
use crate::step::Step;
use crate::task::Next;

pub const OPS: Table = &[
    (spirv::ControlBarrier::NAME, |step| {
        step.view::<spirv::ControlBarrier>()?
            .scope()
            .filter(|&it| it == Scope::Workgroup)
            .or_unsupported()?;
        barrier(step)
    }),
    (spirv::GroupNonUniformIAdd::NAME, reduce),
    (spirv::GroupNonUniformIMul::NAME, reduce),
    (spirv::GroupNonUniformBitwiseAnd::NAME, reduce),
    (spirv::GroupNonUniformBitwiseOr::NAME, reduce),
    (spirv::GroupNonUniformBitwiseXor::NAME, reduce),
    (spirv::GroupNonUniformSMax::NAME, reduce),
    (spirv::GroupNonUniformSMin::NAME, reduce),
    (spirv::GroupNonUniformUMax::NAME, reduce),
    (spirv::GroupNonUniformUMin::NAME, reduce),
    (spirv::GroupNonUniformShuffle::NAME, |step| {
        exchange(step, Group::Subgroup, |step, all| shuffle(step, all, |_, id| Some(id)))
    }),
    (spirv::GroupNonUniformShuffleXor::NAME, |step| {
        exchange(step, Group::Subgroup, |step, all| shuffle(step, all, |lane, mask| Some(lane ^ mask)))
    }),
    (spirv::GroupNonUniformShuffleUp::NAME, |step| {
        exchange(step, Group::Subgroup, |step, all| shuffle(step, all, u64::checked_sub))
    }),
    (spirv::GroupNonUniformShuffleDown::NAME, |step| {
        exchange(step, Group::Subgroup, |step, all| shuffle(step, all, u64::checked_add))
    }),
];

const COMBINERS: &[(&str, Combiner)] = &[
    (spirv::GroupNonUniformIAdd::NAME, Combiner::Add),
    (spirv::GroupNonUniformIMul::NAME, Combiner::Mul),
    (spirv::GroupNonUniformBitwiseAnd::NAME, Combiner::And),
    (spirv::GroupNonUniformBitwiseOr::NAME, Combiner::Or),
    (spirv::GroupNonUniformBitwiseXor::NAME, Combiner::Xor),
    (spirv::GroupNonUniformSMax::NAME, Combiner::MaxSigned),
    (spirv::GroupNonUniformSMin::NAME, Combiner::MinSigned),
    (spirv::GroupNonUniformUMax::NAME, Combiner::MaxUnsigned),
    (spirv::GroupNonUniformUMin::NAME, Combiner::MinUnsigned),
];

fn reduce<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: spirv::GroupReduction = step.view()?;
    let group = match (op.scope(), op.operation()) {
        (Some(Scope::Subgroup), Some(GroupOperation::Reduce)) => Group::Subgroup,
        (Some(Scope::Workgroup), Some(GroupOperation::Reduce)) => Group::Workgroup,
        _ => return None.or_unsupported(),
    };
    exchange(step, group, |step, arrivals| {
        let Some(terms) = values(arrivals, step.view::<spirv::GroupReduction>()?.value()) else {
            return Ok(None);
        };
        let total =
            reduce_by_combiner(row_for(COMBINERS, step.op).or_unsupported()?, step.result_type()?, &terms)?;
        Ok(Some(vec![vec![total]; terms.len()]))
    })
}

fn shuffle(step: &mut Step, arrivals: &Arrivals, source: fn(u64, u64) -> Option<u64>) -> Results {
    let op: spirv::GroupShuffle = step.view()?;
    let Some((given, ids)) = values(arrivals, op.value()).zip(values(arrivals, op.id())) else {
        return Ok(None);
    };
    let missing = Datum::tainted(step.result_type()?, Taint::UNSPECIFIED)?;
    let result = |(lane, id): (u64, Datum)| {
        Ok(vec![
            source(lane, id.observed()?).and_then(|it| given.get(it as usize)).unwrap_or(&missing).clone(),
        ])
    };
    (0..).zip(ids).map(result).collect::<Checked<_>>().map(Some)
}
