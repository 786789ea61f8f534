//! Floating-point arithmetic, kept to what has exactly one result.

use mlir_hunt_ir::{FloatKind, Type, Value};
use mlir_hunt_ops::arith::{self, CmpFPredicate};

use crate::Generator;
use crate::builder::{is_float, width_of, with_element};
use crate::feature::CORE_HALF_FLOATS;

pub fn number(g: &mut Generator, value: f64, ty: &Type) -> Value {
    let Type::Float(kind) = ty.element() else { unreachable!("the caller picked a float type") };
    g.literal(kind.encode(value) as i64, ty)
}

pub fn arithmetic(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(is_float)?;
    let name = g.pick(&[
        arith::AddF::NAME,
        arith::SubF::NAME,
        arith::MulF::NAME,
        arith::DivF::NAME,
        arith::RemF::NAME,
        arith::NegF::NAME,
        arith::MaximumF::NAME,
        arith::MinimumF::NAME,
        arith::MaxNumF::NAME,
        arith::MinNumF::NAME,
    ]);
    if name == arith::RemF::NAME {
        g.may_call_library()?;
    }
    let mut operands = if name == arith::NegF::NAME { vec![g.value(&ty)] } else { g.pair(&ty).to_vec() };
    if matches!(name, arith::MaxNumF::NAME | arith::MinNumF::NAME) {
        // Of -0 and +0 either may win, and adding +0 leaves only +0.
        operands =
            operands.into_iter().map(|operand| g.compute_with(arith::AddF::NAME, operand, 0)).collect();
    }
    let result = g.compute(name, &operands);
    g.define(result)
}

pub fn cast(g: &mut Generator) -> Option<()> {
    let float = g.type_where(is_float)?;
    let integer = with_element(&float, Type::int(g.pick(&[32, 64, 8, 16])));
    let result = match g.below(4) {
        0 => {
            let (name, operand) = (g.pick(&[arith::SIToFP::NAME, arith::UIToFP::NAME]), g.value(&integer));
            g.convert(name, &[operand], &float)
        }
        1 => to_integer(g, &float, &integer),
        2 => {
            let kinds = &FloatKind::ALL[..if g.has(CORE_HALF_FLOATS) { 4 } else { 2 }];
            let other = with_element(&float, Type::Float(g.pick(kinds)));
            let [narrow, wide] =
                if width_of(&other) < width_of(&float) { [&other, &float] } else { [&float, &other] };
            (width_of(narrow) < width_of(wide)).then_some(())?;
            let (operand, mut steps) =
                (g.value(&float), [(arith::ExtF::NAME, wide), (arith::TruncF::NAME, narrow)]);
            steps.rotate_left(usize::from(*wide == float));
            steps[..g.within(1..=2) as usize]
                .iter()
                .fold(operand, |value, (name, to)| g.convert(name, &[value], to))
        }
        _ => {
            // With the exponent's top bit clear, no pattern is a NaN.
            let bits = g.value(&with_element(&float, Type::int(width_of(&float))));
            let finite = g.compute_with(arith::AndI::NAME, bits, !(1 << (width_of(&float) - 2)));
            g.convert(arith::Bitcast::NAME, &[finite], &float)
        }
    };
    g.define(result)
}

/// A number out of range converts to no one value, which is then not selected.
fn to_integer(g: &mut Generator, float: &Type, integer: &Type) -> Value {
    let (operand, is_signed) = (g.value(float), g.one_in(2));
    let limit = 2f64.powi(width_of(integer) as i32 - i32::from(is_signed)).min(if width_of(float) == 16 {
        32768.0
    } else {
        f64::MAX
    });
    let (low, high) = (number(g, if is_signed { -limit } else { 0.0 }, float), number(g, limit, float));
    let bounds = [
        g.compare_floats(CmpFPredicate::Oge, operand, low),
        g.compare_floats(CmpFPredicate::Olt, operand, high),
    ];
    let (fits, otherwise) = (g.compute(arith::AndI::NAME, &bounds), g.literal(0, integer));
    let converted =
        g.convert(if is_signed { arith::FPToSI::NAME } else { arith::FPToUI::NAME }, &[operand], integer);
    g.select(fits, converted, otherwise)
}
