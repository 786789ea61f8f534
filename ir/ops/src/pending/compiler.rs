//! Additions for the compiler, to be moved to their dialects.
//!
//! Each module re-exports its dialect's, so a move changes nothing in its users but their imports.

use mlir_hunt_ir::{Attribute, Op, Value};

// For any dialect.

/// An op that defines a value of any type out of nothing. It verifies anywhere, and no pass lowers it.
pub fn placeholder(result: Value) -> Op {
    crate::builtin::UnrealizedConversionCast::build().results(&[result]).finish()
}

/// Renames the symbol that the op defines, if any, and no reference to it.
pub fn set_symbol_name(op: &mut Op, name: &str) {
    if let Some(attribute) = op.attribute_mut("sym_name") {
        *attribute = Attribute::string(name);
    }
}

pub mod acc {
    use mlir_hunt_ir::{Op, Region};

    use crate::View;
    pub use crate::acc::*;

    interfaces! {
        AnyAtomic: AtomicCapture, AtomicRead, AtomicUpdate, AtomicWrite { operands(arguments: Variadic) }
        AnyRecipe: FirstprivateRecipe, PrivateRecipe, ReductionRecipe { regions(init_region) }
    }

    impl<'a> AnyRecipe<'a> {
        pub fn copy_region(self) -> Option<&'a Region> {
            FirstprivateRecipe::of(self.op()).map(FirstprivateRecipe::copy_region)
        }

        pub fn combiner_region(self) -> Option<&'a Region> {
            ReductionRecipe::of(self.op()).map(ReductionRecipe::combiner_region)
        }

        pub fn destroy_region(self) -> Option<&'a Region> {
            (PrivateRecipe::of(self.op()).map(PrivateRecipe::destroy_region))
                .or_else(|| FirstprivateRecipe::of(self.op()).map(FirstprivateRecipe::destroy_region))
                .or_else(|| ReductionRecipe::of(self.op()).map(ReductionRecipe::destroy_region))
        }
    }

    impl<'a> DataEntry<'a> {
        /// The name of its recipe, if that is in the nearest symbol table.
        pub fn recipe_name(self) -> Option<&'a str> {
            if let [name] = self.recipe()? { Some(name) } else { None }
        }
    }

    /// Whether the op is of this dialect, declared here or not.
    pub fn is_own_op(op: &Op) -> bool {
        op.dialect() == "acc"
    }
}

pub mod arith {
    use mlir_hunt_ir::Op;

    pub use crate::arith::*;

    /// Whether the op is of this dialect, declared here or not.
    pub fn is_own_op(op: &Op) -> bool {
        op.dialect() == "arith"
    }
}

// Its `OPS` go into the dialect's table.
#[allow(dead_code)]
pub mod vector {
    pub use crate::vector::*;

    ops! {
        CompressStore = "vector.compressstore", MaskedStore = "vector.maskedstore" {
            operands(base: One, indices: Variadic, mask: One, value_to_store: One)
        }
        TransferWrite = "vector.transfer_write" {
            operands(value_to_store: One, base: One, indices: Variadic, mask: Optional)
        }
    }
}

// Its `OPS` go into the dialect's table.
#[allow(dead_code)]
pub mod llvm {
    use std::borrow::BorrowMut;

    use mlir_hunt_ir::{Attribute, Op, Type};

    use crate::kinds::*;
    pub use crate::llvm::*;
    use crate::{Builder, Flags, View};

    keywords! {
        ComdatKind {
            Any = "any", ExactMatch = "exactmatch", Largest = "largest", NoDeduplicate = "nodeduplicate",
            SameSize = "samesize"
        }
        FastmathFlags = "#llvm.fastmath<" {
            Nnan = "nnan", Ninf = "ninf", Nsz = "nsz", Arcp = "arcp", Contract = "contract", Afn = "afn",
            Reassoc = "reassoc", Fast = "fast"
        }
    }

    ops! {
        CallIntrinsic = "llvm.call_intrinsic" { operands(args: Variadic, op_bundle_operands: Variadic) }
        InlineAsm = "llvm.inline_asm" { operands(arguments: Variadic) }
    }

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
        WithOverflowFlags: Add, Mul, Sub, Trunc {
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

    // A property of `CondBr`: `branch_weights = "branch_weights": Any`.
    impl<O: BorrowMut<Op>> Builder<CondBr<'static>, O> {
        view!(@set branch_weights "branch_weights" Any, true);
    }

    // A property of `Func`: `res_attrs = "res_attrs": Any`.
    impl<O: BorrowMut<Op>> Builder<Func<'static>, O> {
        view!(@set res_attrs "res_attrs" Any, true);
    }

    impl<'a> Func<'a> {
        pub fn res_attrs(self) -> Option<&'a Attribute> {
            self.op().attribute("res_attrs")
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

    /// Whether the op is of this dialect, declared here or not.
    pub fn is_own_op(op: &Op) -> bool {
        op.dialect() == "llvm"
    }

    /// Whether it is a pointer, or has one in it.
    pub fn has_pointer(ty: &Type) -> bool {
        ty.to_string().contains("ptr")
    }

    /// There are hundreds, and few are declared here.
    pub fn is_intrinsic(op: &Op) -> bool {
        op.name.starts_with("llvm.intr.")
    }

    pub fn is_coroutine_intrinsic(op: &Op) -> bool {
        op.name.starts_with("llvm.intr.coro.")
    }
}

// gpu, for launch.rs.

impl crate::Builder<crate::gpu::Launch<'static>> {
    /// Sets a body of one block, with the memory of a block and none of a thread's own.
    pub fn kernel(self, ids_and_sizes: &[Value], workgroup: &[Value], ops: Vec<Op>) -> Self {
        let arguments = [ids_and_sizes, workgroup].concat();
        self.body(mlir_hunt_ir::Block { arguments, ops }).workgroup_count(workgroup.len() as i64)
    }
}
