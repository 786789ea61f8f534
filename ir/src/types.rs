//! Types.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use crate::{Attribute, FloatKind};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Integer(u32, Signedness),
    Index,
    Float(FloatKind),
    Vector(Arc<Shaped>),
    Tensor(Arc<Shaped>),
    MemRef(Arc<Shaped>),
    Function(Arc<FunctionType>),
    /// Any other type, as it is written.
    Opaque(Arc<str>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Shaped {
    /// `None` when unranked.
    pub dims: Option<Vec<Dim>>,
    pub element: Type,
    /// A memref's layout and memory space, or a tensor's encoding.
    pub parameters: Vec<Attribute>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dim {
    Fixed(u64),
    Dynamic,
    Scalable(u64),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub inputs: Vec<Type>,
    pub results: Vec<Type>,
}

impl Type {
    pub const I1: Self = Self::int(1);
    pub const I32: Self = Self::int(32);
    pub const I64: Self = Self::int(64);

    pub const fn int(width: u32) -> Self {
        Self::Integer(width, Signedness::Signless)
    }

    pub fn vector(lanes: u64, element: Self) -> Self {
        Self::Vector(Shaped::new([Dim::Fixed(lanes)], element).into())
    }

    pub fn function(inputs: Vec<Self>, results: Vec<Self>) -> Self {
        Self::Function(FunctionType { inputs, results }.into())
    }

    pub fn opaque(text: &str) -> Self {
        Self::Opaque(text.into())
    }

    pub fn shaped(&self) -> Option<&Shaped> {
        match self {
            Self::Vector(shaped) | Self::Tensor(shaped) | Self::MemRef(shaped) => Some(shaped),
            _ => None,
        }
    }

    /// The element type of a shaped type, or else the type itself.
    pub fn element(&self) -> &Self {
        self.shaped().map_or(self, |shaped| &shaped.element)
    }

    /// The width of a scalar, with `index` as on a 64-bit target.
    pub fn bit_width(&self) -> Option<u32> {
        match self {
            Self::Integer(width, _) => Some(*width),
            Self::Index => Some(64),
            Self::Float(kind) => Some(kind.width()),
            _ => None,
        }
    }

    /// Whether this is one of the named dialect's own types.
    pub fn is_of_dialect(&self, dialect: &str) -> bool {
        matches!(self, Self::Opaque(text) if text.strip_prefix('!').and_then(|text| text.split(['.', '<']).next()) == Some(dialect))
    }

    /// Whether it is a memref that states its strides or has a map.
    pub fn has_layout(&self) -> bool {
        let is_layout =
            |parameter| matches!(parameter, &Attribute::Strided { .. } | &Attribute::AffineMap(_));
        self.shaped().is_some_and(|shaped| shaped.parameters.iter().any(is_layout))
    }
}

impl Shaped {
    pub fn new(dims: impl IntoIterator<Item = Dim>, element: Type) -> Self {
        Self { dims: Some(dims.into_iter().collect()), element, parameters: Vec::new() }
    }

    /// The sizes, if all are fixed.
    pub fn fixed_sizes(&self) -> Option<Vec<u64>> {
        let fixed = |dim: &Dim| if let Dim::Fixed(size) = dim { Some(*size) } else { None };
        self.dims.as_ref()?.iter().map(fixed).collect()
    }

    /// The number of elements, if it is fixed and fits.
    pub fn element_count(&self) -> Option<u64> {
        self.fixed_sizes()?.into_iter().try_fold(1, u64::checked_mul)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(width, Signedness::Signless) => write!(f, "i{width}"),
            Self::Integer(width, Signedness::Signed) => write!(f, "si{width}"),
            Self::Integer(width, Signedness::Unsigned) => write!(f, "ui{width}"),
            Self::Index => f.write_str("index"),
            Self::Float(kind) => f.write_str(kind.name()),
            Self::Vector(shaped) => write!(f, "vector<{shaped}>"),
            Self::Tensor(shaped) => write!(f, "tensor<{shaped}>"),
            Self::MemRef(shaped) => write!(f, "memref<{shaped}>"),
            Self::Function(function) => {
                write!(
                    f,
                    "({}) -> ({})",
                    function.inputs.iter().format(", "),
                    function.results.iter().format(", ")
                )
            }
            Self::Opaque(text) => f.write_str(text),
        }
    }
}

impl fmt::Display for Shaped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.dims.is_none() {
            f.write_str("*x")?;
        }
        for dim in self.dims.iter().flatten() {
            match dim {
                Dim::Fixed(size) => write!(f, "{size}x")?,
                Dim::Dynamic => f.write_str("?x")?,
                Dim::Scalable(size) => write!(f, "[{size}]x")?,
            }
        }
        self.element.fmt(f)?;
        self.parameters.iter().try_for_each(|parameter| write!(f, ", {parameter}"))
    }
}
