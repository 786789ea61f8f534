//! Renaming a symbol.

use mlir_hunt_ir::{Attribute, Module, Op};

use crate::{OpExt, Trait};

/// Renames a top-level symbol, in its references too.
pub fn rename_symbol(module: &mut Module, from: &str, to: &str) {
    let top_level = module.root.blocks_mut().flat_map(|block| &mut block.ops);
    for op in top_level.filter(|op| op.symbol_name() == Some(from)) {
        set_symbol_name(op, to);
    }
    rename_references(&mut module.root, from, to);
}

fn rename_in(attribute: &mut Attribute, from: &str, to: &str) {
    match attribute {
        Attribute::Symbol(path) if *path[0] == *from => path[0] = to.into(),
        Attribute::Array(items) => items.iter_mut().for_each(|item| rename_in(item, from, to)),
        Attribute::Dictionary(entries) => entries.values_mut().for_each(|it| rename_in(it, from, to)),
        _ => {}
    }
}

/// References inside a nested module are to its own symbols.
fn rename_references(op: &mut Op, from: &str, to: &str) {
    op.properties.values_mut().chain(op.attributes.values_mut()).for_each(|it| rename_in(it, from, to));
    let inner = op.blocks_mut().flat_map(|block| &mut block.ops);
    inner.filter(|op| !op.has(Trait::SymbolTable)).for_each(|op| rename_references(op, from, to));
}

/// Renames the symbol that the op defines, if any, and no reference to it.
pub fn set_symbol_name(op: &mut Op, name: &str) {
    if let Some(attribute) = op.attribute_mut("sym_name") {
        *attribute = Attribute::string(name);
    }
}
