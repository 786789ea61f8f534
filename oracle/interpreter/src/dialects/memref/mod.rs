//! `memref`: allocating, reading and writing.

pub mod atomic;
pub mod globals;
pub mod leaks;
mod pointers;
pub mod views;

use std::rc::Rc;

use mlir_hunt_ir::{Dim, Module, Op, Shaped, Type, Value};
use mlir_hunt_ops::memref;
use rustc_hash::{FxHashMap, FxHashSet};

use self::views::is_row_major;
use crate::datum::{Datum, Taint};
use crate::descriptor::{Address, MemRef};
use crate::dialect::{Dialect, DialectState, Table};
use crate::handlers::leave;
use crate::memory::{AccessibleFrom, Storage};
use crate::outcome::{
    Checked, Ending, Fault, FaultKind, OrUnsupported, fault, undefined, unspecified, unsupported,
};
use crate::race::Side;
use crate::registry::hooks;
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const DIALECT: Dialect = Dialect {
    ops: &[OPS, atomic::OPS, globals::OPS, pointers::OPS, views::OPS],
    after_all_tasks: Some(leaks::find_leak),
    reruns: Some(pointers::reruns),
    ..Dialect::DEFAULT
};

const OPS: Table = &[
    (memref::Alloc::NAME, |step| allocate(step, Storage::Heap)),
    (memref::Alloca::NAME, |step| allocate(step, Storage::Stack)),
    (memref::AllocaScope::NAME, |step| {
        Flow::run(step.view::<memref::AllocaScope>()?.body(), Vec::new(), Scope::Allocation)
    }),
    (memref::AllocaScopeReturn::NAME, leave),
    (memref::Dealloc::NAME, deallocate),
    (memref::Realloc::NAME, reallocate),
    (memref::Prefetch::NAME, |_| Flow::DONE),
    (memref::Load::NAME, load),
    (memref::Store::NAME, store),
    (memref::Copy::NAME, |step| {
        let op: memref::Copy = step.view()?;
        copy(step, &*step.memref(op.source())?, &*step.memref(op.target())?).and(Flow::DONE)
    }),
];

#[derive(Default)]
pub struct State<'m> {
    /// By their op, and whether they are the device's copy.
    globals: FxHashMap<(*const Op, bool), Rc<MemRef>>,
    heap: leaks::Heap<'m>,
    placement: pointers::Placement,
}

impl DialectState for State<'_> {
    type PerTask = ();
    type Facts = leaks::Facts;

    fn facts(&self, module: &Module, _: &Result<Ending, Fault>) -> leaks::Facts {
        self.heap.facts(module)
    }
}

/// The most bytes that a task may have on its stack. Compiled code must fit them into a thread's.
const MAX_STACK_BYTES: u64 = 1 << 20;

fn address(step: &Step, memref: Value, indices: &[Value]) -> Checked<Address> {
    step.memref(memref)?.address(&step.indices(indices)?)
}

fn load<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::Load = step.view()?;
    step.load(address(step, op.memref(), op.indices())?).map(Flow::Result)
}

fn store<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::Store = step.view()?;
    step.store(address(step, op.memref(), op.indices())?, step.get(op.value())?.clone()).and(Flow::DONE)
}

pub fn new_buffer(
    step: &mut Step,
    kind: (Storage, AccessibleFrom),
    ty: &Type,
    dynamic: &[i64],
    initial: Option<&[u64]>,
) -> Checked<Rc<MemRef>> {
    let shaped = ty.shaped().or_unsupported()?;
    let mut dynamic = dynamic.iter().copied();
    let size = |dim: &Dim| if let Dim::Fixed(size) = dim { Some(*size as i64) } else { dynamic.next() };
    let sizes: Vec<i64> = shaped.dims.iter().flatten().map(size).collect::<Option<_>>().or_unsupported()?;
    if !is_row_major(shaped, &sizes)? {
        return unsupported("allocations with a layout");
    }
    let uninitialised = Datum::tainted(&shaped.element, Taint::UNINITIALISED)?;
    let cell = |position| match initial.and_then(|elements| elements.get(position).or(elements.first())) {
        Some(&bits) => Datum::bits(bits),
        None => uninitialised.clone(),
    };
    let view = step.world.memory.allocate(kind, sizes, uninitialised.lanes()?.len(), cell)?;
    step.world.consume_fuel(view.element_count())?;
    Ok(Rc::new(view))
}

/// Who can access what the running code allocates.
pub fn own_side(step: &Step) -> AccessibleFrom {
    if step.task.side == Side::Kernel { AccessibleFrom::Device } else { AccessibleFrom::Host }
}

fn allocate<'m>(step: &mut Step<'_, 'm>, storage: Storage) -> Next<'m> {
    if let Some(provided) = hooks(|it| it.resolve_allocation).find_map(|resolve| resolve(step).transpose()) {
        return Ok(Flow::Result(Datum::MemRef(provided?)));
    }
    let sizes = step.indices(step.view::<memref::Allocation>()?.dynamic_sizes())?;
    let view = new_buffer(step, (storage, own_side(step)), step.result_type()?, &sizes, None)?;
    if storage == Storage::Stack {
        // At most 8 bytes a lane, with room for alignment.
        let lanes = step.result_type()?.element().shaped().and_then(Shaped::element_count).unwrap_or(1);
        let bytes = (8 * view.element_count()).saturating_mul(lanes.min(MAX_STACK_BYTES).next_power_of_two());
        step.task.stack_bytes += bytes + 8;
        if step.task.stack_bytes > MAX_STACK_BYTES {
            return fault(
                FaultKind::Limit,
                format!("a task may need more than {MAX_STACK_BYTES} bytes of stack"),
            );
        }
        step.allocation_scope()?.allocas.push(view.allocation);
    } else {
        leaks::note_allocation(step, view.allocation);
    }
    Ok(Flow::Result(Datum::MemRef(view)))
}

fn reallocate<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::Realloc = step.view()?;
    let (old, size) = (step.memref(op.source())?, step.indices(op.dynamic_result_size().as_slice())?);
    let new = new_buffer(step, (Storage::Heap, own_side(step)), step.result_type()?, &size, None)?;
    for (from, to) in old.addresses().zip(new.addresses()) {
        let datum = step.load(from)?;
        step.store(to, datum)?;
    }
    free(step, op.source(), Storage::Heap, memref::Alloc::NAME).map(|()| Flow::Result(Datum::MemRef(new)))
}

fn deallocate<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let buffer = step.view::<memref::Dealloc>()?.memref();
    let is_allocated = step.world.defining_op(buffer).is_some_and(|op| op.is(memref::Alloc::NAME));
    if is_allocated && step.world.memory.storage(step.memref(buffer)?.allocation) == Some(Storage::Workgroup)
    {
        return Flow::DONE;
    }
    free(step, buffer, Storage::Heap, memref::Alloc::NAME).and(Flow::DONE)
}

/// Frees a buffer that must be of the `storage` which the op `allocator` gives.
pub fn free(step: &mut Step, buffer: Value, storage: Storage, allocator: &str) -> Checked<()> {
    let view = step.memref(buffer)?;
    if view.is_derived {
        unspecified("a view of an allocation is freed")
    } else if step.world.memory.storage(view.allocation) == Some(Storage::Tensor) {
        unspecified("the buffer of a tensor is freed")
    } else if step.world.memory.storage(view.allocation).is_some_and(|actual| actual != storage) {
        undefined(format!("memory that did not come from `{allocator}` is freed"))
    } else {
        step.free(view.allocation)
    }
}

pub fn copy(step: &mut Step, source: &MemRef, target: &MemRef) -> Checked<()> {
    if source.sizes != target.sizes {
        return undefined(format!("`{}` is given different shapes", step.op.name));
    }
    step.world.consume_fuel(source.element_count())?;
    if source.allocation == target.allocation && source != target {
        let read: FxHashSet<Address> = source.addresses().collect();
        if target.addresses().any(|address| read.contains(&address)) {
            return unspecified(format!("the source and the target of `{}` overlap", step.op.name));
        }
    }
    for (from, to) in source.addresses().zip(target.addresses()) {
        let datum = step.load(from)?;
        step.store(to, datum)?;
    }
    Ok(())
}
