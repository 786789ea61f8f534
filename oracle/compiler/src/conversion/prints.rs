//! Lets a program show its results on a compiler without the `vector` dialect: by calls of the runner's functions.

use std::collections::BTreeMap;

use mlir_hunt_ir::{FunctionType, Module, Op, Signedness, Type};
use mlir_hunt_ops::vector::{self, PrintPunctuation};
use mlir_hunt_ops::{OpExt, arith, func};

pub const SAMPLE: &str = "func.func @f(%x: i32) { vector.print %x : i32 return }";

/// Whether a subject can do without the op's dialect.
pub fn is_replaceable(op: &Op) -> bool {
    op.isa::<vector::Print>()
}

/// Replaces each `vector.print` of a whole line with one integer on it.
pub fn replace_by_calls(module: &mut Module) {
    let mut root = std::mem::replace(&mut module.root, Op::new(Module::ROOT_NAME));
    let mut called = BTreeMap::new();
    root.walk_blocks_mut(&mut |block| {
        for op in std::mem::take(&mut block.ops) {
            match calls_for(module, &op, &mut called) {
                Some(calls) => block.ops.extend(calls),
                None => block.ops.push(op),
            }
        }
    });
    module.root = root;
    for (name, parameters) in called {
        if module.symbol(name).is_none() {
            let signature = FunctionType { inputs: parameters, results: Vec::new() };
            module.push(
                func::Func::build().sym_name(name).sym_visibility("private").signature(signature).finish(),
            );
        }
    }
}

fn calls_for(module: &mut Module, print: &Op, called: &mut BTreeMap<&str, Vec<Type>>) -> Option<Vec<Op>> {
    let print: vector::Print = print.view()?;
    let mut value =
        print.source().filter(|_| print.punctuation().is_none_or(|it| it == PrintPunctuation::Newline))?;
    let (cast, function) = match module.type_of(value) {
        Type::Index => (Some(arith::IndexCast::NAME), "printU64"),
        Type::Integer(1, Signedness::Signless) => (Some(arith::ExtUI::NAME), "printI64"),
        Type::Integer(..64, Signedness::Signless) => (Some(arith::ExtSI::NAME), "printI64"),
        Type::Integer(64, Signedness::Signless) => (None, "printI64"),
        _ => return None,
    };
    let mut ops = Vec::new();
    if let Some(cast) = cast {
        let narrow = std::mem::replace(&mut value, module.new_value(Type::I64));
        ops.push(arith::Cast::build(cast).input(narrow).results(&[value]).finish());
    }
    for (name, arguments) in [(function, &[value][..]), ("printNewline", &[])] {
        called.insert(name, vec![Type::I64; arguments.len()]);
        ops.push(func::Call::build().callee(name).arguments(arguments).finish());
    }
    Some(ops)
}
