//! Lets a program show its results on a compiler without the `vector` dialect: by calls of the runner's functions.

use std::collections::BTreeMap;

use mlir_hunt_ir::{Attribute, Module, Op, Region, Signedness, Type};

/// Replaces each `vector.print` of a whole line with one integer on it.
pub fn replace_by_calls(module: &mut Module) {
    let mut root = std::mem::replace(&mut module.root, Op::new("builtin.module"));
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
            let declaration = Op::new("func.func")
                .with_property("sym_name", Attribute::string(name))
                .with_property("sym_visibility", Attribute::string("private"))
                .with_property("function_type", Attribute::Type(Type::function(parameters, Vec::new())));
            module.push(declaration.with_region(Region::default()));
        }
    }
}

fn calls_for(module: &mut Module, print: &Op, called: &mut BTreeMap<&str, Vec<Type>>) -> Option<Vec<Op>> {
    let ends_line = print.attribute("punctuation").is_none_or(|it| it.keywords().eq(["newline"]));
    let (&[mut value], true) = (&print.operands[..], print.is("vector.print") && ends_line) else {
        return None;
    };
    let (cast, function) = match module.type_of(value) {
        Type::Index => (Some("arith.index_cast"), "printU64"),
        Type::Integer(1, Signedness::Signless) => (Some("arith.extui"), "printI64"),
        Type::Integer(..64, Signedness::Signless) => (Some("arith.extsi"), "printI64"),
        Type::Integer(64, Signedness::Signless) => (None, "printI64"),
        _ => return None,
    };
    let mut ops = Vec::new();
    if let Some(cast) = cast {
        let narrow = std::mem::replace(&mut value, module.new_value(Type::I64));
        ops.push(Op::new(cast).with_operands(&[narrow]).with_results(&[value]));
    }
    for (name, arguments) in [(function, &[value][..]), ("printNewline", &[])] {
        called.insert(name, vec![Type::I64; arguments.len()]);
        ops.push(
            Op::new("func.call").with_operands(arguments).with_property("callee", Attribute::symbol(name)),
        );
    }
    Some(ops)
}
