//! The constructs and directives that only move data.

use mlir_hunt_acc::{Clauses, Group, is_entry};
use mlir_hunt_ir::Value;

use super::clauses::{begin_all, entry_of};
use super::queues::{Queue, enqueue, on_queue};
use crate::datum::Datum;
use crate::dialects::Table;
use crate::memory::Storage;
use crate::outcome::{Checked, OrUnsupported, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const OPS: Table = &[
    ("acc.enter_data", |step| begin(step).and(Flow::DONE)),
    ("acc.exit_data", |step| begin(step).and(Flow::DONE)),
    ("acc.update", |step| begin(step).and(Flow::DONE)),
    ("acc.declare_enter", |step| begin(step).and(Ok(Flow::Result(Datum::Handle(0))))),
    ("acc.declare_exit", declare_exit),
    ("acc.data", region),
    ("acc.declare", region),
    ("acc.host_data", region),
    ("acc.kernel_environment", kernel_environment),
];

/// Does the current op's waits and entry actions, and returns its queue if it is enabled.
fn begin(step: &mut Step) -> Checked<Option<Queue>> {
    let queue = enqueue(step)?;
    if step.has_device() {
        begin_all(step, queue)?;
    }
    Ok(queue)
}

/// Takes the clauses of `construct`, in this call, out of the sight of compute constructs.
pub fn end_visibility(step: &mut Step, construct: &mlir_hunt_ir::Op) {
    let calls = step.task.callers.len();
    for started in &mut step.world.acc.started {
        started.is_visible &= !std::ptr::eq(started.construct, construct) || started.calls != calls;
    }
}

fn declare_exit<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if let Some(enter) = step.op.first(Group::Token).and_then(|token| step.definer(token)) {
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
    let allocation = |value: Value| Some(step.get(value).ok()?.view().ok()?.allocation);
    let mut others = step.op.captures();
    others.retain(|&other| {
        !step.definer(other).is_some_and(is_entry) && bindings.iter().all(|(variable, _)| *variable != other)
    });
    for (variable, device) in bindings {
        let host = allocation(*variable);
        if host != Some(device.view()?.allocation) && others.iter().any(|&other| allocation(other) == host) {
            return unspecified("a variable of `use_device` is also used under another name");
        }
    }
    Ok(())
}

fn region<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    begin(step)?;
    let mut bindings = Vec::new();
    if step.op.is("acc.host_data") {
        bindings = variables_on_device(step)?;
        check_names_in_host_data(step, &bindings)?;
    }
    let outer = step.rebind(bindings);
    if step.region(0)?.blocks.is_empty() {
        return end_region(step, outer);
    }
    Flow::enter(step.region(0)?, Vec::new(), Scope::Plain, |step, _| end_region(step, outer))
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
    let run = |step: &mut Step<'_, 'm>| step.evaluate(step.region(0)?, Vec::new());
    let Some(queue) = queue else { return run(step).and(Flow::DONE) };
    on_queue(step, queue, |step| {
        run(step)?;
        for &operand in step.op.group(Group::Data) {
            if entry_of(step, operand)?.is("acc.firstprivate_map") {
                step.free(step.get(operand)?.view()?.allocation, Storage::Gpu)?;
            }
        }
        Flow::DONE
    })
}
