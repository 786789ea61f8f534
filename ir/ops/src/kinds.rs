//! What the operands and attributes of a declaration are read as, and written from.

use std::marker::PhantomData;
use std::sync::Arc;

use mlir_hunt_ir::{AffineMap, Attribute, FunctionType, IntegerSet, Type, Value};

use crate::Keyword;

pub trait Operands {
    type Values<'a>;

    /// There are as many as the arity allows.
    fn read(values: &[Value]) -> Self::Values<'_>;
    fn write<'a>(values: &'a Self::Values<'_>) -> &'a [Value];
}

pub struct One;
pub struct Optional;
pub struct Variadic;

impl Operands for One {
    type Values<'a> = Value;

    fn read(values: &[Value]) -> Value {
        values[0]
    }

    fn write<'a>(value: &'a Self::Values<'_>) -> &'a [Value] {
        std::slice::from_ref(value)
    }
}

impl Operands for Optional {
    type Values<'a> = Option<Value>;

    fn read(values: &[Value]) -> Option<Value> {
        values.first().copied()
    }

    fn write<'a>(value: &'a Self::Values<'_>) -> &'a [Value] {
        value.as_slice()
    }
}

impl Operands for Variadic {
    type Values<'a> = &'a [Value];

    fn read(values: &[Value]) -> &[Value] {
        values
    }

    fn write<'a>(values: &'a Self::Values<'_>) -> &'a [Value] {
        values
    }
}

/// A kind of attribute. Most read as `None` if the op lacks the attribute, or has one of another kind.
pub trait Kind {
    type Read<'a>;
    type Write<'a>;

    fn read(attribute: Option<&Attribute>) -> Self::Read<'_>;
    /// `None` for a value that is shown by having no attribute.
    fn write(value: Self::Write<'_>) -> Option<Attribute>;

    /// Of an enum.
    fn cases() -> Vec<Attribute> {
        Vec::new()
    }
}

/// Present or not.
pub struct Unit;

impl Kind for Unit {
    type Read<'a> = bool;
    type Write<'a> = bool;

    fn read(attribute: Option<&Attribute>) -> bool {
        attribute.is_some()
    }

    fn write(is_present: bool) -> Option<Attribute> {
        is_present.then_some(Attribute::Unit)
    }
}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident: $read_as:ty = $read:expr, $written_from:ty = $write:expr;)*) => {$(
        $(#[$doc])*
        pub struct $kind;

        impl Kind for $kind {
            type Read<'a> = Option<$read_as>;
            type Write<'a> = $written_from;

            #[inline]
            fn read<'a>(attribute: Option<&'a Attribute>) -> Self::Read<'a> {
                attribute.and_then($read)
            }

            fn write(value: Self::Write<'_>) -> Option<Attribute> {
                Some(value).map($write)
            }
        }
    )*};
}

kinds! {
    Any: &'a Attribute = Some, Attribute = std::convert::identity;
    Array: &'a [Attribute] = Attribute::as_array, Vec<Attribute> = Attribute::Array;
    Bool: bool = |it| Some(it.as_integer()? != 0), bool = |it| Attribute::Integer(it.into(), Type::I1);
    I32: i64 = Attribute::as_integer, i64 = |it| Attribute::Integer(it.into(), Type::I32);
    I64: i64 = Attribute::as_integer, i64 = |it| Attribute::Integer(it.into(), Type::I64);
    Index: i64 = Attribute::as_integer, i64 = |it| Attribute::Integer(it.into(), Type::Index);
    /// With 0 and 1.
    BoolArray: &'a [i64] = Attribute::as_integers, Vec<i64> = |it| Attribute::IntegerArray(it, 1);
    I32Array: &'a [i64] = Attribute::as_integers, Vec<i64> = |it| Attribute::IntegerArray(it, 32);
    I64Array: &'a [i64] = Attribute::as_integers, Vec<i64> = |it| Attribute::IntegerArray(it, 64);
    Map: &'a AffineMap = Attribute::as_affine_map, AffineMap = |it| Attribute::AffineMap(it.into());
    Set: &'a IntegerSet = |it| if let Attribute::IntegerSet(set) = it { Some(&**set) } else { None },
        IntegerSet = |it| Attribute::IntegerSet(it.into());
    Text: &'a str = Attribute::as_str, &'a str = Attribute::string;
    /// A reference to a symbol of the nearest table.
    FlatSymbol: &'a str = Attribute::as_str, &'a str = Attribute::symbol;
    /// A reference to a symbol, from the outermost table in.
    SymbolPath: &'a [Arc<str>] = |it| if let Attribute::Symbol(path) = it { Some(&path[..]) } else { None },
        Vec<Arc<str>> = Attribute::Symbol;
    AnyType: &'a Type = Attribute::as_type, Type = Attribute::Type;
    Signature: &'a FunctionType = |it| if let Type::Function(it) = it.as_type()? { Some(&**it) } else { None },
        FunctionType = |it| Attribute::Type(Type::Function(it.into()));
}

/// An array of the cases of an enum.
pub struct Each<K>(PhantomData<K>);

impl<K: Keyword> Kind for Each<K> {
    type Read<'a> = Option<Vec<K>>;
    type Write<'a> = &'a [K];

    fn read(attribute: Option<&Attribute>) -> Option<Vec<K>> {
        attribute?.as_array()?.iter().map(K::decode).collect()
    }

    fn write(cases: &[K]) -> Option<Attribute> {
        Some(Attribute::Array(cases.iter().map(|case| case.encode()).collect()))
    }
}

/// An array of `i64` attributes, which is older than [`I64Array`].
pub struct Integers;

impl Kind for Integers {
    type Read<'a> = Option<Vec<i64>>;
    type Write<'a> = &'a [i64];

    fn read(attribute: Option<&Attribute>) -> Option<Vec<i64>> {
        attribute?.as_array()?.iter().map(Attribute::as_integer).collect()
    }

    fn write(numbers: &[i64]) -> Option<Attribute> {
        numbers.iter().copied().map(I64::write).collect::<Option<_>>().map(Attribute::Array)
    }
}

/// An array of `true` and `false`.
pub struct Bools;

impl Kind for Bools {
    type Read<'a> = Option<Vec<bool>>;
    type Write<'a> = &'a [bool];

    fn read(attribute: Option<&Attribute>) -> Option<Vec<bool>> {
        attribute?.as_array()?.iter().map(|flag| Bool::read(Some(flag))).collect()
    }

    fn write(flags: &[bool]) -> Option<Attribute> {
        flags.iter().copied().map(Bool::write).collect::<Option<_>>().map(Attribute::Array)
    }
}
