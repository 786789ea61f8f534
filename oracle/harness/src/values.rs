//! Writes the ops that make an [`Argument`].

use mlir_hunt_ir::{Attribute, Dim, FloatKind, Shaped, Type, Value};
use mlir_hunt_ops::{arith, index, memref, tensor, vector};

use crate::arguments::{Argument, Contents};
use crate::writer::Writer;

/// Of the number that an element's indices are mixed into.
const FACTOR: i64 = 11;
const MODULUS: i64 = 101;

pub fn of_arguments(writer: &mut Writer, arguments: &[Argument], types: &[Type]) -> Vec<Value> {
    let mut values = Vec::new();
    for (argument, ty) in arguments.iter().zip(types) {
        values.push(match (argument, ty) {
            (&Argument::Alias(position), _) => values[position],
            (&Argument::Scalar(bits), _) => writer.constant(bits, ty),
            (Argument::Shaped(contents), Type::Tensor(shaped)) => new_tensor(writer, contents, shaped, ty),
            (Argument::Shaped(contents), Type::MemRef(shaped)) => new_memref(writer, contents, shaped, ty),
            (Argument::Shaped(contents), _) => new_vector(writer, contents, ty),
        });
    }
    values
}

fn new_vector(writer: &mut Writer, Contents { sizes, seed, least, span }: &Contents, ty: &Type) -> Value {
    let bits = |lane: i64| {
        let number = (lane + seed).pow(2) % MODULUS % span + least;
        match ty.element() {
            Type::Float(kind) => kind.encode(number as f64),
            element => number as u64 & u64::MAX >> (64 - element.bit_width().unwrap_or(64)),
        }
    };
    let lanes = (0..sizes.iter().product()).map(bits).collect();
    writer.emit(arith::Constant::build().value(Attribute::Dense(lanes, ty.clone())), ty)
}

fn element(
    writer: &mut Writer,
    Contents { seed, least, span, .. }: &Contents,
    indices: &[Value],
    ty: &Type,
) -> Value {
    let seed = writer.index(*seed);
    let mixed = indices.iter().fold(seed, |total, &index| writer.mix(total, FACTOR, index));
    let square = writer.compute(index::Mul::NAME, &[mixed, mixed], &Type::Index);
    let steps = [(index::RemU::NAME, MODULUS), (index::RemU::NAME, *span), (index::Add::NAME, *least)];
    let number = steps.into_iter().fold(square, |number, (name, right)| writer.index_op(name, number, right));
    let scalar = match ty.element() {
        Type::Index => number,
        float @ Type::Float(kind) => {
            let integer = writer.compute(index::CastS::NAME, &[number], &Type::I32);
            let is_small = matches!(kind, FloatKind::Small(_));
            let wide = writer.compute(
                arith::SIToFP::NAME,
                &[integer],
                if is_small { &Type::Float(FloatKind::F32) } else { float },
            );
            if is_small { writer.compute(arith::TruncF::NAME, &[wide], float) } else { wide }
        }
        integer => writer.compute(index::CastS::NAME, &[number], integer),
    };
    if ty.shaped().is_some() { writer.emit(vector::Broadcast::build().source(scalar), ty) } else { scalar }
}

fn with_fixed_sizes(shaped: &Shaped, sizes: &[i64]) -> Shaped {
    Shaped { dims: Some(sizes.iter().map(|&size| Dim::Fixed(size as u64)).collect()), ..shaped.clone() }
}

fn cast(writer: &mut Writer, name: &str, value: Value, ty: &Type) -> Value {
    if writer.type_of(value) == *ty { value } else { writer.compute(name, &[value], ty) }
}

fn new_tensor(writer: &mut Writer, contents: &Contents, shaped: &Shaped, ty: &Type) -> Value {
    let fixed = Type::Tensor(with_fixed_sizes(shaped, &contents.sizes).into());
    let generated = if contents.sizes.is_empty() {
        let value = element(writer, contents, &[], &shaped.element);
        writer.emit(tensor::FromElements::build().elements(&[value]), &fixed)
    } else {
        let body = writer.inner_block(&vec![Type::Index; contents.sizes.len()], |writer, indices| {
            let value = element(writer, contents, indices, &shaped.element);
            writer.effect(tensor::Yield::build().value(value));
        });
        writer.emit(tensor::Generate::build().body(body), &fixed)
    };
    cast(writer, tensor::Cast::NAME, generated, ty)
}

fn new_memref(writer: &mut Writer, contents: &Contents, shaped: &Shaped, ty: &Type) -> Value {
    let mut fixed = with_fixed_sizes(shaped, &contents.sizes);
    let buffer = match shaped.parameters.first() {
        Some(Attribute::Strided { strides, offset }) => {
            strided_view(writer, &mut fixed, &contents.sizes, strides, *offset)
        }
        _ => writer.emit(memref::Alloc::build(), &Type::MemRef(fixed.into())),
    };
    let (sizes, nothing) =
        (Vec::from_iter(contents.sizes.iter().map(|&size| writer.index(size))), writer.index(0));
    writer.for_each(&sizes, &[], nothing, &mut |writer, indices, nothing| {
        let value = element(writer, contents, indices, &shaped.element);
        writer.effect(memref::Store::build().value(value).memref(buffer).indices(indices));
        nothing
    });
    cast(writer, memref::Cast::NAME, buffer, ty)
}

/// Where the type leaves them open, it has an offset and gaps between its elements.
fn strided_view(
    writer: &mut Writer,
    shaped: &mut Shaped,
    sizes: &[i64],
    stated: &[Option<i64>],
    offset: Option<i64>,
) -> Value {
    let (offset, mut strides, mut extent) = (offset.unwrap_or(3), Vec::new(), 1i64);
    for (&size, stated) in sizes.iter().zip(stated).rev() {
        let stride = stated.unwrap_or(extent.saturating_add(1));
        extent = extent.saturating_add((size - 1).max(0).saturating_mul(stride.saturating_abs()));
        strides.insert(0, stride);
    }
    let length = Dim::Fixed(extent.saturating_add(offset).max(0) as u64);
    let flat = Shaped {
        dims: Some(vec![length]),
        element: shaped.element.clone(),
        parameters: shaped.parameters[1..].to_vec(),
    };
    let buffer = writer.emit(memref::Alloc::build(), &Type::MemRef(flat.into()));
    shaped.parameters[0] =
        Attribute::Strided { strides: strides.iter().copied().map(Some).collect(), offset: Some(offset) };
    let op = memref::ReinterpretCast::build()
        .source(buffer)
        .static_offsets(vec![offset])
        .static_sizes(sizes.to_vec());
    writer.emit(op.static_strides(strides), &Type::MemRef(shaped.clone().into()))
}
