//! Prints a value: a scalar or a vector as it is, and a tensor or a memref as its sizes and a digest of its elements.

use mlir_hunt_ir::{Dim, FloatKind, FunctionType, Shaped, Type, Value};
use mlir_hunt_ops::arith::CmpFPredicate;
use mlir_hunt_ops::vector::CombiningKind;
use mlir_hunt_ops::{arith, index, memref, tensor, vector};

use crate::arguments::is_number;
use crate::writer::Writer;

const F32: Type = Type::Float(FloatKind::F32);

pub fn is_observable(ty: &Type) -> bool {
    match ty {
        Type::MemRef(shaped) if matches!(shaped.element, Type::Vector(_)) => {
            shaped.dims.is_some() && is_observable(&shaped.element)
        }
        Type::MemRef(shaped) | Type::Tensor(shaped) => shaped.dims.is_some() && is_number(&shaped.element),
        Type::Vector(shaped) => shaped.element_count().is_some() && is_number(&shaped.element),
        _ => is_number(ty),
    }
}

/// Positions among the results of a call, which its arguments follow.
pub fn observable(FunctionType { inputs, results }: &FunctionType) -> Vec<usize> {
    let may_change =
        |&(position, ty): &(usize, &Type)| position < results.len() || matches!(ty, Type::MemRef(_));
    results
        .iter()
        .chain(inputs)
        .enumerate()
        .filter(may_change)
        .filter(|(_, ty)| is_observable(ty))
        .map(|it| it.0)
        .collect()
}

pub fn print(writer: &mut Writer, value: Value) {
    let ty = writer.type_of(value);
    let shown = match &ty {
        Type::MemRef(shaped) | Type::Tensor(shaped) => sizes_and_digest(writer, value, shaped),
        // Printing rounds a float.
        Type::Float(_) => {
            let number = widened(writer, value);
            vec![number, bits_of(writer, number)]
        }
        _ => vec![exact_form(writer, value)],
    };
    shown.into_iter().for_each(|it| writer.effect(vector::Print::build().source(Some(it))));
}

fn sizes_and_digest(writer: &mut Writer, value: Value, shaped: &Shaped) -> Vec<Value> {
    let is_tensor = matches!(writer.type_of(value), Type::Tensor(_));
    // A pass that changes a layout may change the sizes with it.
    let size = |(dim, stated): (usize, &Dim)| {
        if let Dim::Fixed(size) = stated {
            return writer.index(*size as i64);
        }
        let position = writer.index(dim as i64);
        writer.compute(
            if is_tensor { tensor::Dim::NAME } else { memref::Dim::NAME },
            &[value, position],
            &Type::Index,
        )
    };
    let mut shown = Vec::from_iter(shaped.dims.iter().flatten().enumerate().map(size));
    let one = writer.index(1);
    shown.push(writer.for_each(&shown, &[], one, &mut |writer, indices, total| {
        let name = if is_tensor { tensor::Extract::NAME } else { memref::Load::NAME };
        let element = writer.compute(name, &[&[value], indices].concat(), &shaped.element);
        let term = as_index(writer, element);
        writer.mix(total, 31, term)
    }));
    shown
}

fn with_element(ty: &Type, element: Type) -> Type {
    ty.shaped().map_or(element.clone(), |shaped| Type::Vector(Shaped { element, ..shaped.clone() }.into()))
}

fn widened(writer: &mut Writer, floats: Value) -> Value {
    let ty = writer.type_of(floats);
    if ty.element().bit_width() < Some(32) {
        writer.compute(arith::ExtF::NAME, &[floats], &with_element(&ty, F32))
    } else {
        floats
    }
}

/// All NaNs look alike.
fn bits_of(writer: &mut Writer, floats: Value) -> Value {
    let ty = writer.type_of(floats);
    let integers = with_element(&ty, Type::int(ty.element().bit_width().unwrap_or(64)));
    let test = arith::CmpF::build().predicate(CmpFPredicate::Uno).lhs(floats).rhs(floats);
    let (is_nan, canonical) =
        (writer.emit(test, &with_element(&ty, Type::I1)), writer.constant(u64::MAX, &integers));
    let bits = writer.compute(arith::Bitcast::NAME, &[floats], &integers);
    writer.compute(arith::Select::NAME, &[is_nan, canonical, bits], &integers)
}

/// Integers for an element or a vector. Both zeros look alike, because padding or splitting a sum may change its sign.
fn exact_form(writer: &mut Writer, value: Value) -> Value {
    if !matches!(writer.type_of(value).element(), Type::Float(_)) {
        return value;
    }
    let floats = widened(writer, value);
    let ty = writer.type_of(floats);
    let zero = writer.constant(0, &ty);
    let unsigned_zeros = writer.compute(arith::AddF::NAME, &[floats, zero], &ty);
    bits_of(writer, unsigned_zeros)
}

fn as_index(writer: &mut Writer, element: Value) -> Value {
    let mut integer = exact_form(writer, element);
    if let Type::Vector(shaped) = writer.type_of(integer) {
        let flat = Type::vector(shaped.element_count().unwrap_or(1), shaped.element.clone());
        let lanes = writer.compute(vector::ShapeCast::NAME, &[integer], &flat);
        integer =
            writer.emit(vector::Reduction::build().kind(CombiningKind::Add).vector(lanes), &shaped.element);
    }
    if writer.type_of(integer) == Type::Index {
        integer
    } else {
        writer.compute(index::CastU::NAME, &[integer], &Type::Index)
    }
}
