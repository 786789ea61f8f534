//! Terms that are combined in an order which the documentation leaves open.
//!
//! Only sums and products of floats depend on the order. One has a value if it has at most two terms, or if no
//! combination of some of its terms would round.

use mlir_hunt_ir::{FloatKind, Type};
use mlir_hunt_ops::vector::CombiningKind;

use crate::combiner::Combiner;
use crate::datum::{Scalar, Taint};

#[derive(Clone)]
pub struct Total<'t> {
    combiner: Combiner,
    ty: &'t Type,
    /// In the order of the terms.
    value: Option<Scalar>,
    count: usize,
    /// No partial result is larger.
    magnitude: f64,
    /// No partial result has a bit below 2 to this power.
    least_place: i32,
    /// Of a product: that of its terms' odd factors.
    significand: f64,
}

impl<'t> Total<'t> {
    /// `ty` is a scalar type of at most 64 bits.
    pub fn new(combiner: Combiner, ty: &'t Type) -> Self {
        let (magnitude, least_place) = if combiner == Combiner::Add { (0.0, f64::MAX_EXP) } else { (1.0, 0) };
        Self { combiner, ty, value: None, count: 0, magnitude, least_place, significand: 1.0 }
    }

    pub fn push(&mut self, term: Scalar) {
        self.value = Some(self.value.map_or(term, |value| self.combiner.apply(self.ty, value, term)));
        self.count += 1;
        let (Type::Float(kind), Ok(bits)) = (self.ty, term) else { return };
        let size = kind.decode(bits).abs();
        if !size.is_finite() {
            self.magnitude = f64::INFINITY;
        } else if size > 0.0 && self.combiner == Combiner::Add {
            self.magnitude += size;
            self.least_place = self.least_place.min(last_place(size));
        } else if size > 0.0 {
            self.magnitude *= size.max(1.0);
            self.least_place = self.least_place.saturating_add(last_place(size).min(0));
            self.significand *= libm::scalbn(size, -last_place(size));
        }
    }

    pub fn value(&self) -> Scalar {
        let Type::Float(kind) = *self.ty else {
            return self.value.unwrap_or(Ok(self.combiner.identity(self.ty)));
        };
        // Lowerings differ in the value from which they start, which shows if there is no term, or a sum of only -0.
        let bits = self.value.unwrap_or(Err(Taint::UNSPECIFIED))?;
        let is_open = match self.combiner {
            Combiner::Add if kind.decode(bits).to_bits() == (-0f64).to_bits() => true,
            Combiner::Add | Combiner::Mul => self.count > 2 && !self.is_exact(kind),
            _ => false,
        };
        if is_open { Err(Taint::UNSPECIFIED) } else { Ok(bits) }
    }

    fn is_exact(&self, kind: FloatKind) -> bool {
        let limit = (2u64 << kind.fraction_width()) as f64;
        let unit = libm::scalbn(1.0, self.least_place);
        is_representable(kind, self.magnitude)
            && match self.combiner {
                Combiner::Add => self.magnitude / unit < limit,
                _ => self.significand < limit && unit > 0.0 && is_representable(kind, unit),
            }
    }
}

impl Extend<Scalar> for Total<'_> {
    fn extend<I: IntoIterator<Item = Scalar>>(&mut self, terms: I) {
        terms.into_iter().for_each(|term| self.push(term));
    }
}

fn is_representable(kind: FloatKind, number: f64) -> bool {
    number.is_finite() && kind.decode(kind.encode(number)) == number
}

/// The exponent of the lowest bit of a positive, finite number.
fn last_place(number: f64) -> i32 {
    let (fraction, exponent) = libm::frexp(number);
    exponent - 64 + (libm::scalbn(fraction, 64) as u64).trailing_zeros() as i32
}

pub fn combiner_of(kind: CombiningKind) -> Combiner {
    match kind {
        CombiningKind::Add => Combiner::Add,
        CombiningKind::Mul => Combiner::Mul,
        CombiningKind::And => Combiner::And,
        CombiningKind::Or => Combiner::Or,
        CombiningKind::Xor => Combiner::Xor,
        CombiningKind::Maxsi => Combiner::MaxSigned,
        CombiningKind::Maxui => Combiner::MaxUnsigned,
        CombiningKind::Minsi => Combiner::MinSigned,
        CombiningKind::Minui => Combiner::MinUnsigned,
        CombiningKind::Maximumf => Combiner::Maximum,
        CombiningKind::Maxnumf => Combiner::MaxNumber,
        CombiningKind::Minimumf => Combiner::Minimum,
        CombiningKind::Minnumf => Combiner::MinNumber,
    }
}
