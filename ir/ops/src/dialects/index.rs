//! `index`.

use crate::kinds::*;
use crate::{Dialect, Drift, arith};

pub const DIALECT: Dialect = Dialect { namespace: "index", ops: &[OPS], drift: &[DRIFT] };

keywords! {
    IndexCmpPredicate = "#index<cmp_predicate " {
        Eq = "eq", Ne = "ne", Slt = "slt", Sle = "sle", Sgt = "sgt", Sge = "sge", Ult = "ult", Ule = "ule",
        Ugt = "ugt", Uge = "uge"
    }
}

ops! {
    Add = "index.add", And = "index.and", MaxS = "index.maxs", MaxU = "index.maxu", MinS = "index.mins",
    MinU = "index.minu", Mul = "index.mul", Or = "index.or", XOr = "index.xor" {
        traits(Commutative, Pure)
        operands(lhs: One, rhs: One)
    }
    BoolConstant = "index.bool.constant" { traits(ConstantLike, Pure) properties(value = "value": Bool) }
    CastS = "index.casts", CastU = "index.castu" as Cast { traits(Pure) operands(input: One) }
    CeilDivS = "index.ceildivs", CeilDivU = "index.ceildivu", DivS = "index.divs", DivU = "index.divu",
    FloorDivS = "index.floordivs", RemS = "index.rems", RemU = "index.remu" {
        operands(lhs: One, rhs: One)
    }
    Cmp = "index.cmp" {
        traits(Pure)
        operands(lhs: One, rhs: One)
        properties(pred = "pred": IndexCmpPredicate)
    }
    Constant = "index.constant" { traits(ConstantLike, Pure) properties(value = "value": Index) }
    Shl = "index.shl", ShrS = "index.shrs", ShrU = "index.shru", Sub = "index.sub" {
        traits(Pure)
        operands(lhs: One, rhs: One)
    }
    SizeOf = "index.sizeof" { traits(Pure) }
}

interfaces! {
    /// Arithmetic on two indices.
    Binary: Add, Sub, Mul, And, Or, XOr, MaxS, MaxU, MinS, MinU, DivS, DivU, CeilDivS, CeilDivU, FloorDivS,
    RemS, RemU, Shl, ShrS, ShrU {
        operands(lhs: One, rhs: One)
    }
}

impl From<IndexCmpPredicate> for arith::CmpIPredicate {
    fn from(predicate: IndexCmpPredicate) -> Self {
        use IndexCmpPredicate as Index;
        match predicate {
            Index::Eq => Self::Eq,
            Index::Ne => Self::Ne,
            Index::Slt => Self::Slt,
            Index::Sle => Self::Sle,
            Index::Sgt => Self::Sgt,
            Index::Sge => Self::Sge,
            Index::Ult => Self::Ult,
            Index::Ule => Self::Ule,
            Index::Ugt => Self::Ugt,
            Index::Uge => Self::Uge,
        }
    }
}

const DRIFT: &[Drift] = &[Drift::Probe("%r = index.add %i, %i")];
