//! Attributes.

use std::fmt::{self, Write};
use std::sync::Arc;

use itertools::Itertools;

use crate::{AffineMap, FloatKind, IntegerSet, Signedness, Type};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Attribute {
    Unit,
    /// `true` and `false` are 1 and 0 of type `i1`.
    Integer(i128, Type),
    /// A bit pattern.
    Float(u64, FloatKind),
    String(Arc<str>),
    /// The root symbol, then the nested ones.
    Symbol(Vec<Arc<str>>),
    Type(Type),
    Array(Vec<Attribute>),
    Dictionary(Dictionary),
    /// `array<iN: …>`, with N.
    IntegerArray(Vec<i64>, u32),
    /// `dense<…>` of scalars up to 64 bits: their bit patterns in row-major order, or just one for a splat.
    Dense(Arc<[u64]>, Type),
    AffineMap(Arc<AffineMap>),
    IntegerSet(Arc<IntegerSet>),
    /// A memref layout. `None` is `?`.
    Strided {
        strides: Vec<Option<i64>>,
        offset: Option<i64>,
    },
    /// Any other attribute, as it is written.
    Opaque(Arc<str>),
}

/// Named attributes, in the order of insertion.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dictionary(pub(crate) Vec<(Arc<str>, Attribute)>);

impl Attribute {
    pub fn string(text: &str) -> Self {
        Self::String(text.into())
    }

    pub fn symbol(name: &str) -> Self {
        Self::Symbol(vec![name.into()])
    }

    pub fn opaque(text: &str) -> Self {
        Self::Opaque(text.into())
    }

    /// The scalar, or the splat, of type `ty` with these low bits. `None` if the type has no such constants.
    pub fn from_bits(bits: u64, ty: &Type) -> Option<Self> {
        let unused = 64u32.checked_sub(ty.element().bit_width()?).filter(|&unused| unused < 64)?;
        let low_bits = bits << unused >> unused;
        Some(match ty {
            Type::Float(kind) => Self::Float(low_bits, *kind),
            Type::Integer(1, Signedness::Signless) | Type::Integer(_, Signedness::Unsigned) => {
                Self::Integer(low_bits.into(), ty.clone())
            }
            Type::Integer(..) | Type::Index => {
                Self::Integer(((bits << unused) as i64 >> unused).into(), ty.clone())
            }
            Type::Vector(_) => Self::Dense([low_bits].into(), ty.clone()),
            Type::Tensor(shaped) if shaped.element_count().is_some() => {
                Self::Dense([low_bits].into(), ty.clone())
            }
            _ => return None,
        })
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(value, _) = self { Some(*value as i64) } else { None }
    }

    pub fn as_integers(&self) -> Option<&[i64]> {
        if let Self::IntegerArray(values, _) = self { Some(values) } else { None }
    }

    /// The text of a string, or the name in a flat symbol reference.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            Self::Symbol(path) if path.len() == 1 => Some(&path[0]),
            _ => None,
        }
    }

    pub fn as_type(&self) -> Option<&Type> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Self]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_affine_map(&self) -> Option<&AffineMap> {
        if let Self::AffineMap(map) = self { Some(map) } else { None }
    }

    /// A printer may leave out an attribute that has its default, and a parser may fill one in.
    pub fn may_be_a_default(&self) -> bool {
        match self {
            Self::Integer(value, _) => *value == 0,
            Self::String(text) => text.is_empty() || &**text == "public",
            Self::Array(items) => items.iter().all(Self::may_be_a_default),
            Self::Dictionary(entries) => entries.is_empty(),
            Self::IntegerArray(items, _) => items.iter().all(|&item| item == 0),
            _ => self.keywords().last() == Some("none"),
        }
    }

    /// The words between the angle brackets of a dialect's attribute: `nsw` and `nuw` in `#arith.overflow<nsw, nuw>`.
    pub fn keywords(&self) -> impl Iterator<Item = &str> {
        let body = if let Self::Opaque(text) = self { text.split_once('<') } else { None };
        body.unwrap_or_default().1.split([',', ' ', '>']).filter(|word| !word.is_empty())
    }
}

impl Dictionary {
    pub fn get(&self, name: &str) -> Option<&Attribute> {
        self.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Attribute> {
        self.0.iter_mut().find(|(key, _)| **key == *name).map(|(_, value)| value)
    }

    pub fn set(&mut self, name: &str, value: Attribute) {
        match self.get_mut(name) {
            Some(slot) => *slot = value,
            None => self.0.push((name.into(), value)),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<Attribute> {
        let position = self.0.iter().position(|(key, _)| **key == *name)?;
        Some(self.0.remove(position).1)
    }

    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Attribute> {
        self.0.iter_mut().map(|(_, value)| value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Attribute)> {
        self.0.iter().map(|(key, value)| (&**key, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// The names must be new.
impl Extend<(Arc<str>, Attribute)> for Dictionary {
    fn extend<I: IntoIterator<Item = (Arc<str>, Attribute)>>(&mut self, entries: I) {
        self.0.extend(entries);
    }
}

/// A string literal.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        let is_escaped = |byte| matches!(byte, b'"' | b'\\' | ..b' ' | 0x7f..);
        let (plain, rest) = self.0.split_at(self.0.bytes().position(is_escaped).unwrap_or(self.0.len()));
        f.write_str(plain)?;
        for byte in rest.bytes() {
            if is_escaped(byte) { write!(f, "\\{byte:02X}")? } else { f.write_char(byte.into())? }
        }
        f.write_char('"')
    }
}

/// An attribute's or a symbol's name, in quotes only where it must be.
struct Name<'a>(&'a str);

impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = self.0.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
            && self.0.bytes().all(crate::parse::is_identifier_byte);
        if is_bare { f.write_str(self.0) } else { Quoted(self.0).fmt(f) }
    }
}

impl fmt::Display for Dictionary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.iter().format_with(", ", |(key, value), f| match value {
            Attribute::Unit => f(&Name(key)),
            _ => f(&format_args!("{} = {value}", Name(key))),
        });
        write!(f, "{{{entries}}}")
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let extent = |extent: &Option<i64>| extent.map_or("?".to_owned(), |known| known.to_string());
        match self {
            Self::Unit => f.write_str("unit"),
            Self::Integer(value, ty) if *ty == Type::I1 => write!(f, "{}", *value != 0),
            Self::Integer(value, ty) => write!(f, "{value} : {ty}"),
            Self::Float(bits, kind) => write!(f, "0x{bits:X} : {}", kind.name()),
            Self::String(text) => Quoted(text).fmt(f),
            Self::Symbol(path) => write!(f, "@{}", path.iter().map(|name| Name(name)).format("::@")),
            Self::Type(ty) => ty.fmt(f),
            Self::Array(items) => write!(f, "[{}]", items.iter().format(", ")),
            Self::Dictionary(entries) => entries.fmt(f),
            Self::IntegerArray(values, width) if values.is_empty() => write!(f, "array<i{width}>"),
            Self::IntegerArray(values, 1) => {
                write!(f, "array<i1: {}>", values.iter().map(|&bit| bit != 0).format(", "))
            }
            Self::IntegerArray(values, width) => write!(f, "array<i{width}: {}>", values.iter().format(", ")),
            Self::Dense(elements, ty) => {
                let sizes =
                    ty.shaped().filter(|_| elements.len() > 1).and_then(|shaped| shaped.fixed_sizes());
                f.write_str("dense<")?;
                write_elements(f, elements, &sizes.unwrap_or_default(), ty.element())?;
                write!(f, "> : {ty}")
            }
            Self::AffineMap(map) => map.fmt(f),
            Self::IntegerSet(set) => set.fmt(f),
            Self::Strided { strides, offset } => {
                write!(
                    f,
                    "strided<[{}], offset: {}>",
                    strides.iter().map(extent).format(", "),
                    extent(offset)
                )
            }
            Self::Opaque(text) => f.write_str(text),
        }
    }
}

fn write_elements(f: &mut fmt::Formatter<'_>, elements: &[u64], sizes: &[u64], ty: &Type) -> fmt::Result {
    let Some((&rows, inner)) = sizes.split_first() else {
        return match elements.first().and_then(|&bits| Attribute::from_bits(bits, ty)) {
            Some(Attribute::Integer(value, _)) if *ty == Type::I1 => write!(f, "{}", value != 0),
            Some(Attribute::Integer(value, _)) => write!(f, "{value}"),
            Some(Attribute::Float(bits, _)) => write!(f, "0x{bits:X}"),
            _ => Ok(()),
        };
    };
    f.write_char('[')?;
    for (position, row) in elements.chunks(elements.len().div_ceil(rows.max(1) as usize)).enumerate() {
        f.write_str(if position > 0 { ", " } else { "" })?;
        write_elements(f, row, inner, ty)?;
    }
    f.write_char(']')
}
