//! Shows that a sum or product of floats is exact in every order.
//!
//! A number's *quantum* is the greatest power of two of which it is a multiple. Any partial sum is a multiple of the least
//! quantum of the terms, and no greater than the sum of their magnitudes. If the type holds all such numbers, nothing ever
//! rounds, however the terms are grouped and whether or not a multiplication is fused with its addition. Likewise the
//! odd parts and the exponents of the factors bound every partial product.

use mlir_hunt_ir::FloatKind;

/// Infinite for zero. `number` is finite.
pub fn quantum(number: f64) -> f64 {
    let magnitude = number.abs();
    match magnitude.to_bits() {
        0 => f64::INFINITY,
        bits if bits.trailing_zeros() >= FloatKind::F64.fraction_width() => magnitude,
        bits => magnitude - f64::from_bits(bits & (bits - 1)),
    }
}

fn holds(kind: FloatKind, number: f64) -> bool {
    number.is_finite() && number != 0.0 && kind.decode(kind.encode(number)) == number
}

/// The least whole number that needs more digits than the type has.
fn precision(kind: FloatKind) -> f64 {
    (2u64 << kind.fraction_width()) as f64
}

#[derive(Clone, Copy)]
pub struct Sum {
    pub magnitude: f64,
    pub quantum: f64,
}

impl Sum {
    pub const EMPTY: Self = Self { magnitude: 0.0, quantum: f64::INFINITY };

    /// Adds the term `a * b`. Infinities and NaNs give the same in any order, if the other terms cannot overflow.
    pub fn include(&mut self, a: f64, b: f64) {
        if a.is_finite() && b.is_finite() {
            self.magnitude += (a * b).abs();
            self.quantum = self.quantum.min(quantum(a) * quantum(b));
        }
    }

    /// A sum of nothing but -0 is not, since a pass may start a part of it from +0.
    pub fn is_order_free(self, kind: FloatKind, total: u64) -> bool {
        let is_all_zeros = self.magnitude == 0.0 && self.quantum == f64::INFINITY;
        let is_exact = self.magnitude < self.quantum * precision(kind)
            && holds(kind, self.quantum)
            && holds(kind, self.magnitude);
        (is_all_zeros || is_exact) && kind.decode(total).to_bits() != (-0.0f64).to_bits()
    }
}

#[derive(Clone, Copy)]
pub struct Product {
    odd_part: f64,
    /// Of the quanta above 1, and of those below.
    growth: f64,
    shrinkage: f64,
}

impl Product {
    pub const EMPTY: Self = Self { odd_part: 1.0, growth: 1.0, shrinkage: 1.0 };

    pub fn include(&mut self, factor: f64) {
        if factor.is_finite() && factor != 0.0 {
            let quantum = quantum(factor);
            self.odd_part *= factor.abs() / quantum;
            self.growth *= quantum.max(1.0);
            self.shrinkage *= quantum.min(1.0);
        }
    }

    pub fn is_order_free(self, kind: FloatKind) -> bool {
        self.odd_part < precision(kind)
            && holds(kind, self.odd_part * self.growth)
            && holds(kind, self.shrinkage)
    }
}
