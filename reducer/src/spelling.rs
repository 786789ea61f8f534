//! How dialects spell what every program has: constants, jumps and signatures. A file that is wholly in the LLVM dialect
//! must stay so, or it can no longer be translated.

use itertools::Itertools;
use mlir_hunt_ir::{Attribute, FunctionType, Op, Type};

const LLVM_SIGNATURE: &str = "!llvm.func<";

pub fn is_constant(op: &Op) -> bool {
    matches!(&*op.name, "arith.constant" | "llvm.mlir.constant" | "llvm.mlir.zero")
}

pub fn has_constants(ty: &Type) -> bool {
    Attribute::from_bits(0, ty).is_some() || ty.is_of_dialect("llvm")
}

/// For the body of an op of `dialect`, and still without its result. Only LLVM's types have one without a `value`.
pub fn constant(dialect: &str, value: Option<Attribute>) -> Op {
    let name = if dialect == "llvm" { "llvm.mlir.constant" } else { "arith.constant" };
    value.map_or_else(|| Op::new("llvm.mlir.zero"), |value| Op::new(name).with_property("value", value))
}

/// Whether the op goes to one block, and hands it all its operands.
pub fn is_jump(op: &Op) -> bool {
    op.name.ends_with(".br") || op.is("spirv.Branch")
}

pub fn jump(dialect: &str, block: usize) -> Op {
    let name = match dialect {
        "llvm" => "llvm.br",
        "vm" => "vm.br",
        "spirv" => "spirv.Branch",
        _ => "cf.br",
    };
    Op::new(name).with_successors(&[block])
}

pub fn signature(function: &Op) -> Option<FunctionType> {
    match function.attribute("function_type")?.as_type()? {
        Type::Opaque(text) => llvm_signature(text.strip_prefix(LLVM_SIGNATURE)?.strip_suffix(")>")?),
        _ => function.function_type().cloned(),
    }
}

/// Attributes of single arguments and results would no longer line up, so they go.
pub fn set_signature(function: &mut Op, new: FunctionType) {
    if signature(function).is_some_and(|old| old != new) {
        ["arg_attrs", "res_attrs"].into_iter().for_each(|name| _ = function.properties.remove(name));
        if function.function_type().is_some() {
            return function.set_function_type(new);
        }
        let result = new.results.first().map_or("void".to_owned(), Type::to_string);
        let text = format!("{LLVM_SIGNATURE}{result} ({})>", new.inputs.iter().format(", "));
        function.properties.set("function_type", Attribute::Type(Type::opaque(&text)));
    }
}

/// From `result (input, input`. `None` for a variadic one.
fn llvm_signature(text: &str) -> Option<FunctionType> {
    let mut depth = 0;
    let parts = text.split(|next| {
        depth += i32::from(next == '<') - i32::from(next == '>');
        depth == 0 && "(,".contains(next)
    });
    // Within another of LLVM's types, they go without their prefix.
    let parse = |text: &str| {
        let parsed = text.parse::<Attribute>().or_else(|_| format!("!llvm.{text}").parse());
        parsed.ok()?.as_type().cloned()
    };
    let parts = parts.map(str::trim).filter(|part| !part.is_empty()).collect_vec();
    let (result, inputs) = parts.split_first().filter(|_| parts.last() != Some(&"..."))?;
    let results = if result.ends_with("void") { Vec::new() } else { vec![parse(result)?] };
    Some(FunctionType { inputs: inputs.iter().map(|input| parse(input)).collect::<Option<_>>()?, results })
}
