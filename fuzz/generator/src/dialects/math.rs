//! `math`, kept to what has exactly one result.

use mlir_hunt_ir::Type;
use mlir_hunt_ops::math;

use crate::Generator;
use crate::builder::{is_float, with_element};
use crate::dialect::Dialect;
use crate::dialects::arith::number;
use crate::production::{Production, anywhere};

features! {
    MATH_EXACT = "math-exact", 4 in 8;
}

const PRODUCTIONS: &[Production] = &[anywhere(MATH_EXACT, 3, on_floats), anywhere(MATH_EXACT, 1, bit_count)];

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
