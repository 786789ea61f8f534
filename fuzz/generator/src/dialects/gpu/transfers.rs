//! Memory that kernels can reach, and moving data to and from it.

use mlir_hunt_ir::{Dim, Shaped, Type, Value};
use mlir_hunt_ops::{gpu, memref};

use super::streams::Stream;
use super::{TOKEN_CHAINS, UNLOWERED_OPS};
use crate::Generator;
use crate::buffer::Buffer;
use crate::builder::width_of;
use crate::dialects::memref::{MEMREF_DYNAMIC_SHAPES, subview_of};
use crate::ordering::Mode;

/// About what it takes, at the end of its scope, to bring a buffer to the output.
const OPS_TO_OBSERVE: usize = 10;

impl Stream {
    /// The caller must set its elements.
    pub(super) fn allocate(&mut self, g: &mut Generator, sizes: &[i64], element: &Type) -> Buffer {
        let value = self.allocate_value(g, sizes, element);
        let buffer = g.describe(value, sizes, false);
        g.own_on_device(buffer)
    }

    fn allocate_value(&mut self, g: &mut Generator, sizes: &[i64], element: &Type) -> Value {
        let (ty, dynamic) = g.allocation_type(sizes, element);
        let op = gpu::Alloc::build().dynamic_sizes(&dynamic);
        self.submit(g, Some(&ty), |dependencies| op.async_dependencies(dependencies))
            .expect("the op has a result")
    }

    fn memcpy(&mut self, g: &mut Generator, target: Value, source: Value) {
        self.submit(g, None, |dependencies| {
            gpu::Memcpy::build().async_dependencies(dependencies).dst(target).src(source)
        });
    }

    fn dealloc(&mut self, g: &mut Generator, memref: Value) {
        self.submit(g, None, |dependencies| {
            gpu::Dealloc::build().async_dependencies(dependencies).memref(memref)
        });
    }

    fn copy(&mut self, g: &mut Generator, target: &Buffer, source: &Buffer) {
        let [target, source] = [target, source].map(|buffer| maybe_cast(g, buffer));
        self.memcpy(g, target, source);
    }

    fn fill(&mut self, g: &mut Generator, target: &Buffer) {
        let op = gpu::Memset::build().dst(maybe_cast(g, target)).value(g.value(&target.element));
        self.submit(g, None, |dependencies| op.async_dependencies(dependencies));
    }
}

/// Folders look through casts.
fn maybe_cast(g: &mut Generator, buffer: &Buffer) -> Value {
    if buffer.sizes.is_empty() || !is_plain(g, buffer) || !g.tries(MEMREF_DYNAMIC_SHAPES, 6) {
        return buffer.value;
    }
    let dynamic = Shaped::new(buffer.sizes.iter().map(|_| Dim::Dynamic), buffer.element.clone());
    g.convert(memref::Cast::NAME, &[buffer.value], &Type::MemRef(dynamic.into()))
}

fn is_plain(g: &Generator, buffer: &Buffer) -> bool {
    g.module.type_of(buffer.value).shaped().is_some_and(|shaped| shaped.parameters.is_empty())
}

/// Other widths are not lowered.
fn can_be_filled(g: &Generator, element: &Type) -> bool {
    matches!(width_of(element), 16 | 32) || g.has(UNLOWERED_OPS)
}

fn shape_and_element(g: &mut Generator) -> Option<(Vec<i64>, Type)> {
    let sizes = g.pick(&[&[4][..], &[1], &[2], &[3], &[2, 3], &[7], &[]]);
    Some((sizes.to_vec(), g.type_where(|ty| ty.shaped().is_none())?))
}

impl Generator<'_, '_> {
    /// Like [`Self::buffer_for`], among those that kernels can reach and a copy can take.
    pub(super) fn device_buffer_for(&mut self, mode: Mode, fits: impl Fn(&Buffer) -> bool) -> Option<Buffer> {
        std::mem::swap(&mut self.scope.buffers, &mut self.scope.of.gpu.buffers);
        let buffer = self.plain_buffer_for(mode, fits);
        std::mem::swap(&mut self.scope.buffers, &mut self.scope.of.gpu.buffers);
        buffer
    }

    /// One with the default layout.
    fn plain_buffer_for(&mut self, mode: Mode, fits: impl Fn(&Buffer) -> bool) -> Option<Buffer> {
        let plain = self.scope.buffers.iter().rev().take(12).filter(|buffer| is_plain(self, buffer));
        let plain: Vec<Value> = plain.map(|buffer| buffer.value).collect();
        self.buffer_for(mode, |buffer| plain.contains(&buffer.value) && fits(buffer))
    }

    fn own_on_device(&mut self, buffer: Buffer) -> Buffer {
        self.emitted += OPS_TO_OBSERVE;
        self.scope.of.gpu.buffers.push(buffer.clone());
        self.scope.of.gpu.own.allocations.push(buffer.clone());
        buffer
    }
}

pub fn upload(g: &mut Generator) -> Option<()> {
    let (sizes, element) = shape_and_element(g)?;
    g.on_stream(|g, stream| {
        if can_be_filled(g, &element) && g.one_in(2) {
            let target = stream.allocate(g, &sizes, &element);
            stream.fill(g, &target);
        } else {
            let source =
                g.plain_buffer_for(Mode::Read, |_| true).unwrap_or_else(|| g.new_buffer(&sizes, &element));
            let target = stream.allocate(g, &source.sizes, &source.element);
            stream.copy(g, &target, &source);
        }
        Some(())
    })
}

/// A fill or a copy among the buffers that there are.
pub(super) fn change_in_place(g: &mut Generator, stream: &mut Stream) -> Option<()> {
    let buffer = g.device_buffer_for(Mode::Write, |_| true)?;
    let is_alike = |other: &Buffer| {
        other.root != buffer.root && (&other.sizes, &other.element) == (&buffer.sizes, &buffer.element)
    };
    let copied = match g.below(4) {
        0 => g.device_buffer_for(Mode::Read, is_alike).map(|source| stream.copy(g, &buffer, &source)),
        1 => g.plain_buffer_for(Mode::Read, is_alike).map(|source| stream.copy(g, &buffer, &source)),
        2 => g.plain_buffer_for(Mode::Write, is_alike).map(|target| stream.copy(g, &target, &buffer)),
        _ => None,
    };
    match copied {
        None if can_be_filled(g, &buffer.element) => stream.fill(g, &buffer),
        // The access is recorded, so the task must come to an end like any other.
        None => stream.pass(g),
        Some(()) => {}
    }
    Some(())
}

pub fn rearrange(g: &mut Generator) -> Option<()> {
    g.on_stream(change_in_place)
}

fn copy_out(g: &mut Generator, stream: &mut Stream, source: &Buffer) {
    let target = g.blank_buffer(&source.sizes, &source.element);
    stream.copy(g, &target, source);
}

pub fn download(g: &mut Generator) -> Option<()> {
    g.on_stream(|g, stream| {
        g.device_buffer_for(Mode::Read, |_| true).map(|source| copy_out(g, stream, &source))
    })
}

/// A copy to memory that is only freed afterwards, which a canonicalisation erases.
pub fn unused_copy(g: &mut Generator) -> Option<()> {
    g.on_stream(|g, stream| {
        let source = g.device_buffer_for(Mode::Read, |_| true)?;
        let target = stream.allocate_value(g, &source.sizes, &source.element);
        stream.memcpy(g, target, source.value);
        stream.dealloc(g, target);
        Some(())
    })
}

/// A view that the host makes, for kernels to be given.
pub fn view(g: &mut Generator) -> Option<()> {
    let whole = g.pick_recent(g.scope.of.gpu.buffers.clone()).filter(|buffer| !buffer.sizes.is_empty())?;
    let view = subview_of(g, &whole);
    g.scope.of.gpu.buffers.push(view);
    Some(())
}

pub fn copy_to_view(g: &mut Generator) -> Option<()> {
    g.on_stream(|g, stream| {
        let whole = g.device_buffer_for(Mode::Write, |buffer| !buffer.sizes.is_empty())?;
        let view = subview_of(g, &whole);
        let source = g.new_buffer(&view.sizes, &view.element);
        stream.copy(g, &view, &source);
        Some(())
    })
}

pub fn register(g: &mut Generator) -> Option<()> {
    g.may_use_device()?;
    let (sizes, element) = shape_and_element(g).filter(|(sizes, _)| !sizes.is_empty())?;
    let buffer = g.new_buffer(&sizes, &element);
    let unranked = Type::MemRef(Shaped { dims: None, ..Shaped::new([], element) }.into());
    let unranked = g.convert(memref::Cast::NAME, &[buffer.value], &unranked);
    g.effect(gpu::HostRegister::NAME, &[unranked]);
    g.scope.of.gpu.own.registrations.push(unranked);
    g.scope.of.gpu.buffers.push(buffer);
    Some(())
}

/// It is lowered only without tokens, so the program must have its own for all else.
pub fn allocate_shared(g: &mut Generator) -> Option<()> {
    g.may_use_device().filter(|()| g.has(TOKEN_CHAINS))?;
    let (sizes, element) = shape_and_element(g)?;
    let (ty, dynamic) = g.allocation_type(&sizes, &element);
    let op = gpu::Alloc::build().dynamic_sizes(&dynamic).host_shared(true);
    let value = g.emit_one(op, &ty);
    let buffer = g.describe(value, &sizes, false);
    g.initialise(&buffer);
    // No task may hand it on, just as if it were on the stack.
    g.scope.buffers.push(Buffer { is_on_stack: true, ..buffer.clone() });
    g.own_on_device(buffer);
    Some(())
}

/// All other work of the scope is over, or comes before the stream.
pub(super) fn release_all(g: &mut Generator, stream: &mut Stream) -> Option<()> {
    for buffer in std::mem::take(&mut g.scope.of.gpu.own.allocations) {
        g.record_access(buffer.root, Mode::Write);
        copy_out(g, stream, &buffer);
        if !g.one_in(8) {
            stream.dealloc(g, buffer.value);
        }
    }
    Some(())
}
