//! `math`.

use crate::{Dialect, Drift, Flags, arith};

pub const DIALECT: Dialect = Dialect { namespace: "math", ops: &[OPS], drift: &[DRIFT] };

ops! {
    AbsF = "math.absf", Ceil = "math.ceil", Floor = "math.floor", IsFinite = "math.isfinite",
    IsInf = "math.isinf", IsNaN = "math.isnan", IsNormal = "math.isnormal", Round = "math.round",
    RoundEven = "math.roundeven", Sqrt = "math.sqrt", Trunc = "math.trunc" as FloatUnary {
        traits(Elementwise, Pure)
        operands(operand: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    AbsI = "math.absi", CountLeadingZeros = "math.ctlz", CtPop = "math.ctpop",
    CountTrailingZeros = "math.cttz" as IntegerUnary {
        traits(Elementwise, Pure)
        operands(operand: One)
    }
    CopySign = "math.copysign" {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    Fma = "math.fma" {
        traits(Elementwise, Pure)
        operands(a: One, b: One, c: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
}

const DRIFT: &[Drift] = &[Drift::Probe("%r = math.absi %i : index")];
