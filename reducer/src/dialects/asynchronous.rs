//! `async`.

use mlir_hunt_ir::{Module, Op, Region, Value};
use mlir_hunt_ops::asynchronous::{AnyAddToGroup, Await, Execute, Func, Return, RuntimeStore, Yield};
use mlir_hunt_ops::{OpExt, asynchronous};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::constants;
use crate::interfaces::regions::rename_terminators;
use crate::passes::passes;
use crate::passes::slots::{handed_in, yielded};

pub const DIALECT: Dialect = Dialect {
    namespace: "async",
    passes: passes! { Main 550 shrink_groups; },
    function_return: Some(Return::NAME),
    inlined_call,
    slots: &[(Execute::NAME, yielded), (Execute::NAME, handed_in)],
    unwrapped: awaited_values,
    is_optional: is_dependency,
    has_open_regions: true,
    has_effect: |_| true,
    stored_value: |op| op.view().map(RuntimeStore::value),
    ..Dialect::DEFAULT
};

fn inlined_call(function: &Op, call: &Op, mut body: Region) -> Option<Op> {
    // `async.execute` has one block, and a token beside what that yields.
    let [block] = &body.blocks[..] else { return None };
    if !function.isa::<Func>() || call.results.len() <= block.ops.last()?.operands.len() {
        return None;
    }
    rename_terminators(&mut body, Return::NAME, Yield::NAME);
    Some(Execute::build().body(body).finish())
}

fn awaited_values(analysis: &Analysis, op: &Op, result: Value) -> Vec<Value> {
    let awaits = analysis.users(result).iter().filter(|user| op.isa::<Execute>() && user.isa::<Await>());
    awaits.flat_map(|user| &user.results).copied().collect()
}

fn is_dependency(_: &Module, op: &Op, operand: Value) -> bool {
    op.view::<Execute>().is_some_and(|task| task.dependencies().contains(&operand))
}

/// Takes a member out of a group. The group's size must shrink with it, or its await would never end.
fn shrink_groups(analysis: &Analysis) -> Vec<Edit> {
    let shrink = |addition: AnyAddToGroup| {
        let creation: asynchronous::AnyCreateGroup = analysis.definer(addition.group())?.view()?;
        let size = constants::value(analysis.definer(creation.size())?)?.as_integer()?;
        let smaller = u64::try_from(size).ok()?.checked_sub(1)?;
        let position = creation.operands.iter().position(|&operand| operand == creation.size())?;
        Some(vec![
            Change::erase(analysis.site(&addition)),
            Change::SetOperandToConstant(analysis.site(&creation), position, smaller),
        ])
    };
    analysis.views().filter_map(shrink).collect()
}
