//! Buffers: allocated, filled, and observed at the end of their scope.

use mlir_hunt_ir::{Attribute, Dim, Shaped, Type, Value};
use mlir_hunt_ops::memref;

use super::{MEMREF_DYNAMIC_SHAPES, MEMREF_GLOBALS, MEMREF_STACK, allocation, get_global};
use crate::Generator;
use crate::base::Loops;
use crate::buffer::Buffer;
use crate::feature::CORE_EMPTY_RANGES;
use crate::ordering::Mode;

/// Up to this many elements are accessed one by one, not in a loop.
const FEW_ELEMENTS: i64 = 2;

/// Takes an element's indices, and the value that is carried along.
type Visit<'v> = dyn FnMut(&mut Generator, &[Value], Option<Value>) -> Option<Value> + 'v;

impl Generator<'_, '_> {
    /// A type for these sizes, perhaps with some of them dynamic, and the operands that give those.
    pub fn allocation_type(&mut self, sizes: &[i64], element: &Type) -> (Type, Vec<Value>) {
        let dim = |g: &mut Self, size| {
            if g.tries(MEMREF_DYNAMIC_SHAPES, 2) { Dim::Dynamic } else { Dim::Fixed(size as u64) }
        };
        let dims: Vec<Dim> = sizes.iter().map(|&size| dim(self, size)).collect();
        let dynamic = dims.iter().zip(sizes).filter(|(dim, _)| **dim == Dim::Dynamic);
        let operands = dynamic.map(|(_, &size)| self.known(size, &Type::Index)).collect();
        (Type::MemRef(Shaped::new(dims, element.clone()).into()), operands)
    }

    pub fn table(&mut self, sizes: &[i64], element: &Type, is_constant: bool) -> Value {
        let ty = fixed_type(sizes, element, None);
        let (name, elements) = (
            self.fresh_symbol("table"),
            (0..sizes.iter().product()).map(|_| self.interesting_bits(element)).collect(),
        );
        self.add_global(&name, &ty, elements, is_constant);
        self.emit_one(get_global(&name), &ty)
    }

    /// Sets every element.
    pub fn initialise(&mut self, buffer: &Buffer) {
        if buffer.element_count() > FEW_ELEMENTS && !self.context.is_on_device && self.one_in(2) {
            let source = self.table(&buffer.sizes, &buffer.element, true);
            return self.copy(source, buffer.value);
        }
        let filler = self.value(&buffer.element);
        self.for_each_element(buffer, &mut Vec::new(), None, &mut |g, indices, _| {
            g.store(filler, buffer.value, indices);
            None
        });
    }

    /// A buffer of this scope's, whose elements the caller must set.
    pub fn blank_buffer(&mut self, sizes: &[i64], element: &Type) -> Buffer {
        let is_on_stack =
            self.context.may_use_stack && self.tries(MEMREF_STACK, 2) || self.context.is_on_device;
        let (ty, dynamic) = self.allocation_type(sizes, element);
        let value = self.emit_one(allocation(is_on_stack, &dynamic), &ty);
        let (buffer, is_freed) = (self.describe(value, sizes, is_on_stack), !is_on_stack && !self.one_in(8));
        self.own(buffer, is_freed)
    }

    /// A buffer of this scope's, with every element set.
    pub fn new_buffer(&mut self, sizes: &[i64], element: &Type) -> Buffer {
        if !sizes.contains(&0) && self.may_own_global() && self.tries(MEMREF_GLOBALS, 3) {
            let value = self.table(sizes, element, false);
            let buffer = self.describe(value, sizes, false);
            return self.own(buffer, false);
        }
        let buffer = self.blank_buffer(sizes, element);
        self.initialise(&buffer);
        buffer
    }

    /// A device's stack is small, and what a loop takes of it is not given back.
    pub fn may_allocate(&self) -> Option<()> {
        let is_affordable = self.context.runs_once_per_thread();
        (!self.context.is_on_device || is_affordable && self.has(MEMREF_STACK)).then_some(())
    }

    /// Emits `visit` for every element, perhaps with a value carried from each to the next.
    /// `indices` are those of the outer dimensions.
    fn for_each_element(
        &mut self,
        buffer: &Buffer,
        indices: &mut Vec<Value>,
        carried: Option<Value>,
        visit: &mut Visit,
    ) -> Option<Value> {
        let Some(&size) = buffer.sizes.get(indices.len()) else { return visit(self, indices, carried) };
        let mut descend = |g: &mut Self, index, carried| {
            indices.push(index);
            let carried = g.for_each_element(buffer, indices, carried, visit);
            indices.pop();
            carried
        };
        if size <= 1 || buffer.element_count() <= FEW_ELEMENTS {
            return (0..size).fold(carried, |carried, index| {
                let index = self.literal(index, &Type::Index);
                descend(self, index, carried)
            });
        }
        let bounds = [0, size, 1].map(|bound| self.literal(bound, &Type::Index));
        self.emit_loop(bounds, carried.as_slice(), |g, index, carried| {
            Vec::from_iter(descend(g, index, carried.first().copied()))
        })
        .pop()
    }

    pub(super) fn observe_buffers(&mut self) {
        for (buffer, is_freed) in std::mem::take(&mut self.scope.owned) {
            if buffer.element_count() > 0 && self.claim(buffer.root, Mode::Read).is_some() {
                let start = (buffer.element_count() > 1).then(|| self.literal(0, &self.palette[0].clone()));
                let digest =
                    self.for_each_element(&buffer, &mut Vec::new(), start, &mut |g, indices, total| {
                        let element = g.load(buffer.value, indices);
                        Some(total.map_or(element, |total| g.mix(total, element)))
                    });
                self.scope.unused.extend(digest);
            }
            if is_freed && self.claim_to_free(buffer.root).is_some() {
                self.dealloc(buffer.value);
            }
        }
    }
}

pub fn allocate(g: &mut Generator) -> Option<()> {
    g.may_allocate()?;
    let element = g.type_where(|ty| ty.shaped().is_none())?;
    let mut sizes: Vec<i64> = (0..g.pick(&[0, 1, 1, 2])).map(|_| g.pick(&[1, 2, 2, 3, 4, 6])).collect();
    if sizes.len() == 1 && g.tries(CORE_EMPTY_RANGES, 16) {
        sizes[0] = 0;
    }
    g.new_buffer(&sizes, &element);
    Some(())
}

/// What is added is not initialised, so only the part that is kept is read.
pub fn reallocate(g: &mut Generator) -> Option<()> {
    let (element, [before, after]) = (g.palette[0].clone(), [(); 2].map(|()| g.within(1..=4)));
    let ((ty, dynamic), contents) =
        (g.allocation_type(&[before], &element), g.table(&[before], &element, true));
    let old = g.emit_one(allocation(false, &dynamic), &ty);
    g.copy(contents, old);
    let (ty, dynamic) = g.allocation_type(&[after], &element);
    let new =
        g.emit_one(memref::Realloc::build().source(old).dynamic_result_size(dynamic.first().copied()), &ty);
    let index = g.index_below(before.min(after));
    let kept = g.load(new, &[index]);
    g.dealloc(new);
    g.define(kept)
}

pub fn fixed_type(sizes: &[i64], element: &Type, space: Option<Attribute>) -> Type {
    let dims = sizes.iter().map(|&size| Dim::Fixed(size as u64));
    Type::MemRef(Shaped { parameters: Vec::from_iter(space), ..Shaped::new(dims, element.clone()) }.into())
}
