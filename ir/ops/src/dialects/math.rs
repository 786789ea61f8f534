//! `math`.

use crate::{Dialect, Drift, Flags, arith};

pub const DIALECT: Dialect = Dialect { namespace: "math", ops: &[OPS], drift: &[DRIFT] };

ops! {
    AbsF = "math.absf", Acos = "math.acos", Acosh = "math.acosh", Asin = "math.asin",
    Asinh = "math.asinh", Atan = "math.atan", Atanh = "math.atanh", Cbrt = "math.cbrt",
    Ceil = "math.ceil", Cos = "math.cos", Cosh = "math.cosh", Erf = "math.erf", Erfc = "math.erfc",
    Exp = "math.exp", Exp2 = "math.exp2", ExpM1 = "math.expm1", Floor = "math.floor",
    IsFinite = "math.isfinite", IsInf = "math.isinf", IsNaN = "math.isnan", IsNormal = "math.isnormal",
    Log = "math.log", Log10 = "math.log10", Log1p = "math.log1p", Log2 = "math.log2",
    Round = "math.round", RoundEven = "math.roundeven", Rsqrt = "math.rsqrt", Sin = "math.sin",
    Sinh = "math.sinh", Sqrt = "math.sqrt", Tan = "math.tan", Tanh = "math.tanh", Trunc = "math.trunc" as FloatUnary {
        traits(Elementwise, Pure)
        operands(operand: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    AbsI = "math.absi", CountLeadingZeros = "math.ctlz", CtPop = "math.ctpop",
    CountTrailingZeros = "math.cttz" as IntegerUnary {
        traits(Elementwise, Pure)
        operands(operand: One)
    }
    Atan2 = "math.atan2", CopySign = "math.copysign", FPowI = "math.fpowi", PowF = "math.powf" {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    ClampF = "math.clampf" {
        traits(Elementwise, Pure)
        operands(value: One, min: One, max: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    Fma = "math.fma" {
        traits(Elementwise, Pure)
        operands(a: One, b: One, c: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    IPowI = "math.ipowi" { traits(Elementwise, Pure) operands(lhs: One, rhs: One) }
    Sincos = "math.sincos" {
        traits(Elementwise, Pure)
        operands(operand: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
}

const DRIFT: &[Drift] = &[Drift::Probe("%r = math.absi %i : index")];
