//! What a program does with its async tokens, values and groups.

use std::collections::HashMap;

use mlir_hunt_ir::{Module, Op, Type, Value};

pub fn has_value_in_group(program: &Module) -> bool {
    let is_token = |value| *program.type_of(value) == Type::opaque("!async.token");
    program.ops().any(|op| op.name.ends_with(".add_to_group") && !is_token(op.operands[0]))
}

pub fn are_counted(program: &Module) -> bool {
    program.ops().any(|op| op.is("async.runtime.add_ref") || op.is("async.runtime.drop_ref"))
}

fn is_handle(program: &Module, value: Value) -> bool {
    program.type_of(value).is_of_dialect("async")
}

pub fn passes_handle_on(program: &Module, op: &Op) -> bool {
    // A cast is what a faulty conversion leaves.
    !matches!(op.dialect(), "async" | "func" | "builtin")
        && op.operands.iter().chain(&op.results).any(|&value| is_handle(program, value))
}

/// Cautious: an error, or a use in another block, could make one use run twice or never.
pub fn are_used_once(program: &Module) -> bool {
    const CONSUMERS: [&str; 4] = ["async.await", "async.await_all", "async.add_to_group", "async.execute"];
    program.root.walk().flat_map(Op::blocks).all(|block| {
        let mut is_consumed: HashMap<Value, bool> = HashMap::new();
        block.ops.iter().all(|op| {
            let mut handles =
                op.operands.iter().enumerate().filter(|&(_, &operand)| is_handle(program, operand));
            let uses_are_fine = handles.all(|(position, handle)| {
                let consumes = !(op.is("async.add_to_group") && position == 1);
                let is_first = is_consumed
                    .get_mut(handle)
                    .is_some_and(|consumed| !std::mem::replace(consumed, consumes));
                is_first && CONSUMERS.contains(&&*op.name)
            });
            is_consumed.extend(
                op.results
                    .iter()
                    .filter(|&&result| is_handle(program, result))
                    .map(|&result| (result, false)),
            );
            uses_are_fine && !op.is("cf.assert") && !op.name.starts_with("async.runtime.")
        }) && block.ops.iter().filter(|op| op.is("async.add_to_group")).all(|op| is_consumed[&op.operands[1]])
    })
}
