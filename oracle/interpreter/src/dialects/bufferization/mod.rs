//! `bufferization`: between tensors and buffers.
//!
//! Each conversion makes a copy here, where compiled code may share memory instead. [`sharing`] leaves open whatever
//! could tell the two apart.

mod deallocation;
mod sharing;

use std::rc::Rc;

use mlir_hunt_ir::Type;
use mlir_hunt_ops::bufferization;

pub use self::sharing::{State, may_be_shared};
use super::memref::leaks::note_allocation;
use super::memref::views::fits_layout;
use super::memref::{copy, own_side};
use super::tensor::filled;
use crate::datum::{Datum, Taint};
use crate::descriptor::MemRef;
use crate::dialect::{Dialect, Table};
use crate::memory::Storage;
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::tensor::{Tensor, dims_of};

pub const DIALECT: Dialect = Dialect {
    ops: &[OPS, deallocation::OPS],
    before_access: Some(sharing::before_access),
    before_free: Some(sharing::before_free),
    on_exit: Some(sharing::check_at_exit),
    ..Dialect::DEFAULT
};

const OPS: Table = &[
    (bufferization::AllocTensor::NAME, alloc_tensor),
    (bufferization::ToTensor::NAME, to_tensor),
    (bufferization::ToBuffer::NAME, to_buffer),
    (bufferization::MaterializeInDestination::NAME, materialize_in_destination),
    (bufferization::CloneBuffer::NAME, clone),
];

fn alloc_tensor<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: bufferization::AllocTensor = step.view()?;
    let serial = step.world.tensors.now();
    let mut result = match op.copy() {
        Some(original) => step.copy_tensor(&*step.tensor(original)?)?,
        None => filled(step, op.dynamic_sizes(), Err(Taint::UNINITIALISED))?,
    };
    result.allocation = Some(serial);
    step.typed_tensor(result, step.result_type()?).map(Flow::Result)
}

fn to_tensor<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: bufferization::ToTensor = step.view()?;
    dims_of(step.result_type()?)?;
    let view = step.memref(op.buffer())?;
    if op.restrict() && step.world.memory.storage(view.allocation) == Some(Storage::Tensor) {
        return unspecified("a `restrict` tensor is made of another tensor's buffer");
    }
    let elements =
        view.addresses().map(|address| step.load(address)?.lane(0)).collect::<Checked<Vec<_>>>()?;
    // Any op on the tensor may now work in the buffer.
    if op.writable() {
        view.addresses()
            .try_for_each(|address| step.store(address, Datum::Scalar(Err(Taint::UNSPECIFIED))))?;
    }
    sharing::lend(step.world, &view);
    let tensor = step.tensor_from_fn(view.sizes.clone(), |position| Ok(elements[position]))?;
    step.typed_tensor(tensor, step.result_type()?).map(Flow::Result)
}

/// The buffer that bufferization will give a tensor, for reading.
pub fn buffer_of(step: &mut Step, tensor: &Tensor) -> Checked<MemRef> {
    let cell = |position: usize| Datum::Scalar(tensor.elements()[position]);
    let kind = (Storage::Tensor, own_side(step));
    let view = step.world.memory.allocate(kind, tensor.sizes().to_vec(), 1, cell)?;
    step.world.tensors.work.update(|work| work + view.element_count());
    sharing::note_buffer_of_tensor(step.world, view.allocation);
    Ok(view)
}

fn with_type(view: MemRef, ty: &Type) -> Checked<Datum> {
    if fits_layout(&view, ty)? {
        Ok(Datum::MemRef(Rc::new(view)))
    } else {
        unsupported("allocations with a layout")
    }
}

fn to_buffer<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let tensor = step.tensor(step.view::<bufferization::ToBuffer>()?.tensor())?;
    let (view, ty) = (buffer_of(step, &tensor)?, step.result_type()?);
    let has_open_stride = ty.shaped().is_none_or(|it| it.dims.is_none() || !it.parameters.is_empty());
    sharing::expose(step.world, view.allocation);
    with_type(MemRef { has_open_stride, has_open_offset: has_open_stride, ..view }, ty).map(Flow::Result)
}

fn materialize_in_destination<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: bufferization::MaterializeInDestination = step.view()?;
    let source = step.tensor(op.source())?;
    let check = |sizes: &[i64]| {
        if sizes == source.sizes() {
            Ok(())
        } else {
            undefined(format!("`{}` is given different shapes", op.name))
        }
    };
    if let Type::Tensor(_) = step.type_of(op.dest()) {
        let mut result = step.tensor_to_update(op.dest())?;
        check(result.sizes())?;
        step.world.tensors.work.update(|work| work + source.elements().len() as u64);
        result.elements_mut().copy_from_slice(source.elements());
        return Ok(Flow::Result(result.into()));
    }
    let view = step.memref(op.dest())?;
    check(&view.sizes)?;
    sharing::check_destination(step.world, &view, op.restrict())?;
    for (address, &element) in view.addresses().zip(source.elements()) {
        step.store(address, Datum::Scalar(element))?;
    }
    Flow::DONE
}

fn clone<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (source, ty) =
        (step.memref(step.view::<bufferization::CloneBuffer>()?.input())?, step.result_type()?);
    let blank = Datum::tainted(&ty.shaped().or_unsupported()?.element, Taint::UNINITIALISED)?;
    let (kind, lanes) = ((Storage::Heap, own_side(step)), blank.lanes()?.len());
    let view = step.world.memory.allocate(kind, source.sizes.clone(), lanes, |_| blank.clone())?;
    copy(step, &source, &view)?;
    note_allocation(step, view.allocation);
    sharing::note_clone(step, source.allocation, view.allocation);
    // It may be the source itself.
    let has_open_stride = source.has_open_stride || (source.offset, &source.strides) != (0, &view.strides);
    with_type(MemRef { has_open_stride, has_open_offset: has_open_stride, ..view }, ty).map(Flow::Result)
}
