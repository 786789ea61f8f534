//! Functions and structured control flow.

use mlir_hunt_ir::{Attribute, Value};
use mlir_hunt_ops::{function_body, spirv};

use crate::dialect::Table;
use crate::handlers::{declaration, leave};
use crate::outcome::OrUnsupported;
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const OPS: Table = &[
    (spirv::ModuleOp::NAME, declaration),
    (spirv::Func::NAME, declaration),
    (spirv::EntryPoint::NAME, declaration),
    (spirv::ExecutionMode::NAME, declaration),
    (spirv::FunctionCall::NAME, call),
    (spirv::Return::NAME, leave_function),
    (spirv::ReturnValue::NAME, leave_function),
    (spirv::Loop::NAME, structured),
    (spirv::Selection::NAME, structured),
    (spirv::Merge::NAME, leave),
    (spirv::Branch::NAME, |step| jump(step, 0, &step.op.operands)),
    (spirv::BranchConditional::NAME, |step| {
        let op: spirv::BranchConditional = step.view()?;
        match step.get(op.condition())?.observed()? {
            0 => jump(step, 1, op.false_operands()),
            _ => jump(step, 0, op.true_operands()),
        }
    }),
    (spirv::Switch::NAME, switch),
];

fn call<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: spirv::FunctionCall = step.view()?;
    let body = function_body(step.symbol(op.callee().or_unsupported()?)?).or_unsupported()?;
    Flow::run(body, step.get_all(op.arguments())?, Scope::Function)
}

/// It may stand in a loop or a selection.
fn leave_function<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let flow = leave(step)?;
    while step.task.frames.last().is_some_and(|frame| frame.scope == Scope::Plain) {
        step.pop()?;
    }
    Ok(flow)
}

fn structured<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let body = step.view::<spirv::Structured>()?.body();
    if body.blocks.is_empty() { Flow::DONE } else { Flow::run(body, Vec::new(), Scope::Plain) }
}

fn jump<'m>(step: &Step<'_, 'm>, successor: usize, arguments: &[Value]) -> Next<'m> {
    Ok(Flow::Jump(*step.op.successors.get(successor).or_unsupported()?, step.get_all(arguments)?))
}

fn switch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: spirv::Switch = step.view()?;
    let (selector, lengths) = (step.get(op.selector())?.observed()?, op.case_lengths().unwrap_or_default());
    let case = match op.literals() {
        Some(Attribute::Dense(literals, _)) => literals.iter().position(|&literal| literal == selector),
        _ => None,
    };
    let Some(case) = case else { return jump(step, 0, op.default_operands()) };
    let [start, end] = [case, case + 1].map(|count| lengths.iter().take(count).sum::<i64>() as usize);
    jump(step, case + 1, op.target_operands().get(start..end).or_unsupported()?)
}
