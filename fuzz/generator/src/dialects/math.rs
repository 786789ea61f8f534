//! `math`, kept to what has exactly one result, or is observed too coarsely for an error to show.

use mlir_hunt_ir::{FloatKind, Type};
use mlir_hunt_ops::arith::FastMathFlags;
use mlir_hunt_ops::{arith, math};

use crate::Generator;
use crate::builder::{is_float, with_element};
use crate::dialect::Dialect;
use crate::dialects::arith::number;
use crate::production::{Production, anywhere, on_host};

features! {
    MATH_EXACT = "math-exact", 4 in 8;
    HOST_APPROXIMATIONS = "host-approximations", 2 in 8;
    HOST_CONTRACTIONS = "host-contractions", 2 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(MATH_EXACT, 3, on_floats),
    anywhere(MATH_EXACT, 1, bit_count),
    on_host(HOST_APPROXIMATIONS, 4, approximation),
    on_host(HOST_CONTRACTIONS, 3, multiply_and_add),
];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };

fn on_floats(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(is_float)?;
    g.may_call_library()?;
    let name = g.pick(&[
        math::AbsF::NAME,
        math::Ceil::NAME,
        math::Floor::NAME,
        math::Round::NAME,
        math::RoundEven::NAME,
        math::Trunc::NAME,
        math::Sqrt::NAME,
        math::CopySign::NAME,
        math::Fma::NAME,
        math::IsNaN::NAME,
        math::IsFinite::NAME,
    ]);
    let mut operands = g.values(&vec![ty.clone(); if name == math::Fma::NAME { 3 } else { 1 }]);
    if name == math::CopySign::NAME {
        let sign = g.pick(&[-0.0, 1.0, -2.0]);
        operands.push(number(g, sign, &ty));
    }
    let is_test = matches!(name, math::IsNaN::NAME | math::IsFinite::NAME);
    let result = g.convert(name, &operands, &if is_test { with_element(&ty, Type::I1) } else { ty });
    g.define(result)
}

fn bit_count(g: &mut Generator) -> Option<()> {
    let (name, ty) = (
        g.pick(&[
            math::CountLeadingZeros::NAME,
            math::CountTrailingZeros::NAME,
            math::CtPop::NAME,
            math::AbsI::NAME,
        ]),
        g.integer_type(),
    );
    if name == math::AbsI::NAME {
        g.may_call_library()?;
    }
    let operand = g.value(&ty);
    let result = g.compute(name, &[operand]);
    g.define(result)
}

const F32: Type = Type::Float(FloatKind::F32);

type Function = (&'static str, fn(f64) -> f64);

const FUNCTIONS: &[&[Function]] = &[
    &[(math::Sin::NAME, f64::sin), (math::Cos::NAME, f64::cos)],
    &[(math::Cos::NAME, f64::cos), (math::Sin::NAME, f64::sin)],
    &[(math::Exp::NAME, f64::exp), (math::Exp2::NAME, f64::exp2)],
    &[(math::Log::NAME, f64::ln), (math::Rsqrt::NAME, |x| x.sqrt().recip())],
    &[(math::Sinh::NAME, f64::sinh), (math::Cosh::NAME, f64::cosh), (math::Tanh::NAME, f64::tanh)],
];

/// Related functions of one number. Each is cut to sixteenths, unless it is close to one.
fn approximation(g: &mut Generator) -> Option<()> {
    let (functions, number) = (g.pick(FUNCTIONS), g.within(-12..=12) as f64 / 4.0);
    let operand = g.known(FloatKind::F32.encode(number) as i64, &F32);
    let is_clear =
        |(_, function): &&Function| (0.15..0.85).contains(&(16.0 * function(number)).fract().abs());
    for (name, _) in functions.iter().filter(is_clear) {
        let (result, scale) = (g.compute(name, &[operand]), self::number(g, 16.0, &F32));
        let scaled = g.compute(arith::MulF::NAME, &[result, scale]);
        let whole = g.convert(arith::FPToSI::NAME, &[scaled], &Type::I32);
        g.define(whole);
    }
    Some(())
}

/// Of small whole numbers, for which it makes no difference whether the two are fused.
fn multiply_and_add(g: &mut Generator) -> Option<()> {
    let [a, b, c] = [(); 3].map(|()| {
        let integer = g.value(&Type::int(8));
        g.convert(arith::SIToFP::NAME, &[integer], &F32)
    });
    let mut contracted = |name, lhs, rhs| {
        g.emit_one(
            arith::FloatBinary::build(name).lhs(lhs).rhs(rhs).fastmath(&[FastMathFlags::Contract][..]),
            &F32,
        )
    };
    let product = contracted(arith::MulF::NAME, a, b);
    let sum = contracted(arith::AddF::NAME, c, product);
    g.define(sum)
}
