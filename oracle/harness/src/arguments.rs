//! Draws the arguments of a call. The first attempts are those that most functions take: all open sizes alike, and small
//! numbers. Later ones go to the edges.

use itertools::Itertools;
use mlir_hunt_ir::{Attribute, Dim, FunctionType, Op, Shaped, Signedness, Type};
use mlir_hunt_ops::{acc, affine, linalg};
use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

const MAX_ELEMENTS: i64 = 1 << 19;
const MAX_LANES: i64 = 1 << 14;

/// For each of the first attempts: every open size, and every index.
const USUAL: [(i64, i64); 10] =
    [(5, 2), (4, 1), (8, 0), (4, 4), (1, 1), (1, 0), (2, 2), (16, 4), (3, 3), (32, 8)];

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Argument {
    /// Its bits.
    Scalar(u64),
    Shaped(Contents),
    /// The memref at this position, once more.
    Alias(usize),
}

/// Whole numbers that look random.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Contents {
    pub sizes: Vec<i64>,
    pub seed: i64,
    pub least: i64,
    pub span: i64,
}

impl Argument {
    pub fn describe(&self, ty: &Type) -> String {
        match self {
            Self::Scalar(bits) => match ty {
                Type::Float(kind) => format!("{:?}", kind.decode(*bits)),
                _ => Attribute::from_bits(*bits, ty)
                    .and_then(|it| it.as_integer())
                    .unwrap_or_default()
                    .to_string(),
            },
            Self::Shaped(Contents { sizes, .. }) => format!("[{}]", sizes.iter().format("x")),
            Self::Alias(position) => format!("argument {position} again"),
        }
    }
}

struct Draw {
    attempt: u64,
    random: SplitMix64,
}

/// Or the reason why there are none.
pub fn draw(function: &Op, signature: &FunctionType, attempt: u64) -> Result<Vec<Argument>, String> {
    let mut draw = Draw { attempt, random: SplitMix64::seed_from_u64(attempt) };
    // The passes of these dialects take two memrefs to be apart, by convention.
    let assumes_no_aliases = [affine::DIALECT, linalg::DIALECT, acc::DIALECT];
    let has_aliases =
        attempt % 4 == 2 && !function.walk().any(|op| assumes_no_aliases.iter().any(|it| it.owns(op)));
    // To `acc`, such a buffer may be on the device already.
    let has_memory_space = |ty: &Type| {
        ty.shaped().is_some_and(|it| it.parameters.iter().any(|it| matches!(it, Attribute::Opaque(_))))
    };
    if signature.inputs.iter().any(has_memory_space) && function.walk().any(|op| acc::DIALECT.owns(op)) {
        return Err("no argument in a named memory space is made for `acc`".to_owned());
    }
    let argument =
        |(position, ty): (usize, &Type)| match signature.inputs[..position].iter().position(|it| it == ty) {
            Some(earlier) if has_aliases && matches!(ty, Type::MemRef(_)) => Ok(Argument::Alias(earlier)),
            _ => draw.argument(ty).ok_or_else(|| format!("no argument of the type {ty} is made")),
        };
    signature.inputs.iter().enumerate().map(argument).collect()
}

/// What an external function returns.
pub fn result(ty: &Type, number: u64) -> Option<Argument> {
    Draw { attempt: 1, random: SplitMix64::seed_from_u64(number) }.argument(ty)
}

pub fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Integer(1..=64, Signedness::Signless) | Type::Index | Type::Float(_))
}

impl Draw {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.next_u64() as usize % choices.len()]
    }

    fn usual(&self) -> Option<(i64, i64)> {
        USUAL.get(self.attempt as usize).copied()
    }

    fn argument(&mut self, ty: &Type) -> Option<Argument> {
        let Some(shaped) = ty.shaped() else {
            return is_number(ty).then(|| self.scalar(ty)).flatten().map(Argument::Scalar);
        };
        let is_plain = match (ty, &shaped.element) {
            (Type::MemRef(_), Type::Vector(lanes)) => {
                is_number(&lanes.element) && lanes.element_count().is_some()
            }
            (Type::MemRef(_), element) => is_number(element),
            (_, element) => is_number(element) && shaped.parameters.is_empty(),
        };
        let sizes = self.sizes(shaped).filter(|_| is_plain)?;
        let count = sizes.iter().try_fold(1i64, |count, &size| count.checked_mul(size))?;
        // In turn: any, fit for an index, and fit for a divisor.
        let (least, span) = [(-3, 8), (0, 2), (1, 4)][self.attempt as usize % 3];
        let seed = (self.random.next_u64() % 97) as i64;
        (count <= if matches!(ty, Type::Vector(_)) { MAX_LANES } else { MAX_ELEMENTS })
            .then_some(Argument::Shaped(Contents { sizes, seed, least, span }))
    }

    fn sizes(&mut self, shaped: &Shaped) -> Option<Vec<i64>> {
        let unranked = vec![Dim::Dynamic; 1 + self.attempt as usize % 2];
        let size = |dim: &Dim| match dim {
            Dim::Fixed(size) => i64::try_from(*size).ok(),
            Dim::Dynamic => {
                Some(self.usual().map_or_else(|| self.pick(&[0, 1, 2, 3, 4, 7, 8]), |(size, _)| size))
            }
            Dim::Scalable(_) => None,
        };
        shaped.dims.as_ref().unwrap_or(&unranked).iter().map(size).collect()
    }

    fn scalar(&mut self, ty: &Type) -> Option<u64> {
        let (width, is_at_edge) = (ty.bit_width()?, self.attempt % 2 == 1 && self.attempt > 1);
        if let Type::Float(kind) = ty {
            let edges = [-0.0, 0.0, f64::NAN, f64::INFINITY, -f64::INFINITY, -1.5];
            return kind
                .try_encode(self.pick(if is_at_edge {
                    &edges
                } else {
                    &[1.0, 2.0, 3.0, -2.0, 0.5, 2.5, -0.75]
                }))
                .or(kind.try_encode(1.0));
        }
        let least = -1i64 << (width - 1);
        let number = match self.usual() {
            // Equal indices would hide a swap.
            Some((_, index)) if *ty == Type::Index => {
                index + if self.attempt == 0 { self.pick(&[0, 1, -1]) } else { 0 }
            }
            None if *ty == Type::Index => self.pick(&[0, 0, 1, 1, 2, 3, 4, 8, -1]),
            _ if is_at_edge => self.pick(&[0, -1, 1, least, !least, -7]),
            _ => self.pick(&[0, 1, 2, 3, 5, 6]),
        };
        Some(number as u64 & u64::MAX >> (64 - width))
    }
}
