//! The host's ops on memory.

use std::rc::Rc;

use super::streams::{dependencies, on_stream};
use crate::datum::{Datum, Taint};
use crate::dialects::{Table, memref};
use crate::memory::{Reach, Storage, View};
use crate::outcome::{Checked, undefined, unspecified, unsupported};
use crate::race::Mode;
use crate::step::{Step, actor};
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    ("gpu.alloc", |step| on_stream(step, allocate)),
    ("gpu.dealloc", |step| {
        on_stream(step, |step| memref::free(step, dependencies(step).len(), Storage::Gpu).and(Ok(None)))
    }),
    ("gpu.memcpy", |step| on_stream(step, copy)),
    ("gpu.memset", |step| on_stream(step, fill)),
    ("gpu.host_register", |step| change_registration(step, Reach::Host, Reach::Registered)),
    ("gpu.host_unregister", |step| change_registration(step, Reach::Registered, Reach::Host)),
    ("gpu.set_default_device", |step| match step.require_host().and(step.operand(0)?.observed())? {
        0 => Flow::DONE,
        _ => unsupported("more than one device"),
    }),
];

/// One of the op's own operands.
fn view(step: &Step, position: usize) -> Checked<Rc<View>> {
    step.view(dependencies(step).len() + position)
}

/// It counts as a write, so that any use must come after it.
fn allocate(step: &mut Step) -> Checked<Option<Datum>> {
    let reach = if step.op.attribute("hostShared").is_some() { Reach::Both } else { Reach::Device };
    let (ty, sizes) = (step.result_type()?, step.indices(step.segment(1)?)?);
    let view = memref::new_buffer(step, (Storage::Gpu, reach), ty, &sizes, None)?;
    let uninitialised = Datum::tainted(ty.element(), Taint::Uninitialised)?;
    view.addresses().try_for_each(|address| step.store(address, uninitialised.clone()))?;
    Ok(Some(Datum::View(view)))
}

fn copy(step: &mut Step) -> Checked<Option<Datum>> {
    memref::copy(step, &*view(step, 1)?, &*view(step, 0)?).and(Ok(None))
}

fn fill(step: &mut Step) -> Checked<Option<Datum>> {
    let (target, value) = (view(step, 0)?, step.operand(dependencies(step).len() + 1)?.clone());
    let is_separate = !step.world.memory.is_managed(target.allocation);
    if *step.world.memory.reach(target.allocation, actor!(step))? == Reach::Host && is_separate {
        return unspecified("`gpu.memset` is given host memory that is not registered");
    }
    target.addresses().try_for_each(|address| step.store(address, value.clone())).and(Ok(None))
}

/// Unregistering counts as a write, so that it must come after every kernel that uses the memory.
fn change_registration<'m>(step: &mut Step<'_, 'm>, from: Reach, to: Reach) -> Next<'m> {
    step.require_host()?;
    let view = step.view(0)?;
    if view.is_derived || view.element_count() == 0 {
        return unsupported("registering a view, or an empty memref");
    }
    if step.world.memory.is_constant(view.allocation) {
        return unspecified("a constant global is registered, which CUDA may refuse");
    } else if to == Reach::Registered && step.world.memory.has_stale_registration {
        return unspecified("memory is registered after other memory was freed while it was registered");
    }
    let reach = step.world.memory.reach(view.allocation, actor!(step))?;
    if std::mem::replace(reach, to) != from {
        return undefined(match to {
            Reach::Host => "memory that is not registered is unregistered",
            _ => "memory that the device can reach already is registered",
        });
    }
    let mode = if to == Reach::Host { Mode::Write } else { Mode::Read };
    view.addresses().try_for_each(|address| step.access(address, mode).map(drop)).and(Flow::DONE)
}
