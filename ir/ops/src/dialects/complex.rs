//! The ops of `complex` that have exactly one result.

use mlir_hunt_ir::{FloatKind, Type};

use crate::kinds::*;
use crate::{Dialect, Drift, Flags, arith};

pub const DIALECT: Dialect = Dialect {
    namespace: "complex",
    ops: &[OPS],
    drift: &[&[Drift::Probe("%r = complex.constant [0.0, 0.0] : complex<f64>")]],
};

ops! {
    Add = "complex.add", Sub = "complex.sub" as Binary {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    Conj = "complex.conj", Im = "complex.im", Neg = "complex.neg", Re = "complex.re" as Unary {
        traits(Elementwise, Pure)
        operands(complex: One)
        properties(fastmath = "fastmath": Flags<arith::FastMathFlags>)
    }
    Constant = "complex.constant" { traits(ConstantLike, Pure) properties(value = "value": Array) }
    Create = "complex.create" { traits(Pure) operands(real: One, imaginary: One) }
    Equal = "complex.eq", NotEqual = "complex.neq" as Equality {
        traits(Elementwise, Pure)
        operands(lhs: One, rhs: One)
    }
}

pub fn type_of(part: FloatKind) -> Type {
    Type::opaque(&format!("complex<{}>", part.name()))
}

/// The type of the real and of the imaginary part.
pub fn part_of(ty: &Type) -> Option<FloatKind> {
    FloatKind::ALL.into_iter().find(|&part| type_of(part) == *ty)
}
