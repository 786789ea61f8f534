//! The scalar code in a structured op. It is defined for any operands, and exact for floats.

use mlir_hunt_ir::{Region, Type, Value};
use mlir_hunt_ops::{arith, linalg};

use crate::Generator;
use crate::base::Arithmetic;
use crate::dialects::tensor::Tensor;

/// So that hundreds of terms still add up exactly.
const MAX_PRODUCT: i64 = 4096;

#[derive(Clone, Copy)]
pub struct Scalar {
    pub value: Value,
    /// See [`Tensor::magnitude`].
    pub magnitude: i64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Max,
    Min,
    MaxUnsigned,
    MinUnsigned,
    Xor,
}

impl Binary {
    pub const ALL: [Self; 8] = [
        Self::Add,
        Self::Sub,
        Self::Mul,
        Self::Max,
        Self::Min,
        Self::MaxUnsigned,
        Self::MinUnsigned,
        Self::Xor,
    ];

    /// One for which the order of a reduction does not matter.
    pub fn combiner(g: &mut Generator, element: &Type) -> Self {
        match element {
            _ if g.one_in(2) => Self::Add,
            Type::Float(_) => g.pick(&[Self::Max, Self::Min]),
            _ => g.pick(&Self::ALL[2..]),
        }
    }

    pub fn apply(self, g: &mut Generator, a: Scalar, b: Scalar) -> Scalar {
        let (for_integers, for_floats) = match self {
            Self::Add => (arith::AddI::NAME, arith::AddF::NAME),
            Self::Sub => (arith::SubI::NAME, arith::SubF::NAME),
            Self::Mul => (arith::MulI::NAME, arith::MulF::NAME),
            Self::Max => (arith::MaxSI::NAME, arith::MaximumF::NAME),
            Self::Min => (arith::MinSI::NAME, arith::MinimumF::NAME),
            Self::MaxUnsigned => (arith::MaxUI::NAME, arith::MaximumF::NAME),
            Self::MinUnsigned => (arith::MinUI::NAME, arith::MinimumF::NAME),
            Self::Xor => (arith::XOrI::NAME, arith::SubF::NAME),
        };
        let name = if matches!(g.type_of(a.value), Type::Float(_)) { for_floats } else { for_integers };
        let magnitude = if self == Self::Mul { a.magnitude * b.magnitude } else { a.magnitude + b.magnitude };
        Scalar { value: g.compute(name, &[a.value, b.value]), magnitude }
    }

    /// One step of a reduction of so many terms.
    pub fn accumulate(self, g: &mut Generator, total: Scalar, term: Scalar, count: i64) -> Scalar {
        Scalar { magnitude: total.magnitude + count * term.magnitude, ..self.apply(g, total, term) }
    }
}

impl Scalar {
    /// Floats all have one type.
    pub fn cast(self, g: &mut Generator, element: &Type, is_signed: bool) -> Self {
        Self { value: g.resize(self.value, element, is_signed), ..self }
    }
}

/// The region of an op with these operands. Returns the magnitude of what it yields too.
pub fn region(
    g: &mut Generator,
    operands: &[&Tensor],
    build: impl FnOnce(&mut Generator, &[Scalar]) -> Vec<Scalar>,
) -> (Region, i64) {
    let arguments = g.fresh(&Vec::from_iter(operands.iter().map(|it| it.element.clone())));
    let scalars =
        arguments.iter().zip(operands).map(|(&value, it)| Scalar { value, magnitude: it.magnitude });
    let (scalars, mut magnitude) = (Vec::from_iter(scalars), 0);
    let region = g.region(&arguments, false, |g| {
        let yielded = build(g, &scalars);
        magnitude = yielded.iter().map(|it| it.magnitude).max().unwrap_or(0);
        g.effect(linalg::Yield::NAME, &Vec::from_iter(yielded.iter().map(|it| it.value)));
    });
    (region, magnitude)
}

/// Of most of the leaves, in any order. It is often the body of a named op, or nearly so.
pub fn expression(g: &mut Generator, leaves: &[Scalar], element: &Type) -> Scalar {
    let (is_signed, mut result) = (!g.one_in(4), None::<Scalar>);
    for position in g.some_order(leaves.len()) {
        if result.is_some() && g.one_in(8) {
            continue;
        }
        let is_signed = is_signed != g.one_in(6);
        let mut leaf = leaves[position].cast(g, element, is_signed);
        if g.one_in(8) {
            leaf = negated(g, leaf, element);
        }
        result = Some(result.map_or(leaf, |left| {
            let binary = if g.one_in(3) { Binary::Mul } else { g.pick(&Binary::ALL) };
            let is_too_large = binary == Binary::Mul && left.magnitude * leaf.magnitude > MAX_PRODUCT;
            if is_too_large { Binary::Add } else { binary }.apply(g, left, leaf)
        }));
    }
    result.unwrap_or_else(|| Scalar { value: g.literal(0, element), magnitude: 0 })
}

pub fn negated(g: &mut Generator, scalar: Scalar, element: &Type) -> Scalar {
    let value = match element {
        Type::Float(_) => g.compute(arith::NegF::NAME, &[scalar.value]),
        _ => g.compute_with(arith::XOrI::NAME, scalar.value, -1),
    };
    Scalar { value, ..scalar }
}
