//! `arith`.

use mlir_hunt_ir::Op;

use crate::kinds::*;
use crate::{Dialect, Drift, Flags};
use crate::{Keyword, NumberedEnum};

pub const DIALECT: Dialect = Dialect { namespace: "arith", ops: &[OPS], drift: &[DRIFT] };

keywords! {
    AtomicRMWKind {
        Addf = "addf", Addi = "addi", Andi = "andi", Assign = "assign", Maximumf = "maximumf",
        Maxnumf = "maxnumf", Maxs = "maxs", Maxu = "maxu", Minimumf = "minimumf", Minnumf = "minnumf",
        Mins = "mins", Minu = "minu", Mulf = "mulf", Muli = "muli", Ori = "ori", Xori = "xori"
    }
    FastMathFlags = "#arith.fastmath<" {
        Reassoc = "reassoc", Nnan = "nnan", Ninf = "ninf", Nsz = "nsz", Arcp = "arcp", Contract = "contract",
        Afn = "afn", Fast = "fast"
    }
    IntegerOverflowFlags = "#arith.overflow<" { Nsw = "nsw", Nuw = "nuw" }
    CmpFPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one",
        Ord = "ord", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une",
        Uno = "uno", True = "true"
    }
    CmpIPredicate {
        Eq = "eq", Ne = "ne", Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge", Ult = "ult", Ule = "ule",
        Ugt = "ugt", Uge = "uge"
    }
    RoundingMode: 32 {
        ToNearestEven = "to_nearest_even", Downward = "downward", Upward = "upward",
        TowardZero = "toward_zero", ToNearestAway = "to_nearest_away"
    }
}

ops! {
    AddF = "arith.addf", MaximumF = "arith.maximumf", MaxNumF = "arith.maxnumf",
    MinimumF = "arith.minimumf", MinNumF = "arith.minnumf", MulF = "arith.mulf" {
        traits(Commutative, Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(fastmath = "fastmath": Flags<FastMathFlags>)
    }
    AddI = "arith.addi", MulI = "arith.muli" {
        traits(Commutative, Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(overflow_flags = "overflowFlags": Flags<IntegerOverflowFlags>)
    }
    AddUIExtended = "arith.addui_extended", AndI = "arith.andi", MaxSI = "arith.maxsi",
    MaxUI = "arith.maxui", MinSI = "arith.minsi", MinUI = "arith.minui",
    MulSIExtended = "arith.mulsi_extended", MulUIExtended = "arith.mului_extended", OrI = "arith.ori",
    XOrI = "arith.xori" {
        traits(Commutative, Elementwise, Pure)
        operands(lhs: One, rhs: One)
    }
    Bitcast = "arith.bitcast", ExtSI = "arith.extsi", ExtUI = "arith.extui", FPToSI = "arith.fptosi",
    FPToUI = "arith.fptoui", IndexCast = "arith.index_cast", IndexCastUI = "arith.index_castui",
    SIToFP = "arith.sitofp", UIToFP = "arith.uitofp" {
        traits(Elementwise, Pure)
        operands(input: One)
    }
    CeilDivSI = "arith.ceildivsi", CeilDivUI = "arith.ceildivui" {
        traits(Elementwise)
        operands(lhs: One, rhs: One)
    }
    CmpF = "arith.cmpf" {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(predicate = "predicate": CmpFPredicate, fastmath = "fastmath": Flags<FastMathFlags>)
    }
    CmpI = "arith.cmpi" {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(predicate = "predicate": CmpIPredicate)
    }
    Constant = "arith.constant" { traits(ConstantLike, Pure) properties(value = "value": Any) }
    DivF = "arith.divf", RemF = "arith.remf", SubF = "arith.subf" {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(fastmath = "fastmath": Flags<FastMathFlags>)
    }
    DivSI = "arith.divsi", DivUI = "arith.divui" {
        traits(Elementwise)
        operands(lhs: One, rhs: One)
        properties(is_exact = "isExact": Unit)
    }
    ExtF = "arith.extf" {
        traits(Elementwise, Pure)
        operands(input: One)
        properties(fastmath = "fastmath": Flags<FastMathFlags>)
    }
    FloorDivSI = "arith.floordivsi", RemSI = "arith.remsi", RemUI = "arith.remui" {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
    }
    NegF = "arith.negf" {
        traits(Elementwise, Pure)
        operands(operand: One)
        properties(fastmath = "fastmath": Flags<FastMathFlags>)
    }
    Select = "arith.select" {
        traits(Elementwise, Pure)
        operands(condition: One, true_value: One, false_value: One)
    }
    ShLI = "arith.shli", SubI = "arith.subi" {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(overflow_flags = "overflowFlags": Flags<IntegerOverflowFlags>)
    }
    ShRSI = "arith.shrsi", ShRUI = "arith.shrui" {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(is_exact = "isExact": Unit)
    }
    TruncF = "arith.truncf" {
        traits(Elementwise, Pure)
        operands(input: One)
        properties(roundingmode = "roundingmode": RoundingMode, fastmath = "fastmath": Flags<FastMathFlags>)
    }
    TruncI = "arith.trunci" {
        traits(Elementwise, Pure)
        operands(input: One)
        properties(overflow_flags = "overflowFlags": Flags<IntegerOverflowFlags>)
    }
}

interfaces! {
    /// Arithmetic on two integers.
    IntegerBinary: AddI, SubI, MulI, AndI, OrI, XOrI, MaxSI, MaxUI, MinSI, MinUI, DivSI, DivUI, CeilDivSI,
    CeilDivUI, FloorDivSI, RemSI, RemUI, ShLI, ShRSI, ShRUI, AddUIExtended, MulSIExtended, MulUIExtended {
        operands(lhs: One, rhs: One)
        properties(overflow_flags = "overflowFlags": Flags<IntegerOverflowFlags>, is_exact = "isExact": Unit)
    }
    /// Arithmetic on two floats.
    FloatBinary: AddF, SubF, MulF, DivF, RemF, MaximumF, MinimumF, MaxNumF, MinNumF {
        operands(lhs: One, rhs: One)
        properties(fastmath = "fastmath": Flags<FastMathFlags>)
    }
    /// A change of type.
    Cast: Bitcast, ExtF, ExtSI, ExtUI, FPToSI, FPToUI, IndexCast, IndexCastUI, SIToFP, UIToFP, TruncF, TruncI
    {
        operands(input: One)
        properties(
            overflow_flags = "overflowFlags": Flags<IntegerOverflowFlags>,
            fastmath = "fastmath": Flags<FastMathFlags>, roundingmode = "roundingmode": RoundingMode
        )
    }
}

/// For each case of `K`, a function with the op that `op` writes for its keyword and type.
pub(super) fn samples<K: Keyword>(op: fn(&str, &str) -> String) -> Vec<String> {
    let function = |case: &K| {
        // The atomic kinds for floats take nothing else.
        let ty = if case.keyword().ends_with('f') { "f32" } else { "i32" };
        format!(
            "func.func @f(%x: {ty}, %f: f32, %m: memref<{ty}>) {{ %r = {} return }}",
            op(case.keyword(), ty)
        )
    };
    K::ALL.iter().map(function).collect()
}

// As with MLIR's interfaces, an op of any dialect may have these flags.

pub fn fast_math_flags(op: &Op) -> Flags<FastMathFlags> {
    Flags::of(op.attribute("fastmath"))
}

pub fn overflow_flags(op: &Op) -> Flags<IntegerOverflowFlags> {
    Flags::of(op.attribute("overflowFlags"))
}

pub fn is_exact(op: &Op) -> bool {
    op.attribute("isExact").is_some()
}

const DRIFT: &[Drift] = &[
    Drift::Probe("%r = arith.addi %i, %i : index"),
    Drift::Promise { op: ExtUI::NAME, property: "nonNeg" },
    Drift::Promise { op: IndexCastUI::NAME, property: "nonNeg" },
    Drift::Promise { op: UIToFP::NAME, property: "nonNeg" },
    Drift::Numbered(NumberedEnum {
        samples: || samples::<CmpIPredicate>(|case, ty| format!("arith.cmpi {case}, %x, %x : {ty}")),
        users: &[(CmpI::NAME, "predicate")],
    }),
    Drift::Numbered(NumberedEnum {
        samples: || samples::<CmpFPredicate>(|case, _| format!("arith.cmpf {case}, %f, %f : f32")),
        users: &[(CmpF::NAME, "predicate")],
    }),
    Drift::Numbered(NumberedEnum {
        samples: || samples::<RoundingMode>(|case, _| format!("arith.truncf %f {case} : f32 to f16")),
        users: &[(TruncF::NAME, "roundingmode")],
    }),
];
