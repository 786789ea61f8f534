//! `tosa`, in chains of ops on tensors of fixed sizes.
//!
//! TOSA leaves an overflow undefined, so integers are as small as floats are, and have a [magnitude](Tensor::magnitude) until
//! their chain ends.

mod arithmetic;
mod layouts;
mod windows;

use mlir_hunt_ir::{Attribute, Dim, FloatKind, Op, Type, Value};
use mlir_hunt_ops::tosa;

use super::tensor::{MAX_ELEMENTS, Tensor, fixed_dims, tensor_type};
use crate::Generator;
use crate::base::Arithmetic;
use crate::dialect::Dialect;
use crate::production::{Production, on_host};

features! {
    TOSA_CHAINS = "tosa-chains", 8 in 8;
    TOSA_WIDE_TYPES = "tosa-wide-types", 3 in 8;
    TOSA_DYNAMIC_RESULTS = "tosa-dynamic-results", 2 in 8;
}

const PRODUCTIONS: &[Production] = &[on_host(TOSA_CHAINS, 10, chain)];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };

/// Of a source.
const MAGNITUDE: i64 = 4;
/// A sum of a hundred products of such a number with a source is still exact.
const MAX_MAGNITUDE: i64 = 1000;

/// Returns `None` where it does not fit.
type Link = fn(&mut Generator, &Tensor) -> Option<Tensor>;

const LINKS: &[(usize, Link)] = &[
    (10, arithmetic::binary),
    (4, arithmetic::unary),
    (4, arithmetic::clamp),
    (4, arithmetic::cast),
    (3, arithmetic::select),
    (4, arithmetic::reduce),
    (1, arithmetic::conditional),
    (7, layouts::transpose),
    (4, layouts::reshape),
    (2, layouts::reverse),
    (4, layouts::slice),
    (3, layouts::pad),
    (2, layouts::tile),
    (3, layouts::concatenate),
    (2, windows::matmul),
    (5, windows::convolution),
];

fn chain(g: &mut Generator) -> Option<()> {
    let (sizes, element) = (Vec::from_iter((0..g.pick(&[1, 2, 2, 3])).map(|_| g.within(1..=3))), element(g));
    let (mut tensor, mut recent) = (source(g, &sizes, &element), Vec::<Link>::new());
    for _ in 0..g.within(2..=6) {
        // Most patterns are for an op beside another of its kind.
        let again = g.pick_recent(recent.clone()).filter(|_| g.one_in(3));
        let link = again.or_else(|| Some(g.gene.weighted(LINKS, |link| link.0)?.1))?;
        if tensor.magnitude <= MAX_MAGNITUDE && tensor.element_count() <= MAX_ELEMENTS {
            tensor = link(g, &tensor).unwrap_or(tensor);
            recent.push(link);
        }
    }
    g.define_tensor(tensor)
}

fn element(g: &mut Generator) -> Type {
    let is_wide = usize::from(g.tries(TOSA_WIDE_TYPES, 2));
    g.pick(&[[Type::I32, Type::I64], [FloatKind::F32, FloatKind::F64].map(Type::Float)])[is_wide].clone()
}

fn bits_of(number: i64, element: &Type) -> u64 {
    match element {
        Type::Float(kind) => kind.encode(number as f64),
        _ => number as u64 & u64::MAX >> (64 - crate::builder::width_of(element)),
    }
}

/// One number makes a splat.
fn constant(g: &mut Generator, numbers: &[i64], sizes: &[i64], element: &Type) -> Value {
    let ty = tensor_type(fixed_dims(sizes), element);
    let values = Attribute::Dense(numbers.iter().map(|&it| bits_of(it, element)).collect(), ty.clone());
    g.emit_one(tosa::Const::build().values(values), &ty)
}

fn shape(g: &mut Generator, numbers: &[i64]) -> Value {
    let ty = tensor_type(fixed_dims(&[numbers.len() as i64]), &Type::Index);
    let values = Attribute::Dense(numbers.iter().map(|&it| it as u64).collect(), ty);
    g.emit_one(tosa::ConstShape::build().values(values), &tosa::shape_type(numbers.len()))
}

/// A neutral splat, a constant, or what no folder can see.
fn source(g: &mut Generator, sizes: &[i64], element: &Type) -> Tensor {
    let numbers = Vec::from_iter((0..sizes.iter().product()).map(|_| g.within(-MAGNITUDE..=MAGNITUDE)));
    let bits = numbers.iter().map(|&it| bits_of(it, element));
    let value = match g.below(8) {
        0 | 1 => {
            let splat = g.pick(&[0, 1, 1, -1, 3]);
            constant(g, &[splat], sizes, element)
        }
        2 | 3 => constant(g, &numbers, sizes, element),
        4 => {
            let ty = tensor_type(fixed_dims(sizes), element);
            g.emit_constant(Attribute::Dense(bits.collect(), ty.clone()), &ty)
        }
        _ => g.global_tensor(sizes, element, bits.collect()),
    };
    Tensor { value, sizes: sizes.to_vec(), element: element.clone(), magnitude: MAGNITUDE }
}

/// Emits an op whose result has these sizes, and otherwise is like `model`.
fn result_of(g: &mut Generator, op: impl Into<Op>, sizes: &[i64], model: &Tensor) -> Tensor {
    model.with(g.emit_one(op, &tensor_type(fixed_dims(sizes), &model.element)), sizes)
}

/// The same, but its type may leave a size to be inferred.
fn inferred_result_of(g: &mut Generator, op: impl Into<Op>, sizes: &[i64], model: &Tensor) -> Tensor {
    let mut dims = fixed_dims(sizes);
    if g.tries(TOSA_DYNAMIC_RESULTS, 4) {
        dims[0] = Dim::Dynamic;
    }
    let result = model.with(g.emit_one(op, &tensor_type(dims, &model.element)), sizes);
    g.cast_to(&result, fixed_dims(sizes))
}
