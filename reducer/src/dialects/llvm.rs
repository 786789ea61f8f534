//! `llvm`, which has all that edits make, so that a file that is wholly in it can still be translated.

use mlir_hunt_ir::{Module, Op};
use mlir_hunt_ops::llvm::{
    AtomicRMW, Br, Call, Constant, ExtractValue, GEP, InsertValue, Return, Store, Zero,
};
use mlir_hunt_ops::{OpExt, llvm};

use crate::dialect::{Dialect, FunctionTypeSyntax};
use crate::interfaces::fields::Access;

pub const DIALECT: Dialect = Dialect {
    namespace: "llvm",
    constants: &[Constant::NAME, Zero::NAME],
    constant: Some(|value| Constant::build().value(value).finish()),
    zero: Some(|| Zero::build().finish()),
    jump: Some(Br::NAME),
    function_return: Some(Return::NAME),
    function_type: Some(FunctionTypeSyntax { read: llvm::signature_of, write: llvm::function_type }),
    field_access,
    has_effect: |op| op.isa::<Call>() || op.isa::<AtomicRMW>(),
    stored_value: |op| op.view().map(Store::value),
    ..Dialect::DEFAULT
};

fn field_access(module: &Module, op: &Op) -> Option<Access> {
    if op.isa::<GEP>() {
        // The first index steps over whole aggregates.
        let aggregate = op.attribute("elem_type")?.as_type()?.clone();
        return Some(Access { aggregate, attribute: "rawConstantIndices", skipped: 1 });
    }
    let container =
        op.view().map(ExtractValue::container).or_else(|| op.view().map(InsertValue::container))?;
    Some(Access { aggregate: module.type_of(container).clone(), attribute: "position", skipped: 0 })
}
