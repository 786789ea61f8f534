//! What several ops have in common.

use mlir_hunt_ir::{Attribute, Op, Type};

use super::*;
use crate::{Flags, arith};

interfaces! {
    /// Arithmetic on two numbers.
    Binary: Add, And, AShr, FAdd, FMul, FSub, LShr, Mul, SDiv, Sub, UDiv, URem {
        operands(lhs: One, rhs: One)
    }
    /// A change of a number's type.
    Cast: FPExt, SExt, SIToFP, Trunc, UIToFP, ZExt { operands(arg: One) }
    /// A branch that can close a loop.
    Branch: Br, CondBr {
        operands(arguments: Variadic)
        properties(loop_annotation = "loop_annotation": Any)
    }
    LoadOrStore: Load, Store {
        operands(arguments: Variadic)
        properties(
            alias_scopes = "alias_scopes": Array, noalias_scopes = "noalias_scopes": Array,
            tbaa = "tbaa": Array
        )
    }
    WithFastmathFlags: FAdd, FCmp, FMul, FNeg, FSub {
        operands(arguments: Variadic)
        properties(fastmath_flags = "fastmathFlags": Flags<FastmathFlags>)
    }
    WithNonNegFlag: UIToFP, ZExt { operands(arg: One) properties(non_neg = "nonNeg": Unit) }
    WithOverflowFlags: Add, Mul, Shl, Sub, Trunc {
        operands(arguments: Variadic)
        properties(overflow_flags = "overflowFlags": OverflowFlags)
    }
}

/// Generic form has them as the bits of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OverflowFlags {
    pub nsw: bool,
    pub nuw: bool,
}

impl Kind for OverflowFlags {
    type Read<'a> = Self;
    type Write<'a> = Self;

    fn read(attribute: Option<&Attribute>) -> Self {
        let bits = attribute.and_then(Attribute::as_integer).unwrap_or(0);
        Self { nsw: bits & 1 != 0, nuw: bits & 2 != 0 }
    }

    fn write(Self { nsw, nuw }: Self) -> Option<Attribute> {
        Some(Attribute::Integer(i128::from(nsw) | i128::from(nuw) << 1, Type::I32))
    }
}

impl From<ICmpPredicate> for arith::CmpIPredicate {
    fn from(predicate: ICmpPredicate) -> Self {
        use ICmpPredicate as Llvm;
        match predicate {
            Llvm::Eq => Self::Eq,
            Llvm::Ne => Self::Ne,
            Llvm::Slt => Self::Slt,
            Llvm::Sle => Self::Sle,
            Llvm::Sgt => Self::Sgt,
            Llvm::Sge => Self::Sge,
            Llvm::Ult => Self::Ult,
            Llvm::Ule => Self::Ule,
            Llvm::Ugt => Self::Ugt,
            Llvm::Uge => Self::Uge,
        }
    }
}

impl CondBr<'_> {
    /// Its position among the successors.
    pub const TRUE_DEST: usize = 0;
}

impl Load<'_> {
    /// Whether its ordering is `not_atomic`.
    pub fn is_not_atomic(self) -> bool {
        self.ordering().and_then(Attribute::as_integer) == Some(0)
    }
}

/// The attribute of a function that takes and returns memrefs as pointers to descriptors.
pub const EMIT_C_INTERFACE: &str = "llvm.emit_c_interface";

/// There are hundreds, and few are declared here.
pub fn is_intrinsic(op: &Op) -> bool {
    op.name.starts_with("llvm.intr.")
}

pub fn is_coroutine_intrinsic(op: &Op) -> bool {
    op.name.starts_with("llvm.intr.coro.")
}

/// Whether a function of any dialect is called through a C wrapper.
pub fn emits_c_interface(function: &Op) -> bool {
    function.attribute(EMIT_C_INTERFACE).is_some()
}
