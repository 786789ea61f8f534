//! Integer arithmetic. Operands that would make an op undefined are guarded, in more than one way.

use mlir_hunt_ir::{Attribute, Op, Type, Value};

use crate::Generator;
use crate::builder::{Predicate, is_float, width_of, with_element};

pub const COMMUTATIVE: [&str; 9] = [
    "arith.addi",
    "arith.xori",
    "arith.muli",
    "arith.andi",
    "arith.ori",
    "arith.maxsi",
    "arith.maxui",
    "arith.minsi",
    "arith.minui",
];

pub fn basic(g: &mut Generator) -> Option<()> {
    let name =
        if g.one_in(3) { g.pick(&["arith.subi", "arith.addi", "arith.muli"]) } else { g.pick(&COMMUTATIVE) };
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
    let result = g.compute("arith.select", &[condition, yes, no]);
    g.define(result)
}

/// A dividend and a divisor for which the division is defined. `ty` has two bits at least.
fn division_operands(g: &mut Generator, ty: &Type, is_signed: bool) -> [Value; 2] {
    let [mut dividend, mut divisor] = g.pair(ty);
    let all_ones = u64::MAX >> (64 - width_of(ty));
    if g.one_in(2) {
        let bits = g.interesting_bits(ty).max(1);
        divisor = g.known(bits as i64, ty);
        if bits != all_ones {
            return [dividend, divisor];
        }
    } else if g.one_in(2) {
        let (is_zero, one) = (g.compare_with(Predicate::Eq, divisor, 0), g.literal(1, ty));
        divisor = g.compute("arith.select", &[is_zero, one, divisor]);
    } else {
        divisor = g.compute_with("arith.maxui", divisor, 1);
    }
    if is_signed {
        dividend = g.compute_with("arith.maxsi", dividend, -((all_ones >> 1) as i64));
    }
    [dividend, divisor]
}

pub fn division(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(|ty| !is_float(ty) && width_of(ty) > 1)?;
    let name = g.pick(&[
        "arith.divsi",
        "arith.divui",
        "arith.remsi",
        "arith.remui",
        "arith.ceildivsi",
        "arith.ceildivui",
        "arith.floordivsi",
    ]);
    let operands = division_operands(g, &ty, name.ends_with("si"));
    let result = g.compute(name, &operands);
    g.define(result)
}

fn shift_by(g: &mut Generator, name: &str, ty: &Type) -> Option<()> {
    let ([bits, any], width) = (g.pair(ty), i64::from(width_of(ty)));
    let result = if width > 1 && g.one_in(3) {
        // The shift may be poison, but is then not selected.
        let (fits, shifted) = (g.compare_with(Predicate::Ult, any, width), g.compute(name, &[bits, any]));
        g.compute("arith.select", &[fits, shifted, bits])
    } else {
        let fixed = g.within(0..=width - 1);
        let amount = if width > 1 && g.one_in(2) {
            g.compute_with("arith.remui", any, width)
        } else {
            g.known(fixed, ty)
        };
        g.compute(name, &[bits, amount])
    };
    g.define(result)
}

pub fn shift(g: &mut Generator) -> Option<()> {
    let (name, ty) = (g.pick(&["arith.shli", "arith.shrui", "arith.shrsi"]), g.integer_type());
    shift_by(g, name, &ty)
}

/// An op that promises not to overflow, or to be exact, on operands that are narrowed until it is true.
pub fn flagged(g: &mut Generator) -> Option<()> {
    let ty = g.type_where(|ty| !is_float(ty) && width_of(ty) >= 4)?;
    let ([a, b], width) = (g.pair(&ty), i64::from(width_of(&ty)));
    let op = if g.tries(crate::Feature::ArithExactDivision, 4) {
        let (name, divisor) =
            g.pick(&[("arith.divsi", 4), ("arith.divui", 4), ("arith.shrsi", 2), ("arith.shrui", 2)]);
        let operands = [g.compute_with("arith.andi", a, -4), g.known(divisor, &ty)];
        Op::new(name).with_operands(&operands).with_property("isExact", Attribute::Unit)
    } else {
        let (name, spare_bits) =
            g.pick(&[("arith.addi", 1), ("arith.subi", 1), ("arith.muli", (width + 1) / 2)]);
        let unsigned = [("nuw", "arith.shrui", 0), ("nsw, nuw", "arith.shrui", 1)];
        let (flags, shift, extra) =
            if name == "arith.subi" || g.one_in(2) { ("nsw", "arith.shrsi", 0) } else { g.pick(&unsigned) };
        let operands = [a, b].map(|operand| g.compute_with(shift, operand, spare_bits + extra));
        Op::new(name)
            .with_operands(&operands)
            .with_property("overflowFlags", Attribute::opaque(&format!("#arith.overflow<{flags}>")))
    };
    let result = g.emit_one(op, &ty);
    g.define(result)
}

pub fn extended(g: &mut Generator) -> Option<()> {
    let (name, ty) =
        (g.pick(&["arith.mulsi_extended", "arith.mului_extended", "arith.addui_extended"]), g.integer_type());
    let high = if name.starts_with("arith.add") { with_element(&ty, Type::I1) } else { ty.clone() };
    let operands = g.pair(&ty);
    let results = g.emit(Op::new(name).with_operands(&operands), &[ty, high]);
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

pub fn bit_count(g: &mut Generator) -> Option<()> {
    let (name, ty) = (g.pick(&["math.ctlz", "math.cttz", "math.ctpop", "math.absi"]), g.integer_type());
    if name == "math.absi" {
        g.may_call_library()?;
    }
    let operand = g.value(&ty);
    let result = g.compute(name, &[operand]);
    g.define(result)
}

pub fn index(g: &mut Generator) -> Option<()> {
    let result = match g.below(6) {
        0..=1 => {
            let (name, operands) = (
                g.pick(&["add", "sub", "mul", "and", "or", "xor", "maxs", "maxu", "mins", "minu"]),
                g.pair(&Type::Index),
            );
            g.compute(&format!("index.{name}"), &operands)
        }
        2 => {
            let name = g.pick(&["divs", "divu", "rems", "remu", "ceildivs", "ceildivu", "floordivs"]);
            let operands = division_operands(g, &Type::Index, name.ends_with('s'));
            g.compute(&format!("index.{name}"), &operands)
        }
        3 => {
            let name = g.pick(&["index.shl", "index.shrs", "index.shru"]);
            return shift_by(g, name, &Type::Index);
        }
        4 => {
            let (predicate, operands) = (
                g.pick(&["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]),
                g.pair(&Type::Index),
            );
            let predicate = Attribute::opaque(&format!("#index<cmp_predicate {predicate}>"));
            g.emit_one(
                Op::new("index.cmp").with_operands(&operands).with_property("pred", predicate),
                &Type::I1,
            )
        }
        _ => {
            let integer = g.type_where(|ty| matches!(ty, Type::Integer(..)))?;
            let (from, to) = if g.one_in(2) { (integer, Type::Index) } else { (Type::Index, integer) };
            let (name, operand) = (g.pick(&["index.casts", "index.castu"]), g.value(&from));
            g.convert(name, &[operand], &to)
        }
    };
    g.define(result)
}
