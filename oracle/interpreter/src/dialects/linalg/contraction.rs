//! The fast path for a body that adds the product of two inputs to its output, as in `matmul` and the convolutions. It
//! gives what a [sweep](super::sweep) would.

use std::rc::Rc;

use itertools::{Itertools, izip};
use mlir_hunt_ir::{FloatKind, Op, Type, Value};
use mlir_hunt_ops::{OpExt, arith};

use super::nest::Nest;
use super::order::definer;
use super::space::{Offsets, Space};
use crate::datum::{Scalar, Taint, sign_extend, truncate};
use crate::dialects::arith::combiners::has_flags;
use crate::exactness::{Sum, quantum};
use crate::step::Step;
use crate::tensor::Tensor;

/// How many lanes advance together, so that what one round reads stays in the cache for the next.
const TILE: usize = 64;

struct Factor<'a> {
    elements: &'a [Scalar],
    offsets: Offsets,
    /// Before it is widened.
    ty: &'a Type,
    is_signed: bool,
}

/// `None` for any other nest, whose outputs it leaves alone.
pub fn run(
    step: &Step,
    nest: &Nest,
    space: &Space,
    inputs: &[Rc<Tensor>],
    outputs: &mut [Tensor],
) -> Option<()> {
    let ([output], [widenings @ .., multiply, add, terminator]) = (outputs, &nest.block.ops[..]) else {
        return None;
    };
    let (total, product) = (*nest.block.arguments.get(inputs.len())?, *multiply.results.first()?);
    let is_widening =
        |op: &Op| op.isa::<arith::ExtF>() || op.isa::<arith::ExtSI>() || op.isa::<arith::ExtUI>();
    let is_contraction = (multiply.isa::<arith::MulF>() && add.isa::<arith::AddF>()
        || multiply.isa::<arith::MulI>() && add.isa::<arith::AddI>())
        && (add.operands == [total, product] || add.operands == [product, total])
        && terminator.operands == add.results
        && widenings.iter().all(is_widening)
        && !nest.block.ops.iter().any(has_flags)
        && nest.is_reduction.contains(&true)
        && space.accesses.iter().all(|access| access.table.is_none());
    is_contraction.then_some(())?;
    let factor = |&value: &Value| {
        let widening = definer(nest, value);
        let argument = widening.map_or(Some(value), |op| op.operands.first().copied())?;
        let input = nest.block.arguments.iter().position(|&it| it == argument)?;
        Some(Factor {
            elements: inputs.get(input)?.elements(),
            offsets: space.offsets(&space.accesses[input]),
            ty: step.type_of(argument),
            is_signed: widening.is_some_and(Op::isa::<arith::ExtSI>),
        })
    };
    let [a, b] = multiply.operands.iter().map(factor).collect_array()?;
    let (factors, places) = ([a?, b?], space.offsets(space.accesses.last()?));
    places.rounds.iter().all(|&offset| offset == 0).then_some(())?;
    let initial = places.lanes.iter().map(|&place| output.elements()[place as usize]).collect_vec();
    let totals = match step.type_of(total) {
        &Type::Float(kind) => float_totals(kind, &factors, &initial)?,
        ty => integer_totals(ty.bit_width().filter(|width| (1..=64).contains(width))?, &factors, &initial)?,
    };
    places.lanes.iter().zip(totals).for_each(|(&place, total)| output.elements_mut()[place as usize] = total);
    Some(())
}

/// Calls `add` with each lane's total and the two numbers of each of its terms.
fn accumulate<N: Copy, T>(
    factors: &[Factor; 2],
    numbers: &[Vec<N>; 2],
    totals: &mut [T],
    add: impl Fn(&mut T, N, N),
) {
    let [a, b] = factors.each_ref().map(|factor| &factor.offsets);
    for (totals, a_lanes, b_lanes) in
        izip!(totals.chunks_mut(TILE), a.lanes.chunks(TILE), b.lanes.chunks(TILE))
    {
        for (a_round, b_round) in a.rounds.iter().zip(&b.rounds) {
            for (total, a_lane, b_lane) in izip!(&mut *totals, a_lanes, b_lanes) {
                add(total, numbers[0][(a_lane + a_round) as usize], numbers[1][(b_lane + b_round) as usize]);
            }
        }
    }
}

fn terms<'a>(factors: &'a [Factor; 2], lane: usize) -> impl Iterator<Item = [Scalar; 2]> + 'a {
    (0..factors[0].offsets.rounds.len())
        .map(move |round| factors.each_ref().map(|it| it.elements[it.offsets.at(lane, round) as usize]))
}

fn integer_totals(width: u32, factors: &[Factor; 2], initial: &[Scalar]) -> Option<Vec<Scalar>> {
    let widened = |factor: &Factor| {
        let from = factor.ty.bit_width().filter(|width| (1..=64).contains(width))?;
        let widen = |bits| if factor.is_signed { sign_extend(bits, from) as u64 } else { bits };
        Some(factor.elements.iter().map(|element| element.map_or(0, widen)).collect_vec())
    };
    let mut sums = vec![0u64; initial.len()];
    let numbers = [widened(&factors[0])?, widened(&factors[1])?];
    accumulate(factors, &numbers, &mut sums, |sum, a, b| *sum = sum.wrapping_add(a.wrapping_mul(b)));
    let has_taint = factors.iter().flat_map(|factor| factor.elements).any(Result::is_err);
    let total = |(lane, (&initial, sum)): (usize, (&Scalar, u64))| {
        let taint = has_taint.then(|| terms(factors, lane).flatten().find(Result::is_err)).flatten();
        let bits = truncate(initial?.wrapping_add(sum).into(), width);
        taint.unwrap_or(Ok(bits))
    };
    Some(initial.iter().zip(sums).enumerate().map(total).collect())
}

/// A sum that is the same in every order is exact, so `f64` computes it for any type.
fn float_totals(kind: FloatKind, factors: &[Factor; 2], initial: &[Scalar]) -> Option<Vec<Scalar>> {
    let [&Type::Float(a_kind), &Type::Float(b_kind)] = factors.each_ref().map(|it| it.ty) else {
        return None;
    };
    let number = |kind: FloatKind, element: &Scalar| element.map_or(f64::NAN, |bits| kind.decode(bits));
    let numbers = [(a_kind, &factors[0]), (b_kind, &factors[1])].map(|(kind, factor)| {
        factor.elements.iter().map(|it| number(kind, it)).map(|it| (it, quantum(it))).collect_vec()
    });
    let start = |element: &Scalar| {
        let (total, mut sum) = (number(kind, element), Sum::EMPTY);
        sum.include(total, 1.0);
        (total, sum)
    };
    let mut totals = initial.iter().map(start).collect_vec();
    accumulate(factors, &numbers, &mut totals, |(total, sum), (a, a_quantum), (b, b_quantum)| {
        let (term, quantum) = (a * b, a_quantum * b_quantum);
        *total += term;
        sum.magnitude += term.abs();
        sum.quantum = if quantum < sum.quantum { quantum } else { sum.quantum };
    });
    let finish = |(lane, (initial, (total, mut sum))): (usize, (&Scalar, (f64, Sum)))| {
        (*initial)?;
        // The loop above does not tell taints, infinities and NaNs from numbers.
        if !sum.magnitude.is_finite() {
            sum = start(initial).1;
            for [a, b] in terms(factors, lane) {
                sum.include(a_kind.decode(a?), b_kind.decode(b?));
            }
        }
        Some(kind.encode(total)).filter(|&bits| sum.is_order_free(kind, bits)).ok_or(Taint::UNSPECIFIED)
    };
    Some(initial.iter().zip(totals).enumerate().map(finish).collect())
}
