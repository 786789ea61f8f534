//! Buffers: allocated, filled, accessed where no race is possible, and observed at the end of their scope.

use mlir_hunt_ir::{Attribute, Dim, Op, Shaped, Type, Value};

use super::views;
use crate::builder::{i64_attribute, is_float, width_of};
use crate::ordering::{Mode, Root};
use crate::{Feature, Generator};

/// Up to this many elements are accessed one by one, not in a loop.
const FEW_ELEMENTS: i64 = 2;

/// Takes the buffer with an element's indices, and the value that is carried along.
type Visit<'v> = dyn FnMut(&mut Generator, &[Value], Option<Value>) -> Option<Value> + 'v;

#[derive(Clone)]
pub struct Buffer {
    pub value: Value,
    pub root: Root,
    pub element: Type,
    /// As they are at run time, whatever the type says.
    pub sizes: Vec<i64>,
    /// As the type has them.
    pub strides: Vec<Option<i64>>,
    pub offset: Option<i64>,
    pub is_on_stack: bool,
}

impl Buffer {
    pub fn element_count(&self) -> i64 {
        self.sizes.iter().product()
    }
}

pub fn packed_strides(dims: &[Dim]) -> Vec<Option<i64>> {
    let size = |dim: &Dim| if let Dim::Fixed(size) = dim { Some(*size as i64) } else { None };
    (1..=dims.len()).map(|inner| dims[inner..].iter().map(size).product()).collect()
}

impl Generator<'_, '_> {
    /// Picks a buffer that has elements and can be accessed in `mode`, and records that access.
    pub fn buffer_for(&mut self, mode: Mode, fits: impl Fn(&Buffer) -> bool) -> Option<Buffer> {
        let recent = self.scope.buffers.iter().rev().take(12).rev();
        let usable = recent
            .filter(|buffer| buffer.element_count() > 0 && fits(buffer) && self.may_access(buffer.root, mode))
            .cloned()
            .collect();
        self.pick_recent(usable).inspect(|buffer| self.record_access(buffer.root, mode))
    }

    /// The buffer, and the indices of some element.
    fn place_in(&mut self, buffer: &Buffer) -> Vec<Value> {
        std::iter::once(buffer.value).chain(buffer.sizes.iter().map(|&size| self.index_below(size))).collect()
    }

    /// A type for these sizes, perhaps with some of them dynamic, and the operands that give those.
    pub fn allocation_type(&mut self, sizes: &[i64], element: &Type) -> (Type, Vec<Value>) {
        let dim = |g: &mut Self, size| {
            if g.tries(Feature::MemrefDynamicShapes, 2) { Dim::Dynamic } else { Dim::Fixed(size as u64) }
        };
        let dims: Vec<Dim> = sizes.iter().map(|&size| dim(self, size)).collect();
        let dynamic = dims.iter().zip(sizes).filter(|(dim, _)| **dim == Dim::Dynamic);
        let operands = dynamic.map(|(_, &size)| self.known(size, &Type::Index)).collect();
        (Type::MemRef(Shaped::new(dims, element.clone()).into()), operands)
    }

    /// Describes new memory that has the default layout.
    pub fn describe(&mut self, value: Value, sizes: &[i64], is_on_stack: bool) -> Buffer {
        let ty = self.type_of(value);
        let strides =
            packed_strides(ty.shaped().and_then(|shaped| shaped.dims.as_deref()).unwrap_or_default());
        let (root, element) = (self.new_root(), ty.element().clone());
        self.record_access(root, Mode::Write);
        Buffer { value, root, element, sizes: sizes.to_vec(), strides, offset: Some(0), is_on_stack }
    }

    pub fn table(&mut self, sizes: &[i64], element: &Type, is_constant: bool) -> Value {
        let ty = fixed_type(sizes, element, None);
        let (name, elements) = (
            self.fresh_symbol("table"),
            (0..sizes.iter().product()).map(|_| self.interesting_bits(element)).collect(),
        );
        let get = self.global(&name, &ty, elements, is_constant);
        self.emit_one(get, &ty)
    }

    /// Sets every element.
    pub fn initialise(&mut self, buffer: &Buffer) {
        if buffer.element_count() > FEW_ELEMENTS && !self.context.is_on_device && self.one_in(2) {
            let source = self.table(&buffer.sizes, &buffer.element, true);
            return self.effect("memref.copy", &[source, buffer.value]);
        }
        let filler = self.value(&buffer.element);
        self.for_each_element(buffer, &mut vec![buffer.value], None, &mut |g, place, _| {
            g.effect("memref.store", &[&[filler], place].concat());
            None
        });
    }

    /// A buffer of this scope's, whose elements the caller must set.
    pub fn blank_buffer(&mut self, sizes: &[i64], element: &Type) -> Buffer {
        let is_on_stack =
            self.context.may_use_stack && self.tries(Feature::MemrefStack, 2) || self.context.is_on_device;
        let (ty, dynamic) = self.allocation_type(sizes, element);
        let op = Op::new(if is_on_stack { "memref.alloca" } else { "memref.alloc" })
            .with_segments(&[&dynamic, &[]]);
        let value = self.emit_one(op, &ty);
        let (buffer, is_freed) = (self.describe(value, sizes, is_on_stack), !is_on_stack && !self.one_in(8));
        self.own(buffer, is_freed)
    }

    /// A buffer of this scope's, with every element set.
    pub fn new_buffer(&mut self, sizes: &[i64], element: &Type) -> Buffer {
        if !sizes.contains(&0) && self.may_own_global() && self.tries(Feature::MemrefGlobals, 3) {
            let value = self.table(sizes, element, false);
            let buffer = self.describe(value, sizes, false);
            return self.own(buffer, false);
        }
        let buffer = self.blank_buffer(sizes, element);
        self.initialise(&buffer);
        buffer
    }

    pub fn own(&mut self, buffer: Buffer, is_freed: bool) -> Buffer {
        self.scope.buffers.push(buffer.clone());
        self.scope.owned.push((buffer.clone(), is_freed));
        buffer
    }

    /// A device's stack is small, and what a loop takes of it is not given back.
    pub fn may_allocate(&self) -> Option<()> {
        let is_affordable = self.context.is_in_kernel && self.context.repetitions == self.kernel.repetitions;
        (!self.context.is_on_device || is_affordable && self.has(Feature::MemrefStack)).then_some(())
    }

    /// Emits `visit` for every element, perhaps with a value carried from each to the next.
    /// `place` is the buffer and the indices so far.
    fn for_each_element(
        &mut self,
        buffer: &Buffer,
        place: &mut Vec<Value>,
        carried: Option<Value>,
        visit: &mut Visit,
    ) -> Option<Value> {
        let Some(&size) = buffer.sizes.get(place.len() - 1) else { return visit(self, place, carried) };
        let mut descend = |g: &mut Self, index, carried| {
            place.push(index);
            let carried = g.for_each_element(buffer, place, carried, visit);
            place.pop();
            carried
        };
        if size <= 1 || buffer.element_count() <= FEW_ELEMENTS {
            return (0..size).fold(carried, |carried, index| {
                let index = self.literal(index, &Type::Index);
                descend(self, index, carried)
            });
        }
        let bounds = [0, size, 1].map(|bound| self.literal(bound, &Type::Index));
        let types = self.types_of(carried.as_slice());
        let arguments = self.fresh(&[&[Type::Index], &types[..]].concat());
        let body = self.region(&arguments, false, |g| {
            let carried = descend(g, arguments[0], arguments.get(1).copied());
            g.effect("scf.yield", carried.as_slice());
        });
        self.emit(
            Op::new("scf.for").with_operands(&bounds).with_operands(carried.as_slice()).with_region(body),
            &types,
        )
        .pop()
    }

    pub fn observe_buffers(&mut self) {
        for (buffer, is_freed) in std::mem::take(&mut self.scope.owned) {
            if buffer.element_count() > 0 && self.claim(buffer.root, Mode::Read).is_some() {
                let start = (buffer.element_count() > 1).then(|| self.literal(0, &self.palette[0].clone()));
                let digest =
                    self.for_each_element(&buffer, &mut vec![buffer.value], start, &mut |g, place, total| {
                        let element = g.convert("memref.load", place, &buffer.element);
                        Some(total.map_or(element, |total| g.mix(total, element)))
                    });
                self.scope.unused.extend(digest);
            }
            if is_freed && self.claim_to_free(buffer.root).is_some() {
                self.effect("memref.dealloc", &[buffer.value]);
            }
        }
    }
}

pub fn allocate(g: &mut Generator) -> Option<()> {
    g.may_allocate()?;
    let element = g.type_where(|ty| ty.shaped().is_none())?;
    let mut sizes: Vec<i64> = (0..g.pick(&[0, 1, 1, 2])).map(|_| g.pick(&[1, 2, 2, 3, 4, 6])).collect();
    if sizes.len() == 1 && g.tries(Feature::CoreEmptyRanges, 16) {
        sizes[0] = 0;
    }
    g.new_buffer(&sizes, &element);
    Some(())
}

pub fn load(g: &mut Generator) -> Option<()> {
    let buffer = g.buffer_for(Mode::Read, |_| true)?;
    let place = g.place_in(&buffer);
    let loaded = g.convert("memref.load", &place, &buffer.element);
    g.define(loaded)
}

pub fn store(g: &mut Generator) -> Option<()> {
    let buffer = g.buffer_for(Mode::Write, |_| true)?;
    let operands = [vec![g.value(&buffer.element)], g.place_in(&buffer)].concat();
    g.effect("memref.store", &operands);
    Some(())
}

/// Either alone with the buffer, and then its result counts, or one of many that commute.
/// What store-to-load forwarding looks for, with a store in between that may well be to the same element.
pub fn store_then_load(g: &mut Generator) -> Option<()> {
    let buffer = g.buffer_for(Mode::Write, |_| true)?;
    if g.has(Feature::MemrefViews) && g.one_in(2) {
        let view = g.pick(&[views::cast, views::subview]);
        view(g);
    }
    let other =
        g.buffer_for(Mode::Write, |other| other.root == buffer.root).unwrap_or_else(|| buffer.clone());
    let place = g.place_in(&buffer);
    let has_same_indices = other.sizes == buffer.sizes && g.one_in(2);
    let other_place =
        if has_same_indices { [&[other.value], &place[1..]].concat() } else { g.place_in(&other) };
    let values = [&buffer, &other].map(|it| g.value(&it.element));
    for (value, place) in values.into_iter().zip([&place, &other_place]) {
        g.effect("memref.store", &[&[value], &place[..]].concat());
    }
    g.record_access(buffer.root, Mode::Read);
    let loaded = g.convert("memref.load", &place, &buffer.element);
    g.define(loaded)
}

pub fn atomic(g: &mut Generator) -> Option<()> {
    /// addi, andi, maxs, maxu, mins, minu, ori, xori and muli; then assign.
    const INTEGER_KINDS: [i64; 10] = [1, 2, 6, 7, 10, 11, 14, 15, 13, 3];
    /// maximumf and minimumf; then addf, mulf and assign.
    const FLOAT_KINDS: [i64; 5] = [4, 8, 0, 12, 3];
    let (is_alone, of_floats) = (g.one_in(2), g.one_in(4));
    let (kinds, commuting) = if of_floats { (&FLOAT_KINDS[..], 2) } else { (&INTEGER_KINDS[..], 9) };
    let kind =
        if g.one_in(2) { g.pick(if is_alone { kinds } else { &kinds[..commuting] }) } else { kinds[0] };
    // A device has no atomics on its stack.
    let is_on_device = g.context.is_on_device;
    let fits = |buffer: &Buffer| {
        is_float(&buffer.element) == of_floats
            && !(is_on_device && buffer.is_on_stack)
            && buffer.element != Type::Index
            && matches!(width_of(&buffer.element), 8 | 16 | 32 | 64)
    };
    let buffer = g.buffer_for(if is_alone { Mode::Write } else { Mode::Atomic(kind) }, fits)?;
    let operands = [vec![g.value(&buffer.element)], g.place_in(&buffer)].concat();
    let old = g.emit_one(
        Op::new("memref.atomic_rmw").with_operands(&operands).with_property("kind", i64_attribute(kind)),
        &buffer.element,
    );
    if is_alone { g.define(old) } else { Some(()) }
}

pub fn copy(g: &mut Generator) -> Option<()> {
    // The lowering calls the host's library.
    (!g.context.is_on_device).then_some(())?;
    let target = g.buffer_for(Mode::Write, |_| true)?;
    let source = g.buffer_for(Mode::Read, |source| {
        source.root != target.root && (&source.sizes, &source.element) == (&target.sizes, &target.element)
    });
    let (from, to) = match source {
        Some(source) => (source, target),
        None => (target.clone(), g.new_buffer(&target.sizes, &target.element)),
    };
    g.effect("memref.copy", &[from.value, to.value]);
    Some(())
}

pub fn address_space(name: &str) -> Attribute {
    Attribute::opaque(&format!("#gpu.address_space<{name}>"))
}

pub fn fixed_type(sizes: &[i64], element: &Type, space: Option<&str>) -> Type {
    let parameters = Vec::from_iter(space.map(address_space));
    let dims = sizes.iter().map(|&size| Dim::Fixed(size as u64));
    Type::MemRef(Shaped { parameters, ..Shaped::new(dims, element.clone()) }.into())
}

/// The type of a view of `source`, which `buffer` describes.
pub fn strided_type(dims: Vec<Dim>, buffer: &Buffer, source: &Type) -> Type {
    let layout = Attribute::Strided { strides: buffer.strides.clone(), offset: buffer.offset };
    let space = source
        .shaped()
        .and_then(|shaped| shaped.parameters.last())
        .filter(|last| matches!(last, Attribute::Opaque(_)));
    Type::MemRef(
        Shaped {
            parameters: std::iter::once(layout).chain(space.cloned()).collect(),
            ..Shaped::new(dims, buffer.element.clone())
        }
        .into(),
    )
}
