//! Functions and calls.

use mlir_hunt_ir::{Attribute, FunctionType, Op, Type};

use crate::dialect::Dialect;

pub const CALLEE: &str = "callee";
pub const FUNCTION_TYPE: &str = "function_type";
const PER_VALUE_ATTRIBUTES: [&str; 2] = ["arg_attrs", "res_attrs"];
const VISIBILITY: &str = "sym_visibility";

pub fn callee(call: &Op) -> Option<&str> {
    call.attribute(CALLEE)?.as_str()
}

pub fn signature(function: &Op) -> Option<FunctionType> {
    match function.attribute(FUNCTION_TYPE)?.as_type()? {
        Type::Function(signature) => Some(FunctionType::clone(signature)),
        ty => Dialect::first(|dialect| (dialect.function_type?.read)(ty)),
    }
}

/// Attributes of single arguments and results would no longer line up, so they go.
pub fn set_signature(function: &mut Op, new: FunctionType) {
    if signature(function).is_none_or(|old| old == new) {
        return;
    }
    PER_VALUE_ATTRIBUTES.into_iter().for_each(|name| _ = function.properties.remove(name));
    if let Some(Attribute::Type(ty)) = function.attribute_mut(FUNCTION_TYPE) {
        let syntax = Dialect::first(|it| it.function_type.filter(|syntax| (syntax.read)(ty).is_some()));
        *ty = match syntax {
            Some(syntax) => (syntax.write)(&new),
            None => Type::Function(new.into()),
        };
    }
}

/// A function without a body must be.
pub fn make_private(function: &mut Op) {
    function.properties.set(VISIBILITY, Attribute::string("private"));
}
