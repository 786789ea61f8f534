//! `affine`, but for its DMA ops, which no pass lowers to code that runs.

mod indices;

use mlir_hunt_ir::{AffineExpr, AffineMap, AffineOperator, Value};
use mlir_hunt_ops::affine;
use mlir_hunt_ops::arith::AtomicRMWKind;

use super::arith::combiners::combiner_of_atomic;
use super::arith::integer::Division;
use super::scf::parallel::run_in_parallel;
use super::scf::reduction::reduce_by_combiner;
use super::scf::{Range, iterate, run_branch};
use super::vector::memory;
use crate::datum::{Datum, Taint, observed, width_of};
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::handlers::{leave, speculatable};
use crate::outcome::{Checked, OrUnsupported, undefined};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const DIALECT: Dialect = Dialect { ops: &[OPS, indices::OPS], ..Dialect::DEFAULT };

const OPS: Table = &[
    (affine::Apply::NAME, apply),
    (affine::Min::NAME, |step| extreme_result(step, i64::min)),
    (affine::Max::NAME, |step| extreme_result(step, i64::max)),
    (affine::Load::NAME, load),
    (affine::Store::NAME, store),
    (affine::VectorLoad::NAME, vector_load),
    (affine::VectorStore::NAME, vector_store),
    // It is a hint, and never faults.
    (affine::Prefetch::NAME, |_| Flow::DONE),
    (affine::For::NAME, for_loop),
    (affine::If::NAME, conditional),
    (affine::Parallel::NAME, parallel),
    (affine::Yield::NAME, leave),
];

type Index = Result<i64, Taint>;

/// The documentation does not say what an overflow gives.
fn evaluate(step: &Step, expr: &AffineExpr, dims: usize, operands: &[Value]) -> Checked<Index> {
    let operand = |position: usize| {
        Ok(step.get(*operands.get(position).or_unsupported()?)?.lane(0)?.map(|bits| bits as i64))
    };
    let (operator, sides) = match expr {
        AffineExpr::Constant(value) => return Ok(Ok(*value)),
        AffineExpr::Dim(position) => return operand(*position),
        AffineExpr::Symbol(position) => return operand(dims + position),
        AffineExpr::Binary(operator, sides) => (operator, sides),
    };
    let (left, right) =
        (evaluate(step, &sides[0], dims, operands)?, evaluate(step, &sides[1], dims, operands)?);
    if !matches!(operator, AffineOperator::Add | AffineOperator::Mul)
        && observed(right.map(|right| right as u64))? as i64 <= 0
    {
        return undefined("an affine expression divides by a number that is not positive");
    }
    Ok(left.and_then(|left| {
        let (left, right) = (i128::from(left), i128::from(right?));
        let exact = match operator {
            AffineOperator::Add => left + right,
            AffineOperator::Mul => left * right,
            AffineOperator::Mod => left.rem_euclid(right),
            AffineOperator::FloorDiv => Division::Floor.of(left, right),
            AffineOperator::CeilDiv => Division::Ceiling.of(left, right),
        };
        exact.try_into().map_err(|_| Taint::UNSPECIFIED)
    }))
}

fn results(step: &Step, map: Option<&AffineMap>, operands: &[Value]) -> Checked<Vec<Index>> {
    let map = map.or_unsupported()?;
    map.results.iter().map(|expr| evaluate(step, expr, map.dims, operands)).collect()
}

fn observed_results(step: &Step, map: Option<&AffineMap>, operands: &[Value]) -> Checked<Vec<i64>> {
    results(step, map, operands)?
        .into_iter()
        .map(|index| Ok(observed(index.map(|index| index as u64))? as i64))
        .collect()
}

fn choose_result<'m>(
    step: &Step,
    map: Option<&AffineMap>,
    operands: &[Value],
    choose: fn(i64, i64) -> i64,
) -> Next<'m> {
    let chosen =
        results(step, map, operands)?.into_iter().reduce(|a, b| Ok(choose(a?, b?))).or_unsupported()?;
    Ok(Flow::Result(Datum::Scalar(chosen.map(|index| index as u64))))
}

fn apply<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::Apply = step.view()?;
    speculatable(choose_result(step, op.map(), op.map_operands(), i64::min))
}

fn extreme_result<'m>(step: &mut Step<'_, 'm>, choose: fn(i64, i64) -> i64) -> Next<'m> {
    let op: affine::Extreme = step.view()?;
    speculatable(choose_result(step, op.map(), op.arguments(), choose))
}

fn load<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::Load = step.view()?;
    let address = step.memref(op.memref())?.address(&observed_results(step, op.map(), op.indices())?)?;
    step.load(address).map(Flow::Result)
}

fn store<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::Store = step.view()?;
    let address = step.memref(op.memref())?.address(&observed_results(step, op.map(), op.indices())?)?;
    step.store(address, step.get(op.value())?.clone()).and(Flow::DONE)
}

fn vector_load<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::VectorLoad = step.view()?;
    memory::load(step, op.memref(), &observed_results(step, op.map(), op.indices())?)
}

fn vector_store<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::VectorStore = step.view()?;
    memory::store(step, op.memref(), &observed_results(step, op.map(), op.indices())?, op.value())
}

fn for_loop<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::For = step.view()?;
    let first = observed_results(step, op.lower_bound_map(), op.lower_bound_operands())?.into_iter().max();
    let end = observed_results(step, op.upper_bound_map(), op.upper_bound_operands())?.into_iter().min();
    let range =
        Range::of_indices(first.or_unsupported()?, end.or_unsupported()?, op.step().or_unsupported()?)?;
    iterate(op.body(), range, 64, step.get_all(op.inits())?)
}

fn conditional<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::If = step.view()?;
    let set = op.condition().or_unsupported()?;
    let mut constraints =
        observed_results(step, Some(&set.map), op.arguments())?.into_iter().zip(&set.is_equality);
    let holds = constraints.all(|(value, &is_equality)| if is_equality { value == 0 } else { value >= 0 });
    run_branch(if holds { op.then_region() } else { op.else_region() })
}

fn parallel<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: affine::Parallel = step.view()?;
    let evaluate =
        |bounds: Option<affine::ParallelBounds>, choose: fn(i64, i64) -> i64| -> Checked<Vec<i64>> {
            let affine::ParallelBounds { map, operands, group_lengths } = bounds.or_unsupported()?;
            let mut results = observed_results(step, Some(map), operands)?.into_iter();
            group_lengths
                .into_iter()
                .map(|length| results.by_ref().take(length).reduce(choose).or_unsupported())
                .collect()
        };
    let (firsts, ends) = (evaluate(op.lower_bounds(), i64::max)?, evaluate(op.upper_bounds(), i64::min)?);
    run_in_parallel(step, op.body(), [firsts, ends, op.step_sizes().or_unsupported()?], reduce)
}

fn reduce(step: &mut Step, yielded: Vec<Vec<Datum>>) -> Checked<Vec<Datum>> {
    let op: affine::Parallel = step.view()?;
    itertools::izip!(&op.results, op.reductions().or_unsupported()?, yielded)
        .map(|(&result, kind, mut terms)| {
            if kind == AtomicRMWKind::Assign {
                let only = terms.pop().filter(|_| terms.is_empty());
                return only.map_or_else(|| Datum::tainted(step.type_of(result), Taint::UNSPECIFIED), Ok);
            }
            let (ty, combiner) = (step.type_of(result), combiner_of_atomic(kind).or_unsupported()?);
            width_of(ty)?;
            terms.insert(0, Datum::bits(combiner.identity(ty.element())));
            reduce_by_combiner(combiner, ty, &terms)
        })
        .collect()
}
