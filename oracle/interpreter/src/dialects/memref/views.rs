//! The ops that make one view of memory from another.

use std::rc::Rc;

use itertools::{Itertools, izip};
use mlir_hunt_ir::{AffineExpr, AffineMap, AffineOperator, Attribute, DYNAMIC, Dim, Shaped, Type, Value};
use mlir_hunt_ops::memref;

use crate::datum::{Datum, Taint, sign_extend, width_of};
use crate::descriptor::{MemRef, row_major_strides};
use crate::dialect::Table;
use crate::handlers::speculatable;
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (memref::Cast::NAME, |step| cast(step, step.view::<memref::Cast>()?.source())),
    (memref::MemorySpaceCast::NAME, |step| cast(step, step.view::<memref::MemorySpaceCast>()?.source())),
    (memref::Dim::NAME, dim),
    (memref::Rank::NAME, rank),
    (memref::SubView::NAME, |step| speculatable(subview(step))),
    (memref::ReinterpretCast::NAME, |step| speculatable(reinterpret_cast(step))),
    (memref::ExtractStridedMetadata::NAME, |step| speculatable(extract_strided_metadata(step))),
    (memref::CollapseShape::NAME, |step| speculatable(collapse_shape(step))),
    (memref::ExpandShape::NAME, |step| speculatable(expand_shape(step))),
    (memref::Reshape::NAME, |step| speculatable(reshape(step))),
];

/// A type's strides and offset, where it fixes them.
type Layout<'a> = (&'a [Option<i64>], Option<i64>);

/// `None` is the default layout.
pub fn layout_of(shaped: &Shaped) -> Checked<Option<Layout<'_>>> {
    match shaped.parameters.first() {
        Some(Attribute::Strided { strides, offset }) => Ok(Some((strides, *offset))),
        Some(Attribute::AffineMap(map)) if is_rearrangement(map) => Ok(None),
        Some(Attribute::AffineMap(_)) => unsupported("affine layouts"),
        _ => Ok(None),
    }
}

/// Whether a layout only permutes and tiles the indices. It then has no strides, so no op can tell it from the default.
fn is_rearrangement(map: &AffineMap) -> bool {
    let has = |expression: AffineExpr| map.results.contains(&expression);
    let is_kept = |dim| {
        let part = |operator, tile: &AffineExpr| AffineExpr::Dim(dim).apply(operator, tile.clone());
        let is_tiled = |result: &AffineExpr| {
            matches!(result, AffineExpr::Binary(_, sides)
                if has(part(AffineOperator::FloorDiv, &sides[1])) && has(part(AffineOperator::Mod, &sides[1])))
        };
        has(AffineExpr::Dim(dim)) || map.results.iter().any(is_tiled)
    };
    map.results.len() > 1 && map.symbols == 0 && (0..map.dims).all(is_kept)
}

/// Whether a type has the default layout for these sizes, or spells that out.
pub fn is_row_major(shaped: &Shaped, sizes: &[i64]) -> Checked<bool> {
    Ok(layout_of(shaped)?.is_none_or(|(strides, offset)| {
        offset == Some(0) && strides.iter().copied().eq(row_major_strides(sizes).into_iter().map(Some))
    }))
}

/// Whether a view in the default layout has the strides and the offset that a type states.
pub fn fits_layout(view: &MemRef, ty: &Type) -> Checked<bool> {
    let Some((strides, offset)) = layout_of(ty.shaped().or_unsupported()?)? else { return Ok(true) };
    let mut pairs = strides.iter().zip(&view.strides).chain([(&offset, &view.offset)]);
    Ok(pairs.all(|(stated, &actual)| stated.is_none_or(|stated| stated == actual)))
}

/// Makes `view` the op's result. Compiled code trusts the result's type, so the two must agree.
fn typed<'m>(step: &Step<'_, 'm>, mut view: MemRef) -> Next<'m> {
    let shaped = step.result_type()?.shaped().or_unsupported()?;
    if let Some(dims) = &shaped.dims {
        let size_agrees = |(dim, &size): (&Dim, &i64)| {
            size >= 0 && (*dim == Dim::Dynamic || *dim == Dim::Fixed(size as u64))
        };
        if dims.len() != view.sizes.len() || !dims.iter().zip(&view.sizes).all(size_agrees) {
            return undefined("a memref does not have the sizes that its type states");
        }
        let default: Vec<_> = row_major_strides(&view.sizes).into_iter().map(Some).collect();
        let (strides, offset) = layout_of(shaped)?.unwrap_or((&default, Some(0)));
        let is_empty = view.element_count() == 0;
        let has_other_offset = offset.is_some_and(|offset| offset != view.offset);
        let mut agrees = is_empty || !has_other_offset;
        view.has_open_stride |= is_empty && has_other_offset;
        for (actual, &size, stated) in izip!(&mut view.strides, &view.sizes, strides) {
            // A stride that is never multiplied by more than zero is whatever the type says.
            if is_empty || size == 1 {
                view.has_open_stride |= stated.is_some_and(|stated| stated != *actual);
                *actual = stated.unwrap_or(*actual);
            }
            agrees &= stated.is_none_or(|stated| stated == *actual);
        }
        if !agrees {
            return undefined("a memref does not have the layout that its type states");
        } else if !is_empty && !has_plain_layout(&view) {
            return unspecified("a memref has a negative offset or stride, or strides that may overlap");
        }
    }
    Ok(Flow::Result(Datum::MemRef(Rc::new(view))))
}

/// Whether each stride is larger than all that the smaller ones span, so that no two indices name one element.
fn has_plain_layout(view: &MemRef) -> bool {
    let mut wide_dims = izip!(&view.strides, &view.sizes).filter(|(_, size)| **size > 1).sorted();
    let span = wide_dims.try_fold(0, |span: i64, (&stride, &size)| {
        (stride > span).then(|| span.saturating_add(stride.saturating_mul(size - 1)))
    });
    view.offset >= 0 && span.is_some()
}

fn cast<'m>(step: &Step<'_, 'm>, source: Value) -> Next<'m> {
    speculatable(step.memref(source).and_then(|view| {
        let result = typed(step, MemRef::clone(&view))?;
        // A cast asserts its layout, even where no access depends on that.
        if view.has_open_stride || fits_layout(&view, step.result_type()?)? {
            Ok(result)
        } else {
            unspecified("a cast states a stride or an offset that differs, though nothing depends on it")
        }
    }))
}

fn rank<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let view = step.memref(step.view::<memref::Rank>()?.memref())?;
    Ok(Flow::Result(Datum::index(view.sizes.len() as i64)))
}

fn dim<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::Dim = step.view()?;
    match step.memref(op.source())?.sizes.get(step.get(op.index())?.observed()? as usize) {
        Some(&size) => Ok(Flow::Result(Datum::index(size))),
        None => undefined(format!("`{}` names a dimension that the memref does not have", op.name)),
    }
}

fn offsets_sizes_strides(step: &Step, op: memref::Strided) -> Checked<[Vec<i64>; 3]> {
    Ok([
        step.mixed_indices(op.static_offsets(), op.offsets())?,
        step.mixed_indices(op.static_sizes(), op.sizes())?,
        step.mixed_indices(op.static_strides(), op.strides())?,
    ])
}

fn subview<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::Strided = step.view()?;
    let source = step.memref(op.source())?;
    let [offsets, sizes, strides] = offsets_sizes_strides(step, op)?;
    let fixed_sizes = op.static_sizes().or_unsupported()?;
    let mut result_dims = step.result_type()?.shaped().or_unsupported()?.dims.iter().flatten().peekable();
    let mut view = MemRef { sizes: Vec::new(), strides: Vec::new(), is_derived: true, ..*source };
    for (offset, size, stride, &fixed, &outer_size, &outer_stride) in
        izip!(offsets, sizes, strides, fixed_sizes, &source.sizes, &source.strides)
    {
        let last = offset.saturating_add(size.saturating_sub(1).saturating_mul(stride));
        let is_inside = if size == 0 {
            (0..=outer_size).contains(&offset)
        } else {
            [offset, last].iter().all(|end| (0..outer_size).contains(end))
        };
        if !is_inside {
            return undefined("a subview lies outside its source");
        }
        view.offset = view.offset.wrapping_add(offset.wrapping_mul(outer_stride));
        // A dimension that the result type lacks is a dropped one of size 1.
        if result_dims
            .next_if_eq(&&if fixed == DYNAMIC { Dim::Dynamic } else { Dim::Fixed(fixed as u64) })
            .is_some()
        {
            view.sizes.push(size);
            view.strides.push(stride.wrapping_mul(outer_stride));
        }
    }
    view.has_open_stride |= view.sizes.len() < source.sizes.len() && view.sizes.contains(&1);
    typed(step, view)
}

fn reinterpret_cast<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::Strided = step.view()?;
    let [offsets, sizes, strides] = offsets_sizes_strides(step, op)?;
    let allocation = placed(step, op.source())?.allocation;
    typed(step, MemRef::new(allocation, *offsets.first().or_unsupported()?, sizes, strides))
}

/// A view whose place in its allocation is to be relied on.
fn placed(step: &Step, value: Value) -> Checked<Rc<MemRef>> {
    let view = step.memref(value)?;
    if view.has_open_offset {
        unspecified("the layout of a tensor's buffer or of a clone is relied on")
    } else {
        Ok(view)
    }
}

fn extract_strided_metadata<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let view = placed(step, step.view::<memref::ExtractStridedMetadata>()?.source())?;
    // Deallocation frees the base.
    let base = MemRef { is_derived: false, ..MemRef::new(view.allocation, 0, Vec::new(), Vec::new()) };
    let base = Datum::MemRef(Rc::new(base));
    let stride = |&stride| {
        if view.has_open_stride { Datum::Scalar(Err(Taint::UNSPECIFIED)) } else { Datum::index(stride) }
    };
    let offset = if view.element_count() == 0 { stride(&view.offset) } else { Datum::index(view.offset) };
    let numbers = [offset].into_iter().chain(view.sizes.iter().copied().map(Datum::index));
    Ok(Flow::Results([base].into_iter().chain(numbers).chain(view.strides.iter().map(stride)).collect()))
}

/// Splits a list with an entry for each expanded dimension into the groups of a reassociation.
pub fn groups<'a>(reassociation: Option<&[Attribute]>, mut entries: &'a [i64]) -> Checked<Vec<&'a [i64]>> {
    let take = |group: &Attribute| entries.split_off(..group.as_array()?.len());
    reassociation.or_unsupported()?.iter().map(take).collect::<Option<_>>().or_unsupported()
}

fn collapse_shape<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::CollapseShape = step.view()?;
    let source = step.memref(op.src())?;
    let mut view = MemRef { sizes: Vec::new(), strides: Vec::new(), is_derived: true, ..*source };
    for (sizes, strides) in groups(op.reassociation(), &source.sizes)?
        .into_iter()
        .zip(groups(op.reassociation(), &source.strides)?)
    {
        let wide_dims = || izip!(sizes, strides, row_major_strides(sizes)).filter(|(size, ..)| **size != 1);
        let stride = wide_dims().next_back().map_or(1, |(_, &stride, _)| stride);
        if source.element_count() > 0
            && wide_dims().any(|(_, &actual, packed)| actual != packed.wrapping_mul(stride))
        {
            return undefined("dimensions that are not contiguous are collapsed");
        }
        view.sizes.push(sizes.iter().copied().fold(1, i64::wrapping_mul));
        view.strides.push(stride);
        view.has_open_stride |= wide_dims().next().is_none() || source.element_count() == 0;
    }
    typed(step, view)
}

fn expand_shape<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::ExpandShape = step.view()?;
    let source = step.memref(op.src())?;
    let sizes = step.mixed_indices(op.static_output_shape(), op.output_shape())?;
    let mut strides = Vec::new();
    for (group, &size, &stride) in izip!(groups(op.reassociation(), &sizes)?, &source.sizes, &source.strides)
    {
        if group.iter().copied().try_fold(1, i64::checked_mul) != Some(size) {
            return undefined("the expanded sizes do not multiply to the source's");
        }
        strides.extend(row_major_strides(group).into_iter().map(|packed| packed.wrapping_mul(stride)));
    }
    strides.resize(sizes.len(), 1);
    typed(step, MemRef { sizes, strides, is_derived: true, ..*source })
}

fn reshape<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: memref::Reshape = step.view()?;
    let (source, shape) = (step.memref(op.source())?, step.memref(op.shape())?);
    let width = width_of(step.type_of(op.shape()))?;
    let sizes = shape.addresses().map(|address| Ok(sign_extend(step.load(address)?.observed()?, width)));
    let sizes: Vec<i64> = sizes.collect::<Checked<_>>()?;
    let view = MemRef::new(source.allocation, source.offset, sizes.clone(), row_major_strides(&sizes));
    if sizes.iter().any(|&size| size < 0) || view.element_count() != source.element_count() {
        return undefined("a memref is reshaped to another number of elements");
    } else if source.offset != 0 || source.strides != row_major_strides(&source.sizes) {
        return unspecified("a memref is reshaped that does not have the default layout");
    }
    typed(step, view)
}
