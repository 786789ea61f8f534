//! Integer arithmetic. Operands that would make an op undefined are guarded, in more than one way.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith::IntegerOverflowFlags::{Nsw, Nuw};
use mlir_hunt_ops::arith::{self, CmpIPredicate};

use super::ARITH_EXACT_DIVISION;
use crate::Generator;
use crate::base::Arithmetic;
use crate::builder::{is_float, width_of, with_element};

pub const COMMUTATIVE: [&str; 9] = [
    arith::AddI::NAME,
    arith::XOrI::NAME,
    arith::MulI::NAME,
    arith::AndI::NAME,
    arith::OrI::NAME,
    arith::MaxSI::NAME,
    arith::MaxUI::NAME,
    arith::MinSI::NAME,
    arith::MinUI::NAME,
];

pub fn basic(g: &mut Generator) -> Option<()> {
    let name = if g.one_in(3) {
        g.pick(&[arith::SubI::NAME, arith::AddI::NAME, arith::MulI::NAME])
    } else {
        g.pick(&COMMUTATIVE)
    };
    let ty = g.integer_type();
    let operands = g.pair(&ty);
    let result = g.compute(name, &operands);
    g.define(result)
}

pub fn compare_and_select(g: &mut Generator) -> Option<()> {
    let ty = g.any_type();
    let condition = if g.one_in(2) { g.comparison(&ty) } else { g.condition() };
    if g.one_in(4) {
        return g.define(condition);
    }
    let [yes, no] = g.pair(&ty);
    let result = g.select(condition, yes, no);
    g.define(result)
}

/// A dividend and a divisor for which the division is defined. `ty` has two bits at least.
pub fn division_operands(g: &mut Generator, ty: &Type, is_signed: bool) -> [Value; 2] {
    let [mut dividend, mut divisor] = g.pair(ty);
    let all_ones = u64::MAX >> (64 - width_of(ty));
    if g.one_in(2) {
        let bits = g.interesting_bits(ty).max(1);
        divisor = g.known(bits as i64, ty);
        if bits != all_ones {
            return [dividend, divisor];
        }
    } else if g.one_in(2) {
        let (is_zero, one) = (g.compare_with(CmpIPredicate::Eq, divisor, 0), g.literal(1, ty));
        divisor = g.select(is_zero, one, divisor);
    } else {
        divisor = g.compute_with(arith::MaxUI::NAME, divisor, 1);
    }
    if is_signed {
        dividend = g.compute_with(arith::MaxSI::NAME, dividend, -((all_ones >> 1) as i64));
    }
    [dividend, divisor]
}

pub fn division(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(|ty| !is_float(ty) && width_of(ty) > 1)?;
    let (name, is_signed) = g.pick(&[
        (arith::DivSI::NAME, true),
        (arith::DivUI::NAME, false),
        (arith::RemSI::NAME, true),
        (arith::RemUI::NAME, false),
        (arith::CeilDivSI::NAME, true),
        (arith::CeilDivUI::NAME, false),
        (arith::FloorDivSI::NAME, true),
    ]);
    let operands = division_operands(g, &ty, is_signed);
    let result = g.compute(name, &operands);
    g.define(result)
}

pub fn shift_by(g: &mut Generator, name: &str, ty: &Type) -> Option<()> {
    let ([bits, any], width) = (g.pair(ty), i64::from(width_of(ty)));
    let result = if width > 1 && g.one_in(3) {
        // The shift may be poison, but is then not selected.
        let (fits, shifted) = (g.compare_with(CmpIPredicate::Ult, any, width), g.compute(name, &[bits, any]));
        g.select(fits, shifted, bits)
    } else {
        let fixed = g.within(0..=width - 1);
        let amount = if width > 1 && g.one_in(2) {
            g.compute_with(arith::RemUI::NAME, any, width)
        } else {
            g.known(fixed, ty)
        };
        g.compute(name, &[bits, amount])
    };
    g.define(result)
}

pub fn shift(g: &mut Generator) -> Option<()> {
    let (name, ty) = (g.pick(&[arith::ShLI::NAME, arith::ShRUI::NAME, arith::ShRSI::NAME]), g.integer_type());
    shift_by(g, name, &ty)
}

/// An op that promises not to overflow, or to be exact, on operands that are narrowed until it is true.
pub fn flagged(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(|ty| !is_float(ty) && width_of(ty) >= 4)?;
    let ([a, b], width) = (g.pair(&ty), i64::from(width_of(&ty)));
    let op = if g.tries(ARITH_EXACT_DIVISION, 4) {
        let (name, divisor) = g.pick(&[
            (arith::DivSI::NAME, 4),
            (arith::DivUI::NAME, 4),
            (arith::ShRSI::NAME, 2),
            (arith::ShRUI::NAME, 2),
        ]);
        let (lhs, rhs) = (g.compute_with(arith::AndI::NAME, a, -4), g.known(divisor, &ty));
        arith::IntegerBinary::build(name).lhs(lhs).rhs(rhs).is_exact(true)
    } else {
        let (name, spare_bits) =
            g.pick(&[(arith::AddI::NAME, 1), (arith::SubI::NAME, 1), (arith::MulI::NAME, (width + 1) / 2)]);
        let unsigned = [(&[Nuw][..], arith::ShRUI::NAME, 0), (&[Nsw, Nuw], arith::ShRUI::NAME, 1)];
        let (flags, shift, extra) = if name == arith::SubI::NAME || g.one_in(2) {
            (&[Nsw][..], arith::ShRSI::NAME, 0)
        } else {
            g.pick(&unsigned)
        };
        let [lhs, rhs] = [a, b].map(|operand| g.compute_with(shift, operand, spare_bits + extra));
        arith::IntegerBinary::build(name).lhs(lhs).rhs(rhs).overflow_flags(flags)
    };
    let result = g.emit_one(op, &ty);
    g.define(result)
}

pub fn extended(g: &mut Generator) -> Option<()> {
    let (name, ty) = (
        g.pick(&[arith::MulSIExtended::NAME, arith::MulUIExtended::NAME, arith::AddUIExtended::NAME]),
        g.integer_type(),
    );
    let high = if name == arith::AddUIExtended::NAME { with_element(&ty, Type::I1) } else { ty.clone() };
    let [lhs, rhs] = g.pair(&ty);
    let results = g.emit(arith::IntegerBinary::build(name).lhs(lhs).rhs(rhs), &[ty, high]);
    g.define_all(&results)
}

/// There, and often back again, which is what folders look for.
pub fn cast(g: &mut Generator) -> Option<()> {
    let ty = g.integer_type();
    let mut value = g.value(&ty);
    for _ in 0..g.within(1..=3) {
        let element = if g.one_in(2) {
            g.integer_type().element().clone()
        } else {
            g.pick(&[Type::int(8), Type::int(16), Type::I32, Type::I64, Type::Index, Type::I1])
        };
        let is_signed = g.one_in(2);
        value = g.resize(value, &with_element(&ty, element), is_signed);
    }
    g.define(value)
}
