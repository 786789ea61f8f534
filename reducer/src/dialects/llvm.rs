//! `llvm`, which has all that edits make, so that a file that is wholly in it can still be translated.

use mlir_hunt_ops::llvm::{AtomicRMW, Br, Call, Constant, Return, Store, Zero};
use mlir_hunt_ops::{OpExt, llvm};

use crate::dialect::{Dialect, FunctionTypeSyntax};

pub const DIALECT: Dialect = Dialect {
    namespace: "llvm",
    constants: &[Constant::NAME, Zero::NAME],
    constant: Some(|value| Constant::build().value(value).finish()),
    zero: Some(|| Zero::build().finish()),
    jump: Some(Br::NAME),
    function_return: Some(Return::NAME),
    function_type: Some(FunctionTypeSyntax { read: llvm::signature_of, write: llvm::function_type }),
    has_effect: |op| op.isa::<Call>() || op.isa::<AtomicRMW>(),
    stored_value: |op| op.view().map(Store::value),
    ..Dialect::DEFAULT
};
