//! Constants. A file that is wholly in a dialect with constants of its own stays so, or it could no longer be translated.

use mlir_hunt_ir::{Attribute, Op, Type};

use crate::dialect::Dialect;

pub const VALUE: &str = "value";

/// Only those that edits make count, since only those can come back.
pub fn is_constant(op: &Op) -> bool {
    op.operands.is_empty() && Dialect::of(op).constants.contains(&&*op.name)
}

pub fn value(constant: &Op) -> Option<&Attribute> {
    constant.attribute(VALUE)
}

pub fn has_constants(ty: &Type) -> bool {
    Attribute::from_bits(0, ty).is_some() || maker_of_zero(ty).is_some()
}

/// To stand among the ops of `dialect`, and still without its result.
pub fn constant(dialect: &Dialect, value: Attribute) -> Op {
    dialect.own_or_fallback(|it| it.constant)(value)
}

/// Of a dialect's own type, and still without its result.
pub fn zero(ty: &Type) -> Option<Op> {
    maker_of_zero(ty).map(|make| make())
}

fn maker_of_zero(ty: &Type) -> Option<fn() -> Op> {
    Dialect::first(|dialect| dialect.zero.filter(|_| ty.is_of_dialect(dialect.namespace)))
}

/// Whether it is a scalar or a vector.
pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Integer(..) | Type::Index | Type::Float(_) | Type::Vector(_))
}

/// The type of an attribute that holds many elements, such as a model's weights.
pub fn type_of_data(attribute: &Attribute) -> Option<Type> {
    const FEW: usize = 16;
    match attribute {
        Attribute::Dense(elements, ty) if elements.len() > FEW => Some(ty.clone()),
        Attribute::Opaque(text) if ["dense<", "dense_resource<"].iter().any(|it| text.starts_with(it)) => {
            text.rsplit_once("> : ")?.1.parse::<Attribute>().ok()?.as_type().cloned()
        }
        _ => None,
    }
}

/// In place of such data. Ones, unlike zeros, let little be folded away.
pub fn splat_of_ones(data: &Attribute) -> Option<Attribute> {
    let ty = type_of_data(data)?;
    Attribute::from_bits(if let Type::Float(kind) = ty.element() { kind.encode(1.0) } else { 1 }, &ty)
}
