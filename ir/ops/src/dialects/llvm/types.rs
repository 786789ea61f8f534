//! The types of `llvm`, which the IR has as text.

use mlir_hunt_ir::{Attribute, FunctionType, Type};

const FUNCTION_TYPE: &str = "!llvm.func<";

/// What `!llvm.func<result (input, input)>` says. `None` for another type, and for that of a variadic function.
pub fn signature_of(ty: &Type) -> Option<FunctionType> {
    let Type::Opaque(text) = ty else { return None };
    let mut depth = 0;
    let parts = text.strip_prefix(FUNCTION_TYPE)?.strip_suffix(")>")?.split(|next| {
        depth += i32::from(next == '<') - i32::from(next == '>');
        depth == 0 && "(,".contains(next)
    });
    // Within another of LLVM's types, they go without their prefix.
    let parse = |text: &str| {
        let parsed = text.parse::<Attribute>().or_else(|_| format!("!llvm.{text}").parse());
        parsed.ok()?.as_type().cloned()
    };
    let parts: Vec<&str> = parts.map(str::trim).filter(|part| !part.is_empty()).collect();
    let (result, inputs) = parts.split_first().filter(|_| parts.last() != Some(&"..."))?;
    let results = if result.ends_with("void") { Vec::new() } else { vec![parse(result)?] };
    Some(FunctionType { inputs: inputs.iter().map(|input| parse(input)).collect::<Option<_>>()?, results })
}

/// It has one result at most.
pub fn function_type(signature: &FunctionType) -> Type {
    let result = signature.results.first().map_or("void".to_owned(), Type::to_string);
    let inputs: Vec<String> = signature.inputs.iter().map(Type::to_string).collect();
    Type::opaque(&format!("{FUNCTION_TYPE}{result} ({})>", inputs.join(", ")))
}

/// Whether it is a pointer, or has one in it.
pub fn has_pointer(ty: &Type) -> bool {
    ty.to_string().contains("ptr")
}
