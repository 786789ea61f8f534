//! The links of a chain whose last result is an integer.

use mlir_hunt_ir::{FloatKind, Op, Type};
use mlir_hunt_ops::arith::IntegerOverflowFlags::{Nsw, Nuw};
use mlir_hunt_ops::arith::{self, CmpIPredicate};
use mlir_hunt_ops::{Keyword, index, math};

use super::{Chain, Known, Link, constant};
use crate::Generator;
use crate::base::Arithmetic;
use crate::builder::width_of;

pub(super) const LINKS: &[(usize, Link)] =
    &[(12, binary), (4, compare), (5, resize), (2, count_bits), (1, to_float)];

struct Binary {
    name: &'static str,
    /// Its counterpart in `index`.
    on_indices: &'static str,
    /// The ops that undo it, or that rewrites look for after it.
    partners: &'static [&'static str],
    is_signed: bool,
    /// `None` where it is undefined.
    exact: fn(i128, i128) -> Option<i128>,
}

macro_rules! binaries {
    ($($name:ident $on_indices:ident $is_signed:literal [$($partner:ident)*] $exact:expr;)*) => {
        &[$(Binary {
            name: arith::$name::NAME,
            on_indices: index::$on_indices::NAME,
            partners: &[$(arith::$partner::NAME),*],
            is_signed: $is_signed,
            exact: $exact,
        }),*]
    };
}

const BINARIES: &[Binary] = binaries! {
    AddI Add true [SubI MulI DivSI DivUI ShRUI] |a, b| Some(a + b);
    SubI Sub true [AddI MulI] |a, b| Some(a - b);
    MulI Mul true [DivSI DivUI RemSI RemUI AddI ShRSI] |a, b| Some(a.wrapping_mul(b));
    AndI And false [OrI XOrI ShRUI AddI] |a, b| Some(a & b);
    OrI Or false [AndI XOrI SubI] |a, b| Some(a | b);
    XOrI XOr false [AndI OrI AddI] |a, b| Some(a ^ b);
    MaxSI MaxS true [MinSI MinUI] |a, b| Some(a.max(b));
    MaxUI MaxU false [MinUI MinSI] |a, b| Some(a.max(b));
    MinSI MinS true [MaxSI MaxUI] |a, b| Some(a.min(b));
    MinUI MinU false [MaxUI MaxSI] |a, b| Some(a.min(b));
    ShLI Shl false [ShRUI ShRSI DivSI MulI] |a, b| Some(a << b);
    ShRUI ShrU false [ShLI AndI ShRSI] |a, b| Some(a >> b);
    ShRSI ShrS true [ShLI AndI ShRUI] |a, b| Some(a >> b);
    DivSI DivS true [MulI DivUI] i128::checked_div;
    DivUI DivU false [MulI DivSI] i128::checked_div;
    RemSI RemS true [SubI DivSI RemUI] i128::checked_rem;
    RemUI RemU false [SubI DivUI RemSI] i128::checked_rem;
    CeilDivUI CeilDivU false [MulI] |a, b| (a + b - 1).checked_div(b);
    CeilDivSI CeilDivS true [MulI] |a, b| floor_division(-a, b).map(|it| -it);
    FloorDivSI FloorDivS true [MulI] floor_division;
};

const SHIFTS: [&str; 3] = [arith::ShLI::NAME, arith::ShRUI::NAME, arith::ShRSI::NAME];
const MAY_WRAP: [&str; 4] = [arith::AddI::NAME, arith::SubI::NAME, arith::MulI::NAME, arith::ShLI::NAME];
const DIVISIONS: [&str; 2] = [arith::DivSI::NAME, arith::DivUI::NAME];

fn floor_division(a: i128, b: i128) -> Option<i128> {
    a.checked_div(b).map(|quotient| quotient - i128::from(a % b != 0 && (a < 0) != (b < 0)))
}

pub(super) fn truncated(number: i128, ty: &Type) -> u64 {
    number as u64 & u64::MAX >> (64 - width_of(ty))
}

pub(super) fn read(bits: u64, ty: &Type, is_signed: bool) -> i128 {
    let unused = 64 - width_of(ty);
    if is_signed { ((bits << unused) as i64 >> unused).into() } else { bits.into() }
}

pub(super) fn fits(number: i128, ty: &Type, is_signed: bool) -> bool {
    read(truncated(number, ty), ty, is_signed) == number
}

fn other(g: &mut Generator, chain: &mut Chain, is_amount: bool) -> Known {
    let ty = chain.last().ty;
    chain.other(g, |g, before| {
        let (width, before) = (i64::from(width_of(&ty)), before.filter(|_| g.one_in(3)).map(|it| it as i64));
        let power = 1i64 << g.within(0..=width - 1).min(g.within(1..=9));
        let number = match before {
            Some(it) if is_amount => g.pick(&[it, width.wrapping_sub(it), it.trailing_zeros().into()]),
            Some(it) => g.pick(&[
                it.wrapping_add(1),
                it.wrapping_sub(1),
                it.wrapping_neg(),
                it.wrapping_mul(2),
                1 << (it & 63),
            ]),
            None if is_amount => g.within(0..=width - 1).min(g.within(1..=width.max(1))),
            None if g.one_in(2) => g.pick(&[power, power, power - 1, power.wrapping_neg(), 0, 1, -1]),
            None => g.interesting_bits(&ty) as i64,
        };
        truncated(number.into(), &ty)
    })
}

fn binary(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    let named = |name: &str| BINARIES.iter().find(|it| it.name == name);
    let op = match (named(chain.latest), g.below(3)) {
        (Some(latest), 0) => latest,
        (Some(latest), 1) => named(g.pick(latest.partners))?,
        _ if g.one_in(3) => &BINARIES[g.below(3)],
        _ => &BINARIES[g.below(BINARIES.len())],
    };
    let (ty, is_shift) = (chain.last().ty, SHIFTS.contains(&op.name));
    let mut operands = [chain.last(), other(g, chain, is_shift)];
    operands.rotate_left(usize::from(!is_shift && g.one_in(5)));
    let [a, b] = operands;
    let numbers = |is_signed| [&a, &b].map(|it| read(it.bits, &ty, is_signed));
    let is_overflowing_division = numbers(true) == [-1 << (width_of(&ty) - 1), -1] && op.is_signed;
    if is_shift && b.bits >= width_of(&ty).into() || is_overflowing_division {
        return None;
    }
    let exact = |is_signed| (op.exact)(numbers(is_signed)[0], numbers(is_signed)[1]);
    let result = exact(op.is_signed)?;
    if ty == Type::Index && g.one_in(2) {
        return chain.push(
            g,
            Op::new(op.on_indices).with_operands(&[a.value, b.value]),
            op.name,
            result as u64,
            &ty,
        );
    }
    let mut built = arith::IntegerBinary::build(op.name).lhs(a.value).rhs(b.value);
    if MAY_WRAP.contains(&op.name) {
        let holds = |&(_, is_signed): &(_, bool)| {
            exact(is_signed).is_some_and(|it| fits(it, &ty, is_signed)) && g.one_in(2)
        };
        let flags = Vec::from_iter([(Nsw, true), (Nuw, false)].into_iter().filter(holds).map(|it| it.0));
        built = if flags.is_empty() { built } else { built.overflow_flags(&flags[..]) };
    } else if is_shift || DIVISIONS.contains(&op.name) {
        let [dividend, divisor] = numbers(op.is_signed);
        built = built.is_exact(dividend % if is_shift { 1 << divisor } else { divisor } == 0 && g.one_in(3));
    }
    chain.push(g, built.finish(), op.name, truncated(result, &ty), &ty)
}

/// Its result goes on by itself, or selects.
fn compare(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    use CmpIPredicate::*;
    let (predicate, mut compared) = (g.pick(CmpIPredicate::ALL), [chain.last(), other(g, chain, false)]);
    compared.rotate_left(usize::from(g.one_in(5)));
    let [a, b] =
        compared.each_ref().map(|it| read(it.bits, &it.ty, matches!(predicate, Slt | Sle | Sgt | Sge)));
    let holds = match predicate {
        Eq => a == b,
        Ne => a != b,
        Slt | Ult => a < b,
        Sle | Ule => a <= b,
        Sgt | Ugt => a > b,
        Sge | Uge => a >= b,
    };
    let condition = g.compare(predicate, compared[0].value, compared[1].value);
    if g.one_in(3) {
        chain.results.push(Known { value: condition, bits: holds.into(), ty: Type::I1, is_constant: false });
        return Some(());
    }
    let last = chain.last();
    let third = if g.one_in(3) {
        let zero = constant(g, 0, &last.ty);
        let value = g.compute(arith::SubI::NAME, &[zero.value, last.value]);
        Known { value, bits: truncated(-i128::from(last.bits), &last.ty), ..last }
    } else {
        other(g, chain, false)
    };
    chain.select(g, condition, holds, compared, third);
    Some(())
}

/// Often back to a type that the chain has had.
fn resize(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    let (last, is_signed) = (chain.last(), g.one_in(2));
    let earlier = chain
        .results
        .iter()
        .map(|it| it.ty.clone())
        .rfind(|ty| *ty != last.ty && !matches!(ty, Type::Float(_)));
    let any = g.pick(&[Type::int(8), Type::int(16), Type::I32, Type::I64, Type::Index]);
    let ty = Some(earlier.filter(|_| g.one_in(2)).unwrap_or(any)).filter(|ty| *ty != last.ty)?;
    let value = g.resize(last.value, &ty, is_signed);
    let bits = truncated(read(last.bits, &last.ty, is_signed), &ty);
    chain.results.push(Known { value, bits, ty, is_constant: false });
    Some(())
}

fn count_bits(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    let Known { value, bits, ty, .. } = Some(chain.last()).filter(|it| it.ty != Type::Index)?;
    let width = width_of(&ty);
    let (name, result): (_, i128) = g.pick(&[
        (math::CountLeadingZeros::NAME, (bits.leading_zeros() + width - 64).into()),
        (math::CountTrailingZeros::NAME, bits.trailing_zeros().min(width).into()),
        (math::CtPop::NAME, bits.count_ones().into()),
        (math::AbsI::NAME, read(bits, &ty, true).abs()),
    ]);
    (name != math::AbsI::NAME || fits(result, &ty, true)).then_some(())?;
    chain.push(g, Op::new(name).with_operands(&[value]), name, truncated(result, &ty), &ty)
}

fn to_float(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    let Known { value, bits, ty, .. } = Some(chain.last()).filter(|it| it.ty != Type::Index)?;
    let (name, is_signed) = g.pick(&[(arith::SIToFP::NAME, true), (arith::UIToFP::NAME, false)]);
    let kind = g.pick(&[FloatKind::F32, FloatKind::F64]);
    let bits = kind.encode_integer(read(bits, &ty, is_signed));
    chain.push(g, Op::new(name).with_operands(&[value]), name, bits, &Type::Float(kind))
}
