//! What concerns the whole program: its start and its end, declared globals, and routines.

use std::rc::Rc;

use mlir_hunt_ir::{Op, Region};
use mlir_hunt_ops::acc::{DataClause, declared_clause, routine_name};
use mlir_hunt_ops::{OpExt, acc, gpu, memref};

use super::actions::{IfAbsent, acquire, look_up};
use super::bounds::Section;
use super::has_device;
use super::queues::{enqueue, wait_for};
use crate::datum::Datum;
use crate::descriptor::MemRef;
use crate::dialects::memref::globals::host_global;
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified};
use crate::step::Step;
use crate::task::{Flow, Next};

fn run_all<'m>(step: &mut Step<'_, 'm>, body_of: fn(&'m Op) -> Option<&'m Region>) -> Checked<()> {
    let mut regions =
        step.world.module.body().iter().filter_map(body_of).filter(|region| !region.blocks.is_empty());
    regions.try_for_each(|region| step.evaluate(region, Vec::new()).map(drop))
}

fn section_of<'m>(step: &mut Step<'_, 'm>, global: memref::Global<'m>) -> Checked<Section<'m>> {
    let element = global.ty().or_unsupported()?.element();
    host_global(step, global).map(|view| Section { part: (*view).clone(), variable: view, element })
}

/// Runs the global constructors. A declared global that none of them maps is on the device from the start.
pub fn construct(step: &mut Step) -> Checked<()> {
    run_all(step, |op| op.view().map(acc::GlobalConstructor::body))?;
    for global in step.world.module.body().iter().filter_map(Op::view::<memref::Global>) {
        let if_absent = match declared_clause(&global) {
            None | Some(DataClause::DeclareLink) => continue,
            Some(DataClause::Copyin | DataClause::CopyinReadonly) => IfAbsent::Copy,
            Some(_) => IfAbsent::Create,
        };
        let section = section_of(step, global)?;
        if has_device(step) && look_up(step, &section)?.is_none() {
            acquire(step, &section, if_absent, true)?;
        }
    }
    Ok(())
}

/// The end of a program waits for its queues.
pub fn destruct(step: &mut Step) -> Checked<()> {
    if step.world.state.acc.queues.are_used() {
        wait_for(step, &[], None)?;
    }
    run_all(step, |op| op.view().map(acc::GlobalDestructor::body))
}

/// What `memref.get_global` gives offloaded code for a mutable global.
pub fn device_global<'m>(step: &mut Step<'_, 'm>, global: &'m Op) -> Checked<Option<Rc<MemRef>>> {
    let global: memref::Global = global.view().or_unsupported()?;
    if !step.world.state.acc.is_offloaded()
        || global.constant()
        || gpu::is_workgroup_memory(step.result_type()?)
    {
        return Ok(None);
    }
    if step.world.state.acc.team.calls_at_start == Some(step.task.callers.len())
        && let Ok(Datum::MemRef(bound)) = step.get(step.result()?)
    {
        return Ok(Some(bound.clone()));
    } else if !acc::is_declared(&global) {
        return unspecified("a routine uses a mutable global that is not in a `declare` directive");
    }
    let section = section_of(step, global)?;
    Ok(Some(look_up(step, &section)?.unwrap_or(section.variable)))
}

/// The function that a call of `function` runs here.
pub fn bound_function<'m>(step: &Step<'_, 'm>, function: &'m Op) -> Checked<&'m Op> {
    let routine = routine_name(function).and_then(|name| step.symbol(name).ok()?.view::<acc::Routine>());
    let Some(routine) = routine else { return Ok(function) };
    if !step.world.state.acc.is_offloaded() {
        let is_missing = routine.nohost() && has_device(step);
        return if is_missing { undefined("the host calls a `nohost` routine") } else { Ok(function) };
    }
    routine.bound_name().map_or(Ok(function), |name| step.symbol(name))
}

pub fn init<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    enqueue(step).and(Flow::DONE)
}

/// It is not said whether this waits for the queues, so the host is not taken to have waited.
pub fn shut_down<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if enqueue(step)?.is_some() && !step.world.state.acc.present.mappings.is_empty() {
        return unspecified("the device is shut down while data is present");
    }
    Flow::DONE
}
