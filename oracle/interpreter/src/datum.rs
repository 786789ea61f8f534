//! Run-time values.

use std::rc::Rc;

use mlir_hunt_ir::{Attribute, Type};

use crate::descriptor::MemRef;
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, unsupported};
use crate::tensor::Tensor;

/// The most lanes in a vector.
const MAX_LANES: u64 = 1 << 16;

/// The bits of an integer, zero-extended, or of a float; or why there are none.
pub type Scalar = Result<u64, Taint>;

/// A tainted scalar may be computed with, stored and passed on. Only observing it is a fault: this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Taint(pub &'static (FaultKind, &'static str));

impl Taint {
    pub const POISON: Self = Self(&(FaultKind::Undefined, "a poison value is observed"));
    pub const UNINITIALISED: Self =
        Self(&(FaultKind::Undefined, "a value read from uninitialised memory is observed"));
    /// Some value, but the documentation does not say which.
    pub const UNSPECIFIED: Self =
        Self(&(FaultKind::Unspecified, "a value that the documentation leaves open is observed"));
}

#[derive(Clone, Debug)]
pub enum Datum {
    /// Also the poison of any type that is not a vector.
    Scalar(Scalar),
    /// In row-major order.
    Vector(Rc<[Scalar]>),
    MemRef(Rc<MemRef>),
    Tensor(Rc<Tensor>),
    /// The fields of a value of a dialect's own type, such as a pair.
    Aggregate(Rc<[Scalar]>),
    /// A position in a table that a dialect keeps. The value's type says which.
    Handle(usize),
}

/// The bits of a scalar on which something depends.
pub fn observed(scalar: Scalar) -> Checked<u64> {
    scalar.or_else(|Taint(&(kind, message))| fault(kind, message))
}

pub fn sign_extend(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

pub fn truncate(value: i128, width: u32) -> u64 {
    value as u64 & u64::MAX >> (64 - width)
}

/// The width of a scalar type, or of the elements of a shaped one.
pub fn width_of(ty: &Type) -> Checked<u32> {
    match ty.element().bit_width() {
        Some(width @ 1..=64) => Ok(width),
        _ => unsupported(format_args!("the type {ty}")),
    }
}

/// The sizes of a vector type. A scalar has none.
pub fn shape_of(ty: &Type) -> Checked<Vec<usize>> {
    let Some(shaped) = ty.shaped() else { return Ok(Vec::new()) };
    match shaped.element_count().zip(shaped.fixed_sizes()) {
        Some((1..=MAX_LANES, sizes)) => Ok(sizes.into_iter().map(|size| size as usize).collect()),
        _ => unsupported(format_args!("the type {ty}")),
    }
}

impl Datum {
    pub fn bits(bits: u64) -> Self {
        Self::Scalar(Ok(bits))
    }

    pub fn index(value: i64) -> Self {
        Self::bits(value as u64)
    }

    /// A scalar or a vector, as `ty` says, with the given lanes.
    pub fn from_lanes(ty: &Type, mut lane: impl FnMut(usize) -> Checked<Scalar>) -> Checked<Self> {
        Ok(match ty {
            Type::Vector(_) => {
                Self::Vector((0..shape_of(ty)?.iter().product()).map(lane).collect::<Checked<_>>()?)
            }
            _ => Self::Scalar(lane(0)?),
        })
    }

    pub fn tainted(ty: &Type, taint: Taint) -> Checked<Self> {
        Self::from_lanes(ty, |_| Ok(Err(taint)))
    }

    pub fn constant(attribute: &Attribute, ty: &Type) -> Checked<Self> {
        let width = width_of(ty)?;
        match attribute {
            Attribute::Integer(value, _) => Ok(Self::bits(truncate(*value, width))),
            Attribute::Float(bits, _) => Ok(Self::bits(*bits)),
            Attribute::Dense(elements, _) => Self::from_lanes(ty, |lane| {
                elements.get(lane).or(elements.first()).map(|&bits| Ok(bits)).or_unsupported()
            }),
            _ => unsupported("this kind of constant"),
        }
    }

    /// A scalar counts as one lane.
    pub fn lanes(&self) -> Checked<&[Scalar]> {
        match self {
            Self::Scalar(scalar) => Ok(std::slice::from_ref(scalar)),
            Self::Vector(lanes) => Ok(lanes),
            _ => None.or_unsupported(),
        }
    }

    /// A scalar stands for every lane.
    pub fn lane(&self, lane: usize) -> Checked<Scalar> {
        if let Self::Scalar(scalar) = self {
            Ok(*scalar)
        } else {
            self.lanes()?.get(lane).copied().or_unsupported()
        }
    }

    /// Of an aggregate. One that is tainted as a whole is so in each field.
    pub fn field(&self, position: usize) -> Checked<Scalar> {
        match self {
            Self::Aggregate(fields) => fields.get(position).copied().or_unsupported(),
            &Self::Scalar(Err(taint)) => Ok(Err(taint)),
            _ => None.or_unsupported(),
        }
    }

    /// Whether two threads have the same. No two have the same tensor.
    pub fn is_same_as(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Scalar(a), Self::Scalar(b)) => a == b,
            (Self::Vector(a), Self::Vector(b)) | (Self::Aggregate(a), Self::Aggregate(b)) => {
                Rc::ptr_eq(a, b) || a == b
            }
            (Self::MemRef(a), Self::MemRef(b)) => a == b,
            (Self::Handle(a), Self::Handle(b)) => a == b,
            _ => false,
        }
    }

    pub fn observed(&self) -> Checked<u64> {
        observed(self.lane(0)?)
    }

    pub fn memref(&self) -> Checked<Rc<MemRef>> {
        if let Self::MemRef(view) = self {
            Ok(view.clone())
        } else {
            self.observed().and_then(|_| None.or_unsupported())
        }
    }

    pub fn handle(&self) -> Checked<usize> {
        if let Self::Handle(handle) = self {
            Ok(*handle)
        } else {
            self.observed().and_then(|_| None.or_unsupported())
        }
    }
}
