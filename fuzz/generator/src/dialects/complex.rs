//! `complex`: chains of ops on a few numbers, so that an op often meets its inverse.

use mlir_hunt_ir::{Attribute, FloatKind, Type, Value};
use mlir_hunt_ops::complex;

use crate::Generator;
use crate::dialect::Dialect;
use crate::production::{Production, anywhere};

features! {
    COMPLEX_ARITHMETIC = "complex-arithmetic", 8 in 8;
}

const PRODUCTIONS: &[Production] = &[anywhere(COMPLEX_ARITHMETIC, 30, chain)];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };

fn number(g: &mut Generator, kind: FloatKind) -> Value {
    let (part, ty) = (Type::Float(kind), complex::type_of(kind));
    if g.one_in(3) {
        let parts = [(); 2].map(|()| Attribute::Float(g.interesting_bits(&part), kind));
        return g.emit_one(complex::Constant::build().value(parts.to_vec()), &ty);
    }
    let [real, imaginary] = g.pair(&part);
    g.emit_one(complex::Create::build().real(real).imaginary(imaginary), &ty)
}

fn chain(g: &mut Generator) -> Option<()> {
    let kind = g.pick(&[FloatKind::F32, FloatKind::F64]);
    let [mut value, other] = [(); 2].map(|()| number(g, kind));
    for _ in 0..g.within(1..=3) {
        value = match g.pick(&[
            complex::Add::NAME,
            complex::Sub::NAME,
            complex::Neg::NAME,
            complex::Conj::NAME,
        ]) {
            name @ (complex::Add::NAME | complex::Sub::NAME) => g.compute(name, &[value, other]),
            name => g.compute(name, &[value]),
        };
    }
    // Only scalars can reach the output.
    let results = if g.one_in(4) {
        let name = g.pick(&[complex::Equal::NAME, complex::NotEqual::NAME]);
        vec![g.convert(name, &[value, other], &Type::I1)]
    } else {
        [complex::Re::NAME, complex::Im::NAME]
            .map(|name| g.convert(name, &[value], &Type::Float(kind)))
            .into()
    };
    g.define_all(&results)
}
