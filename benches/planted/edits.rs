//! The small changes that faults are made of. Each applies wherever it can, as a wrong pattern does.

use mlir_hunt_ir::{Attribute, Module, Op, Value};

/// Whether the op has this name, or calls the function of this name.
fn is(op: &Op, name: &str) -> bool {
    op.is(name) || op.attribute("callee") == Some(&Attribute::symbol(name))
}

pub fn each(module: &mut Module, name: &str, change: impl Fn(&mut Op)) {
    module.root.walk_mut(&mut |op| {
        if is(op, name) {
            change(op);
        }
    });
}

/// Those whose results are not used.
pub fn erase(module: &mut Module, name: &str) {
    let used: Vec<Value> = module.ops().flat_map(|op| op.operands.clone()).collect();
    let stays = |op: &Op| !is(op, name) || op.results.iter().any(|result| used.contains(result));
    module.root.walk_blocks_mut(&mut |block| block.ops.retain(stays));
}

pub fn rename(module: &mut Module, from: &str, to: &str) {
    each(module, from, |op| op.name = to.into());
}

/// In the text of each of the op's properties.
pub fn convert(module: &mut Module, name: &str, from: &str, to: &str) {
    each(module, name, |op| {
        for (key, value) in op.properties.clone().iter().filter(|(_, value)| value.to_string().contains(from))
        {
            op.properties.set(key, Attribute::opaque(&value.to_string().replace(from, to)));
        }
    });
}

/// The last operand of a segment, or of an op without segments.
pub fn drop_operand(module: &mut Module, name: &str, segment: usize) {
    each(module, name, |op| {
        let range = op.segment_ranges().nth(segment).unwrap_or(0..op.operands.len());
        range.last().into_iter().for_each(|position| op.remove_operand(position));
    });
}

/// Puts each op before the one that precedes it.
pub fn move_up(module: &mut Module, name: &str) {
    module.root.walk_blocks_mut(&mut |block| {
        for position in 1..block.ops.len() {
            if is(&block.ops[position], name) {
                block.ops.swap(position - 1, position);
            }
        }
    });
}

/// Adds a number to an operand.
pub fn offset(module: &mut Module, name: &str, operand: impl Fn(&Op) -> Option<usize>, by: i64) {
    let mut root = std::mem::replace(&mut module.root, Op::new("builtin.module"));
    root.walk_blocks_mut(&mut |block| {
        for position in (0..block.ops.len()).rev() {
            let op = &mut block.ops[position];
            let Some(place) = is(op, name).then(|| operand(op)).flatten() else { continue };
            let (old, is_lowered) = (op.operands[place], matches!(op.dialect(), "llvm" | "nvvm"));
            let ty = module.type_of(old).clone();
            let [constant, sum] = [(); 2].map(|()| module.new_value(ty.clone()));
            let [make, add] = if is_lowered {
                ["llvm.mlir.constant", "llvm.add"]
            } else {
                ["arith.constant", "arith.addi"]
            };
            op.operands[place] = sum;
            let make = Op::new(make)
                .with_results(&[constant])
                .with_property("value", Attribute::Integer(by.into(), ty));
            block.ops.splice(
                position..position,
                [make, Op::new(add).with_operands(&[old, constant]).with_results(&[sum])],
            );
        }
    });
    module.root = root;
}

/// Constructs no longer list these clauses of OpenACC, and use the variables themselves.
pub fn bypass_clause(module: &mut Module, name: &str) {
    let clauses = module.ops().filter(|op| op.is(name)).map(|op| (op.results[0], op.operands[0]));
    let variables: Vec<_> = clauses.collect();
    module.root.walk_mut(&mut |op| {
        while let Some(position) =
            op.operands.iter().position(|it| variables.iter().any(|(copy, _)| copy == it))
            && op.dialect() == "acc"
            && !op.regions.is_empty()
            && op.segment(0).is_some()
        {
            op.remove_operand(position);
        }
    });
    module.root.replace_uses(&variables.into_iter().collect());
    erase(module, name);
}
