//! `affine`.

use mlir_hunt_ir::{AffineExpr, AffineMap, AffineOperator, Attribute, Value};

use super::arith::integer::Division;
use super::scf::parallel::{reduce_by_combiner, run_in_parallel};
use super::scf::{Range, choose, iterate};
use super::{Combiner, Table, leave, speculatable};
use crate::datum::{Datum, Taint, observed, width_of};
use crate::memory::Address;
use crate::outcome::{Checked, OrUnsupported, undefined};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    ("affine.apply", |step| speculatable(apply(step, i64::min))),
    ("affine.min", |step| speculatable(apply(step, i64::min))),
    ("affine.max", |step| speculatable(apply(step, i64::max))),
    ("affine.load", |step| step.load(address(step, 0)?).map(Flow::Result)),
    ("affine.store", |step| step.store(address(step, 1)?, step.operand(0)?.clone()).and(Flow::DONE)),
    ("affine.for", for_loop),
    ("affine.if", conditional),
    ("affine.parallel", parallel),
    ("affine.yield", leave),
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
        exact.try_into().map_err(|_| Taint::Unspecified)
    }))
}

fn results(step: &Step, map: &AffineMap, operands: &[Value]) -> Checked<Vec<Index>> {
    map.results.iter().map(|expr| evaluate(step, expr, map.dims, operands)).collect()
}

fn observed_results(step: &Step, map: &AffineMap, operands: &[Value]) -> Checked<Vec<i64>> {
    results(step, map, operands)?
        .into_iter()
        .map(|index| Ok(observed(index.map(|index| index as u64))? as i64))
        .collect()
}

fn map_named<'m>(step: &Step<'_, 'm>, name: &str) -> Checked<&'m AffineMap> {
    step.attribute(name, Attribute::as_affine_map)
}

fn apply<'m>(step: &mut Step<'_, 'm>, choose: fn(i64, i64) -> i64) -> Next<'m> {
    let results = results(step, map_named(step, "map")?, &step.op.operands)?;
    let chosen = results.into_iter().reduce(|a, b| Ok(choose(a?, b?))).or_unsupported()?;
    Ok(Flow::Result(Datum::Scalar(chosen.map(|index| index as u64))))
}

fn address(step: &Step, memref: usize) -> Checked<Address> {
    step.view(memref)?.address(&observed_results(
        step,
        map_named(step, "map")?,
        step.operands_from(memref + 1)?,
    )?)
}

fn for_loop<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let first =
        observed_results(step, map_named(step, "lowerBoundMap")?, step.segment(0)?)?.into_iter().max();
    let end = observed_results(step, map_named(step, "upperBoundMap")?, step.segment(1)?)?.into_iter().min();
    let range = Range::of_indices(
        first.or_unsupported()?,
        end.or_unsupported()?,
        step.attribute("step", Attribute::as_integer)?,
    )?;
    iterate(step, range, 64, step.get_all(step.segment(2)?)?)
}

fn conditional<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let Attribute::IntegerSet(set) = step.attribute("condition", Some)? else { return None.or_unsupported() };
    let values = observed_results(step, &set.map, &step.op.operands)?;
    choose(
        step,
        values
            .into_iter()
            .zip(&set.is_equality)
            .all(|(value, &equal)| if equal { value == 0 } else { value >= 0 }),
    )
}

fn integer_list(step: &Step, name: &str) -> Checked<Vec<i64>> {
    step.attribute(name, |list| list.as_array()?.iter().map(Attribute::as_integer).collect())
}

fn parallel<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let strides = integer_list(step, "steps")?;
    let (lower, upper) = (map_named(step, "lowerBoundsMap")?, map_named(step, "upperBoundsMap")?);
    let bounds = |map, operands, groups, choose: fn(i64, i64) -> i64| -> Checked<Vec<i64>> {
        let Attribute::Dense(groups, _) = step.attribute(groups, Some)? else { return None.or_unsupported() };
        let mut results = observed_results(step, map, operands)?.into_iter();
        let lengths = groups.iter().cycle().take(strides.len());
        lengths
            .map(|&length| results.by_ref().take(length as usize).reduce(choose).or_unsupported())
            .collect()
    };
    let firsts = bounds(lower, &step.op.operands, "lowerBoundsGroups", i64::max)?;
    let ends = bounds(upper, step.operands_from(lower.dims + lower.symbols)?, "upperBoundsGroups", i64::min)?;
    run_in_parallel(step, [firsts, ends, strides], |step, yielded| {
        itertools::izip!(&step.op.results, integer_list(step, "reductions")?, yielded)
            .map(|(&result, kind, mut terms)| {
                let (ty, combiner) =
                    (step.world.module.type_of(result), Combiner::from_atomic_kind(kind).or_unsupported()?);
                width_of(ty)?;
                terms.insert(0, Datum::bits(combiner.identity(ty.element())));
                reduce_by_combiner(combiner, ty, &terms)
            })
            .collect()
    })
}
