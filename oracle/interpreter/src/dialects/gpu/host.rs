//! The host's ops on memory.

use std::rc::Rc;

use mlir_hunt_ops::gpu;
use rustc_hash::FxHashSet;

use super::streams::on_stream;
use crate::datum::{Datum, Taint};
use crate::descriptor::MemRef;
use crate::dialect::Table;
use crate::dialects::memref::{copy, free, new_buffer};
use crate::memory::{AccessibleFrom, Storage};
use crate::outcome::{Checked, undefined, unspecified, unsupported};
use crate::race::Mode;
use crate::step::{Step, actor};
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (gpu::Alloc::NAME, |step| on_stream(step, allocate)),
    (gpu::Dealloc::NAME, |step| on_stream(step, deallocate)),
    (gpu::Memcpy::NAME, |step| on_stream(step, transfer)),
    (gpu::Memset::NAME, |step| on_stream(step, fill)),
    (gpu::HostRegister::NAME, register),
    (gpu::HostUnregister::NAME, unregister),
    (gpu::SetDefaultDevice::NAME, set_default_device),
];

#[derive(Default)]
pub struct Registrations {
    allocations: FxHashSet<usize>,
    /// Whether memory was freed while it was registered. A driver then refuses whatever comes to lie there.
    has_stale_one: bool,
}

impl Registrations {
    pub fn note_free(&mut self, allocation: usize) {
        self.has_stale_one |= self.allocations.contains(&allocation);
    }
}

/// It counts as a write, so that any use must come after it.
fn allocate(step: &mut Step) -> Checked<Option<Datum>> {
    let op: gpu::Alloc = step.view()?;
    let sides = if op.host_shared() { AccessibleFrom::Both } else { AccessibleFrom::Device };
    let (ty, sizes) = (step.result_type()?, step.indices(op.dynamic_sizes())?);
    let view = new_buffer(step, (Storage::Device, sides), ty, &sizes, None)?;
    let uninitialised = Datum::tainted(ty.element(), Taint::UNINITIALISED)?;
    view.addresses().try_for_each(|address| step.store(address, uninitialised.clone()))?;
    Ok(Some(Datum::MemRef(view)))
}

fn deallocate(step: &mut Step) -> Checked<Option<Datum>> {
    free(step, step.view::<gpu::Dealloc>()?.memref(), Storage::Device, gpu::Alloc::NAME).and(Ok(None))
}

fn transfer(step: &mut Step) -> Checked<Option<Datum>> {
    let op: gpu::Memcpy = step.view()?;
    copy(step, &*step.memref(op.src())?, &*step.memref(op.dst())?).and(Ok(None))
}

fn fill(step: &mut Step) -> Checked<Option<Datum>> {
    let op: gpu::Memset = step.view()?;
    let (target, value) = (step.memref(op.dst())?, step.get(op.value())?.clone());
    let is_separate = !step.world.memory.is_managed(target.allocation);
    if *step.world.memory.accessibility(target.allocation, actor!(step))? == AccessibleFrom::Host
        && is_separate
    {
        return unspecified(format!("`{}` is given host memory that is not registered", op.name));
    }
    target.addresses().try_for_each(|address| step.store(address, value.clone())).and(Ok(None))
}

/// The operand of an op that registers or unregisters.
fn registrable(step: &Step) -> Checked<Rc<MemRef>> {
    step.require_host()?;
    let view = step.memref(step.view::<gpu::HostRegistration>()?.value())?;
    if view.is_derived || view.element_count() == 0 {
        unsupported("registering a view, or an empty memref")
    } else if step.world.memory.is_constant(view.allocation) {
        unspecified("a constant global is registered, which CUDA may refuse")
    } else {
        Ok(view)
    }
}

fn register<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let view = registrable(step)?;
    if step.world.state.gpu.registrations.has_stale_one {
        return unspecified("memory is registered after other memory was freed while it was registered");
    }
    let sides = step.world.memory.accessibility(view.allocation, actor!(step))?;
    if std::mem::replace(sides, AccessibleFrom::Both) != AccessibleFrom::Host {
        return undefined("memory that the device can reach already is registered");
    }
    step.world.state.gpu.registrations.allocations.insert(view.allocation);
    view.addresses().try_for_each(|address| step.access(address, Mode::Read).map(drop)).and(Flow::DONE)
}

/// It counts as a write, so that it must come after every kernel that uses the memory.
fn unregister<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let view = registrable(step)?;
    *step.world.memory.accessibility(view.allocation, actor!(step))? = AccessibleFrom::Host;
    if !step.world.state.gpu.registrations.allocations.remove(&view.allocation) {
        return undefined("memory that is not registered is unregistered");
    }
    view.addresses().try_for_each(|address| step.access(address, Mode::Write).map(drop)).and(Flow::DONE)
}

fn set_default_device<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.require_host()?;
    match step.get(step.view::<gpu::SetDefaultDevice>()?.dev_index())?.observed()? {
        0 => Flow::DONE,
        _ => unsupported("more than one device"),
    }
}
