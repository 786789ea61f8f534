//! Other views of a buffer.

use mlir_hunt_ir::{Attribute, DYNAMIC, Dim, Shaped, Type, Value};
use mlir_hunt_ops::memref;

use super::MEMREF_DYNAMIC_SHAPES;
use crate::Generator;
use crate::buffer::{Buffer, packed_strides};
use crate::builder::i64_attribute;

fn any_ranked(g: &mut Generator) -> Option<Buffer> {
    let ranked = g
        .scope
        .buffers
        .iter()
        .rev()
        .take(12)
        .rev()
        .filter(|buffer| !buffer.sizes.is_empty() && buffer.element_count() > 0);
    g.pick_recent(ranked.cloned().collect())
}

/// One of a subview's three lists.
#[derive(Default)]
struct Entries {
    fixed: Vec<i64>,
    dynamic: Vec<Value>,
}

impl Entries {
    /// Returns the entry as the result's type knows it.
    fn push(&mut self, g: &mut Generator, entry: i64) -> Option<i64> {
        let is_dynamic = g.tries(MEMREF_DYNAMIC_SHAPES, 3);
        self.fixed.push(if is_dynamic { DYNAMIC } else { entry });
        self.dynamic.extend(is_dynamic.then(|| g.known(entry, &Type::Index)));
        (!is_dynamic).then_some(entry)
    }
}

/// As MLIR infers it: zero times anything is zero.
fn product(a: Option<i64>, b: Option<i64>) -> Option<i64> {
    if a == Some(0) || b == Some(0) { Some(0) } else { Some(a? * b?) }
}

pub fn subview(g: &mut Generator) -> Option<()> {
    let view = any_ranked(g).map(|source| subview_of(g, &source))?;
    g.scope.buffers.push(view);
    Some(())
}

/// `source` has elements.
pub fn subview_of(g: &mut Generator, source: &Buffer) -> Buffer {
    let [mut offsets, mut sizes, mut strides] = [(); 3].map(|()| Entries::default());
    let (mut view, mut dims) =
        (Buffer { sizes: Vec::new(), strides: Vec::new(), ..source.clone() }, Vec::new());
    for (&outer_size, &outer_stride) in source.sizes.iter().zip(&source.strides) {
        let (offset, stride) =
            (g.within(0..=outer_size - 1).min(g.within(0..=outer_size - 1)), g.pick(&[1, 1, 2, 2, 3]));
        let most = (outer_size - offset + stride - 1) / stride;
        let size = most - g.within(0..=most - 1).min(g.within(0..=most - 1));
        view.offset = view.offset.zip(product(offsets.push(g, offset), outer_stride)).map(|(a, b)| a + b);
        let (known_size, known_stride) = (sizes.push(g, size), strides.push(g, stride));
        // Among three unit dimensions, MLIR's verifier may guess another to be the dropped one.
        if known_size != Some(1) || source.sizes.len() > 2 || g.one_in(2) {
            dims.push(known_size.map_or(Dim::Dynamic, |size| Dim::Fixed(size as u64)));
            view.sizes.push(size);
            view.strides.push(product(known_stride, outer_stride));
        }
    }
    let op = memref::SubView::build()
        .source(source.value)
        .offsets(&offsets.dynamic)
        .sizes(&sizes.dynamic)
        .strides(&strides.dynamic)
        .static_offsets(offsets.fixed)
        .static_sizes(sizes.fixed)
        .static_strides(strides.fixed);
    view.value = g.emit_one(op, &strided_type(dims, &view, &g.type_of(source.value)));
    view
}

/// Forgets some of what the type knows, and may learn sizes that it did not.
pub fn cast(g: &mut Generator) -> Option<()> {
    let view = any_ranked(g).map(|source| cast_of(g, &source))?;
    g.scope.buffers.push(view);
    Some(())
}

fn cast_of(g: &mut Generator, source: &Buffer) -> Buffer {
    let dims = source
        .sizes
        .iter()
        .map(|&size| if g.one_in(2) { Dim::Dynamic } else { Dim::Fixed(size as u64) })
        .collect();
    let strides = source.strides.iter().map(|stride| stride.filter(|_| g.one_in(2))).collect();
    let mut view = Buffer { strides, offset: source.offset.filter(|_| g.one_in(2)), ..source.clone() };
    view.value =
        g.convert(memref::Cast::NAME, &[source.value], &strided_type(dims, &view, &g.type_of(source.value)));
    view
}

/// Views of views, as folds compose them, of a buffer that is large enough for offsets and strides at each level. All is
/// observed through the last view, and through the buffer.
pub fn chain(g: &mut Generator) -> Option<()> {
    let sizes = g.pick(&[&[16][..], &[24], &[4, 6], &[6, 1, 4], &[2, 3, 4], &[1, 12]]);
    let (root, contents) = (g.blank_buffer(sizes, &Type::I32), g.table(sizes, &Type::I32, true));
    g.copy(contents, root.value);
    let mut view = root;
    for _ in 0..g.within(2..=3) {
        view = match g.below(6) {
            _ if view.sizes.is_empty() => break,
            0 => cast_of(g, &view),
            1 | 2 => reshaped(g, view.clone()).unwrap_or_else(|| subview_of(g, &view)),
            _ => subview_of(g, &view),
        };
    }
    for _ in 0..g.within(2..=3) {
        let indices = Vec::from_iter(view.sizes.iter().map(|&size| g.index_below(size)));
        if g.one_in(3) {
            let value = g.value(&Type::I32);
            g.store(value, view.value, &indices);
        } else {
            let loaded = g.load(view.value, &indices);
            g.scope.unused.push(loaded);
        }
    }
    let size = (!view.sizes.is_empty() && g.one_in(2)).then(|| size_of(g, &view));
    g.scope.unused.extend(size);
    g.scope.buffers.push(view);
    Some(())
}

/// There and back. On the host, all spaces are one memory.
pub fn through_other_space(g: &mut Generator) -> Option<()> {
    let source = any_ranked(g)?;
    let ty = g.type_of(source.value);
    let mut shaped = ty.shaped()?.clone();
    shaped.parameters.push(i64_attribute(1));
    let there = g.convert(memref::MemorySpaceCast::NAME, &[source.value], &Type::MemRef(shaped.into()));
    let view = Buffer { value: g.convert(memref::MemorySpaceCast::NAME, &[there], &ty), ..source };
    g.scope.buffers.push(view);
    super::load(g)
}

/// Of a packed buffer: all its dimensions become one, or its one becomes two.
pub fn reshape(g: &mut Generator) -> Option<()> {
    let view = any_ranked(g).and_then(|source| reshaped(g, source))?;
    g.scope.buffers.push(view);
    Some(())
}

fn reshaped(g: &mut Generator, source: Buffer) -> Option<Buffer> {
    let (ty, count) = (g.type_of(source.value), source.element_count());
    let has_layout = |parameter: &Attribute| matches!(parameter, Attribute::Strided { .. });
    let shaped =
        ty.shaped().filter(|it| it.element_count().is_some() && !it.parameters.iter().any(has_layout))?;
    let rows = g.pick(&(1..=count).filter(|rows| count % rows == 0).collect::<Vec<_>>());
    let is_expanded = source.sizes.len() == 1;
    let sizes = if is_expanded { vec![rows, count / rows] } else { vec![count] };
    let group =
        Attribute::Array((0..sizes.len().max(source.sizes.len()) as i64).map(i64_attribute).collect());
    let dims: Vec<Dim> = sizes.iter().map(|&size| Dim::Fixed(size as u64)).collect();
    let (strides, ty) =
        (packed_strides(&dims), Type::MemRef(Shaped { dims: Some(dims), ..shaped.clone() }.into()));
    let op = if is_expanded {
        memref::ExpandShape::build()
            .src(source.value)
            .static_output_shape(sizes.clone())
            .reassociation(vec![group])
            .finish()
    } else {
        memref::CollapseShape::build().src(source.value).reassociation(vec![group]).finish()
    };
    let value = g.emit_one(op, &ty);
    Some(Buffer { value, sizes, strides, ..source })
}

pub fn dim(g: &mut Generator) -> Option<()> {
    let size = any_ranked(g).map(|buffer| size_of(g, &buffer))?;
    g.define(size)
}

fn size_of(g: &mut Generator, buffer: &Buffer) -> Value {
    let position = g.index_below(buffer.sizes.len() as i64);
    g.emit_one(memref::Dim::build().source(buffer.value).index(position), &Type::Index)
}

/// The type of a view of `source`, which `buffer` describes.
fn strided_type(dims: Vec<Dim>, buffer: &Buffer, source: &Type) -> Type {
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
