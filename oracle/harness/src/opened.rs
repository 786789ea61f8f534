//! Many tests keep all that they compute to themselves: they work on buffers of their own, and return nothing.

use std::collections::HashSet;

use mlir_hunt_ir::{Attribute, FunctionType, Module, Op, Value};
use mlir_hunt_ops::{OpExt, func, memref};

use crate::observe::is_observable;

/// The function with the buffers of its entry block as arguments, and that block's unused values as results. `None` if it has
/// neither, or if something names it and so needs its signature.
pub fn opened(module: &Module, function: &Op) -> Option<Op> {
    let name = Attribute::symbol(function.symbol_name()?);
    if module.ops().flat_map(Op::all_attributes).any(|(_, attribute)| *attribute == name) {
        return None;
    }
    let used: HashSet<Value> = function.walk().flat_map(|op| &op.operands).copied().collect();
    let is_buffer = |op: &mut Op| {
        op.isa::<memref::Allocation>()
            && op.operands.is_empty()
            && is_observable(module.type_of(op.results[0]))
    };
    let (mut opened, is_one_block) = (function.clone(), function.blocks().count() == 1);
    let entry = opened.blocks_mut().next()?;
    let buffers = Vec::from_iter(entry.ops.extract_if(.., is_buffer).flat_map(|op| op.results));
    let results = entry.ops.iter().flat_map(|op| &op.results).copied();
    let is_shown =
        |value: &Value| is_one_block && !used.contains(value) && is_observable(module.type_of(*value));
    let unused = Vec::from_iter(results.filter(is_shown));
    entry.arguments.extend(&buffers);
    if !unused.is_empty() {
        entry.ops.last_mut().filter(|op| op.isa::<func::Return>())?.operands.extend(&unused);
    }
    opened.walk_blocks_mut(&mut |block| {
        block.ops.retain(|op| !(op.isa::<memref::Dealloc>() && buffers.contains(&op.operands[0])));
    });
    let FunctionType { mut inputs, mut results } = function.function_type()?.clone();
    inputs.extend(buffers.iter().map(|&it| module.type_of(it).clone()));
    results.extend(unused.iter().map(|&it| module.type_of(it).clone()));
    for (name, count) in [("arg_attrs", inputs.len()), ("res_attrs", results.len())] {
        if let Some(Attribute::Array(attributes)) = opened.attribute_mut(name) {
            attributes.resize(count, Attribute::Dictionary(Default::default()));
        }
    }
    opened.set_function_type(FunctionType { inputs, results });
    Some(opened).filter(|_| !buffers.is_empty() || !unused.is_empty())
}
