//! Globals, each of which is allocated when it is first used.

use std::rc::Rc;

use mlir_hunt_ir::Attribute;
use mlir_hunt_ops::{OpExt, View, memref};

use super::{new_buffer, own_side};
use crate::datum::{Datum, Taint};
use crate::descriptor::MemRef;
use crate::dialect::Table;
use crate::handlers::declaration;
use crate::memory::{AccessibleFrom, Storage};
use crate::outcome::{Checked, FaultKind, OrUnsupported, unsupported};
use crate::registry::hooks;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[(memref::Global::NAME, declaration), (memref::GetGlobal::NAME, get_global)];

/// To get a global is pure, and may be speculated. So only a use of it is at fault.
const OF_HOST: Taint =
    Taint(&(FaultKind::HostOnly, "a kernel uses a mutable global of the host's, which only the host can do"));

/// The global that the op gets.
pub fn global_of<'m>(step: &Step<'_, 'm>, get: memref::GetGlobal) -> Checked<memref::Global<'m>> {
    step.symbol(get.name().or_unsupported()?)?.view().or_unsupported()
}

fn get_global<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let global = global_of(step, step.view()?)?;
    Ok(Flow::Result(match own_side(step) {
        AccessibleFrom::Device => device_global(step, global)?,
        _ => Datum::MemRef(host_global(step, global)?),
    }))
}

pub fn host_global(step: &mut Step, global: memref::Global) -> Checked<Rc<MemRef>> {
    copy_of_global(step, global, AccessibleFrom::Host)
}

/// Outlining gives a kernel its own copy of a global of the host's, so the two are the same only if it is constant.
fn device_global<'m>(step: &mut Step<'_, 'm>, global: memref::Global<'m>) -> Checked<Datum> {
    match hooks(|it| it.resolve_device_global).find_map(|resolve| resolve(step, global.op()).transpose()) {
        Some(provided) => provided.map(Datum::MemRef),
        None if !global.constant() && step.world.device_symbols.is_none() => Ok(Datum::Scalar(Err(OF_HOST))),
        None => copy_of_global(step, global, AccessibleFrom::Device).map(Datum::MemRef),
    }
}

fn copy_of_global(step: &mut Step, global: memref::Global, side: AccessibleFrom) -> Checked<Rc<MemRef>> {
    let key = (std::ptr::from_ref(global.op()), side == AccessibleFrom::Device);
    if let Some(view) = step.world.state.memref.globals.get(&key) {
        return Ok(view.clone());
    }
    let ty = global.ty().or_unsupported()?;
    let initial = match global.initial_value() {
        Some(Attribute::Unit) => None,
        Some(elements) => Some(step.constant_elements(elements, ty)?),
        None => return unsupported("a global that is only declared"),
    };
    let storage = if global.constant() { Storage::Constant } else { Storage::Global };
    let view = new_buffer(step, (storage, side), ty, &[], initial.as_deref())?;
    step.world.state.memref.globals.insert(key, view.clone());
    Ok(view)
}
