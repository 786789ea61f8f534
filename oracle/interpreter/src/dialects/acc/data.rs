//! The constructs and directives that only move data.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::acc::{Clauses, Group, is_entry};
use mlir_hunt_ops::{OpExt, acc};

use super::clauses::{begin_all, entry_of};
use super::queues::{Queue, enqueue, on_queue};
use super::{body, has_device};
use crate::datum::Datum;
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const OPS: Table = &[
    (acc::EnterData::NAME, |step| begin(step).and(Flow::DONE)),
    (acc::ExitData::NAME, |step| begin(step).and(Flow::DONE)),
    (acc::Update::NAME, |step| begin(step).and(Flow::DONE)),
    (acc::DeclareEnter::NAME, |step| begin(step).and(Ok(Flow::Result(Datum::Handle(0))))),
    (acc::DeclareExit::NAME, declare_exit),
    (acc::Data::NAME, region),
    (acc::Declare::NAME, region),
    (acc::HostData::NAME, region),
    (acc::KernelEnvironment::NAME, kernel_environment),
];

/// Does the current op's waits and entry actions, and returns its queue if it is enabled.
fn begin(step: &mut Step) -> Checked<Option<Queue>> {
    let queue = enqueue(step)?;
    if has_device(step) {
        begin_all(step, queue)?;
    }
    Ok(queue)
}

/// Takes the clauses of `construct`, in this call, out of the sight of compute constructs.
pub fn end_visibility(step: &mut Step, construct: &Op) {
    let calls = step.task.callers.len();
    for clause in &mut step.world.state.acc.active_clauses {
        clause.is_visible &= !std::ptr::eq(clause.construct, construct) || clause.calls != calls;
    }
}

fn declare_exit<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if let Some(enter) = step.op.first(Group::Token).and_then(|token| step.world.defining_op(token)) {
        end_visibility(step, enter);
    }
    begin(step).and(Flow::DONE)
}

/// Each variable of the current op's data clauses, with the device's copy.
pub fn variables_on_device(step: &Step) -> Checked<Vec<(Value, Datum)>> {
    let binding = |&operand: &Value| {
        Ok((entry_of(step, operand)?.first(Group::Var).or_unsupported()?, step.get(operand)?.clone()))
    };
    step.op.group(Group::Data).iter().map(binding).collect()
}

/// Only the variable itself stands for the device's copy, and any pass may fold a view into another name for it.
fn check_names_in_host_data(step: &Step, bindings: &[(Value, Datum)]) -> Checked<()> {
    let allocation = |value: Value| Some(step.get(value).ok()?.memref().ok()?.allocation);
    let mut others = step.op.captures();
    others.retain(|&other| {
        !step.world.defining_op(other).is_some_and(is_entry)
            && bindings.iter().all(|(variable, _)| *variable != other)
    });
    for (variable, device) in bindings {
        let host = allocation(*variable);
        if host != Some(device.memref()?.allocation) && others.iter().any(|&other| allocation(other) == host)
        {
            return unspecified("a variable of `use_device` is also used under another name");
        }
    }
    Ok(())
}

fn region<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    begin(step)?;
    let mut bindings = Vec::new();
    if step.op.isa::<acc::HostData>() {
        bindings = variables_on_device(step)?;
        check_names_in_host_data(step, &bindings)?;
    }
    let outer = step.rebind(bindings);
    if body(step)?.blocks.is_empty() {
        return end_region(step, outer);
    }
    Flow::enter(body(step)?, Vec::new(), Scope::Plain, |step, _| end_region(step, outer))
}

fn end_region<'m>(step: &mut Step<'_, 'm>, outer: Vec<(Value, Datum)>) -> Next<'m> {
    step.rebind(outer);
    end_visibility(step, step.op);
    Flow::DONE
}

/// Its body launches the kernels, and is work of its queue.
fn kernel_environment<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let queue = begin(step)?;
    end_visibility(step, step.op);
    let run = |step: &mut Step<'_, 'm>| step.evaluate(body(step)?, Vec::new());
    let Some(queue) = queue else { return run(step).and(Flow::DONE) };
    on_queue(step, queue, |step| {
        run(step)?;
        for &operand in step.op.group(Group::Data) {
            if entry_of(step, operand)?.isa::<acc::FirstprivateMapInitial>() {
                step.free(step.get(operand)?.memref()?.allocation)?;
            }
        }
        Flow::DONE
    })
}
