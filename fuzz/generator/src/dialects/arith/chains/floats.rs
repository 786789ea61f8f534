//! The links of a chain whose last result is a float.

use std::cmp::Ordering;

use mlir_hunt_ir::{FloatKind, Op, Type};
use mlir_hunt_ops::arith::{self, CmpFPredicate, FastMathFlags};
use mlir_hunt_ops::{Keyword, math};

use super::integers::{fits, truncated};
use super::{Chain, Known, Link};
use crate::Generator;

pub(super) const LINKS: &[(usize, Link)] =
    &[(10, binary), (5, unary), (5, compare), (2, resize), (2, to_integer)];

/// With the op that undoes it. `None` where the result is open.
type Binary = (&'static str, &'static str, fn(f64, f64) -> Option<f64>);

const BINARIES: &[Binary] = &[
    (arith::AddF::NAME, arith::SubF::NAME, |a, b| Some(a + b)),
    (arith::SubF::NAME, arith::AddF::NAME, |a, b| Some(a - b)),
    (arith::MulF::NAME, arith::DivF::NAME, |a, b| Some(a * b)),
    (arith::DivF::NAME, arith::MulF::NAME, |a, b| Some(a / b)),
    (arith::MaximumF::NAME, arith::MinimumF::NAME, |a, b| Some(maximum(a, b))),
    (arith::MinimumF::NAME, arith::MaximumF::NAME, |a, b| Some(-maximum(-a, -b))),
    (arith::MaxNumF::NAME, arith::MinNumF::NAME, |a, b| (a != 0.0 || b != 0.0).then(|| a.max(b))),
    (arith::MinNumF::NAME, arith::MaxNumF::NAME, |a, b| (a != 0.0 || b != 0.0).then(|| a.min(b))),
    (math::CopySign::NAME, arith::MulF::NAME, |a, b| (!b.is_nan()).then(|| a.copysign(b))),
];

type Unary = (&'static str, fn(f64) -> f64);

const UNARIES: &[Unary] = &[
    (arith::NegF::NAME, |a| -a),
    (arith::NegF::NAME, |a| -a),
    (math::AbsF::NAME, f64::abs),
    (math::Sqrt::NAME, f64::sqrt),
    (math::Floor::NAME, f64::floor),
    (math::Ceil::NAME, f64::ceil),
    (math::Trunc::NAME, f64::trunc),
    (math::Round::NAME, f64::round),
    (math::RoundEven::NAME, f64::round_ties_even),
];

fn maximum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { std::cmp::max_by(a, b, f64::total_cmp) }
}

impl Known {
    fn kind(&self) -> FloatKind {
        let Type::Float(kind) = self.ty else { unreachable!("these links follow a float") };
        kind
    }

    fn number(&self) -> f64 {
        self.kind().decode(self.bits)
    }
}

fn other(g: &mut Generator, chain: &mut Chain) -> Known {
    let kind = chain.last().kind();
    chain.other(g, |g, _| {
        kind.encode(g.pick(&[
            0.0,
            0.0,
            -0.0,
            1.0,
            -1.0,
            2.0,
            0.5,
            3.0,
            0.1,
            10.0,
            f64::INFINITY,
            f64::NEG_INFINITY,
            f64::NAN,
        ]))
    })
}

fn binary(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    let named = |name: &str| BINARIES.iter().find(|it| it.0 == name);
    let &(name, _, exact) = match (named(chain.latest), g.below(3)) {
        (Some(latest), 0) => latest,
        (Some(latest), 1) => named(latest.1)?,
        _ => &BINARIES[g.below(BINARIES.len()).min(g.below(2 * BINARIES.len()))],
    };
    let mut operands = [chain.last(), other(g, chain)];
    operands.rotate_left(usize::from(g.one_in(4)));
    let [a, b] = operands;
    let bits = a.kind().encode(exact(a.number(), b.number())?);
    let numbers = [a.number(), b.number(), a.kind().decode(bits)];
    let promises =
        [(FastMathFlags::Nnan, f64::is_nan as fn(f64) -> bool), (FastMathFlags::Ninf, f64::is_infinite)];
    let kept = promises.into_iter().filter(|(_, breaks)| !numbers.into_iter().any(breaks) && g.one_in(4));
    let flags = Vec::from_iter(kept.map(|it| it.0));
    let op = match name {
        _ if flags.is_empty() || name == math::CopySign::NAME => {
            Op::new(name).with_operands(&[a.value, b.value])
        }
        _ => arith::FloatBinary::build(name).lhs(a.value).rhs(b.value).fastmath(&flags[..]).finish(),
    };
    chain.push(g, op, name, bits, &a.ty)
}

fn unary(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    let ((name, exact), last) = (g.pick(UNARIES), chain.last());
    chain.push(
        g,
        Op::new(name).with_operands(&[last.value]),
        name,
        last.kind().encode(exact(last.number())),
        &last.ty,
    )
}

/// Its result goes on by itself, or selects.
fn compare(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    use CmpFPredicate::*;
    let common = g.one_in(2).then(|| g.pick(&[Olt, Ogt, Ole, Oge, Oeq]));
    let (predicate, compared) =
        (common.unwrap_or_else(|| g.pick(CmpFPredicate::ALL)), [chain.last(), other(g, chain)]);
    let holds = match compared[0].number().partial_cmp(&compared[1].number()) {
        Some(Ordering::Less) => matches!(predicate, Olt | Ole | One | Ord | Ult | Ule | Une | True),
        Some(Ordering::Equal) => matches!(predicate, Oeq | Oge | Ole | Ord | Ueq | Uge | Ule | True),
        Some(Ordering::Greater) => matches!(predicate, Ogt | Oge | One | Ord | Ugt | Uge | Une | True),
        None => matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True),
    };
    let condition = g.compare_floats(predicate, compared[0].value, compared[1].value);
    if g.one_in(4) {
        chain.results.push(Known { value: condition, bits: holds.into(), ty: Type::I1, is_constant: false });
        return Some(());
    }
    let last = chain.last();
    let third = match g.one_in(2) {
        true => Known {
            value: g.compute(arith::NegF::NAME, &[last.value]),
            bits: last.kind().encode(-last.number()),
            ..last
        },
        false => other(g, chain),
    };
    chain.select(g, condition, holds, compared, third);
    Some(())
}

fn resize(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    let last = chain.last();
    let (name, kind) = if last.kind() == FloatKind::F32 {
        (arith::ExtF::NAME, FloatKind::F64)
    } else {
        (arith::TruncF::NAME, FloatKind::F32)
    };
    chain.push(
        g,
        Op::new(name).with_operands(&[last.value]),
        name,
        kind.encode(last.number()),
        &Type::Float(kind),
    )
}

fn to_integer(g: &mut Generator, chain: &mut Chain) -> Option<()> {
    let (last, ty) = (chain.last(), Type::int(g.pick(&[32, 32, 64, 8])));
    let (name, is_signed) = g.pick(&[(arith::FPToSI::NAME, true), (arith::FPToUI::NAME, false)]);
    let whole =
        Some(last.number() as i128).filter(|&it| !last.number().is_nan() && fits(it, &ty, is_signed))?;
    chain.push(g, Op::new(name).with_operands(&[last.value]), name, truncated(whole, &ty), &ty)
}
