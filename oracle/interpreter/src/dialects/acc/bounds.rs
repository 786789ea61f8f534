//! Bounds, and the sections of variables that they name.

use std::ops::Range;
use std::rc::Rc;

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::acc::{self, Clauses, Group};

use crate::datum::{Datum, observed};
use crate::descriptor::MemRef;
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, undefined, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

/// The fields of a `!acc.data_bounds_ty`.
const LOWER: usize = 0;
const UPPER: usize = 1;
const EXTENT: usize = 2;
const STRIDE: usize = 3;
const IS_IN_BYTES: usize = 4;

pub const OPS: Table = &[
    (acc::DataBounds::NAME, bounds),
    (acc::GetLowerbound::NAME, |step| query(step, LOWER)),
    (acc::GetUpperbound::NAME, |step| query(step, UPPER)),
    (acc::GetExtent::NAME, |step| query(step, EXTENT)),
    (acc::GetStride::NAME, |step| query(step, STRIDE)),
];

#[derive(Clone)]
pub struct Section<'m> {
    pub variable: Rc<MemRef>,
    pub part: MemRef,
    pub element: &'m Type,
}

fn query<'m>(step: &Step<'_, 'm>, field: usize) -> Next<'m> {
    Ok(Flow::Result(Datum::Scalar(step.get(step.view::<acc::BoundsQuery>()?.bounds())?.field(field)?)))
}

fn bounds<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: acc::DataBounds = step.view()?;
    let given = |operand: Option<Value>| operand.map(|value| step.signed(value)).transpose();
    let (lower, upper, extent) =
        (given(op.lower_bound())?.unwrap_or(0), given(op.upper_bound())?, given(op.extent())?);
    let fields = [
        lower,
        upper.or(extent.map(|extent| lower.wrapping_add(extent).wrapping_sub(1))).or_unsupported()?,
        extent.or(upper.map(|upper| upper.wrapping_sub(lower).wrapping_add(1))).or_unsupported()?,
        given(op.stride())?.unwrap_or(1),
        (op.stride_in_bytes() == Some(true)).into(),
    ];
    Ok(Flow::Result(Datum::Aggregate(fields.map(|field| Ok(field as u64)).into())))
}

impl<'m> Section<'m> {
    pub fn whole(step: &Step<'_, 'm>, variable: Value) -> Checked<Self> {
        let (view, ty) = (step.get(variable)?.memref()?, step.type_of(variable));
        Ok(Self { part: (*view).clone(), variable: view, element: ty.element() })
    }

    /// What an entry op names.
    pub fn of(step: &Step<'_, 'm>, entry: &Op) -> Checked<Self> {
        Self::whole(step, entry.first(Group::Var).or_unsupported()?)?.within(step, entry.group(Group::Bounds))
    }

    /// The first bounds are the innermost dimension's. An upper bound counts before an extent.
    pub fn within(mut self, step: &Step, bounds: &[Value]) -> Checked<Self> {
        if bounds.is_empty() {
            return Ok(self);
        } else if bounds.len() != self.variable.sizes.len() {
            return unsupported("bounds for another rank than the variable's");
        }
        self.part = (*self.variable).clone();
        for (dimension, &bounds) in bounds.iter().rev().enumerate() {
            let number = |field| Ok::<_, Box<_>>(observed(step.get(bounds)?.field(field)?)? as i64);
            let (lower, upper, own) = (number(LOWER)?, number(UPPER)?, self.part.strides[dimension]);
            let unit = if number(IS_IN_BYTES)? == 1 { self.element.bit_width().unwrap_or(0) / 8 } else { 1 };
            if ![1, own].map(|stride| stride.wrapping_mul(unit.into())).contains(&number(STRIDE)?) {
                return unsupported("bounds with another stride than the variable's");
            } else if upper < lower {
                self.part.sizes[dimension] = 0;
            } else if lower < 0 || upper >= self.part.sizes[dimension] {
                return undefined("a section lies outside its variable");
            } else {
                self.part.offset = self.part.offset.wrapping_add(lower.wrapping_mul(own));
                self.part.sizes[dimension] = upper - lower + 1;
            }
        }
        Ok(self)
    }

    /// From its first cell to its last.
    pub fn cells(&self) -> Range<i64> {
        let MemRef { offset, sizes, strides, .. } = &self.part;
        if self.part.element_count() == 0 {
            return 0..0;
        }
        let spans =
            || sizes.iter().zip(strides).map(|(size, stride)| size.wrapping_sub(1).wrapping_mul(*stride));
        let first = spans().map(|span| span.min(0)).fold(*offset, i64::wrapping_add);
        let last = spans().map(|span| span.max(0)).fold(*offset, i64::wrapping_add);
        first..last.wrapping_add(1)
    }

    pub fn is_contiguous(&self) -> bool {
        self.cells().end.wrapping_sub(self.cells().start) as u64 == self.part.element_count()
    }
}
