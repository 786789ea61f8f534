//! The floating-point formats, as bit patterns.

use crate::SmallFloat;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatKind {
    F16,
    BF16,
    F32,
    F64,
    Small(SmallFloat),
}

impl FloatKind {
    /// Those that LLVM computes with, which leaves out the small ones.
    pub const ALL: [Self; 4] = [Self::F32, Self::F64, Self::F16, Self::BF16];

    pub fn named(name: &str) -> Option<Self> {
        let small = SmallFloat::ALL.iter().copied().map(Self::Small);
        Self::ALL.into_iter().chain(small).find(|kind| kind.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::F16 => "f16",
            Self::BF16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::Small(small) => small.name(),
        }
    }

    pub fn width(self) -> u32 {
        match self {
            Self::F16 | Self::BF16 => 16,
            Self::F32 => 32,
            Self::F64 => 64,
            Self::Small(small) => small.width(),
        }
    }

    /// The stored bits of the significand, without its implicit leading one.
    pub fn fraction_width(self) -> u32 {
        match self {
            Self::F16 => 10,
            Self::BF16 => 7,
            Self::F32 => 23,
            Self::F64 => 52,
            Self::Small(small) => small.fraction_width(),
        }
    }

    fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    fn infinity(self) -> u64 {
        self.sign_bit() - (1 << self.fraction_width())
    }

    /// The exponent of the smallest subnormal.
    fn least_exponent(self) -> i32 {
        let bias = (self.infinity() >> (self.fraction_width() + 1)) as i32;
        1 - bias - self.fraction_width() as i32
    }

    /// The significand and exponent of a finite value.
    fn split(self, bits: u64) -> (u64, i32) {
        let one = 1 << self.fraction_width();
        match (bits & self.infinity()) >> self.fraction_width() {
            0 => (bits % one, self.least_exponent()),
            biased => (bits % one + one, self.least_exponent() + biased as i32 - 1),
        }
    }

    /// The value of a bit pattern. Every format fits an `f64` exactly.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F64 => return f64::from_bits(bits),
            Self::Small(small) => return small.decode(bits),
            _ => {}
        }
        let magnitude = match (bits & !self.sign_bit()).cmp(&self.infinity()) {
            std::cmp::Ordering::Greater => f64::NAN,
            std::cmp::Ordering::Equal => f64::INFINITY,
            std::cmp::Ordering::Less => {
                let (significand, exponent) = self.split(bits);
                significand as f64 * f64::from_bits(((exponent + 1023) as u64) << 52)
            }
        };
        if bits & self.sign_bit() == 0 { magnitude } else { -magnitude }
    }

    /// The nearest bit pattern, ties to even. Every NaN becomes the positive quiet one.
    pub fn encode(self, value: f64) -> u64 {
        if let Self::Small(small) = self {
            return small.encode(value);
        } else if value.is_nan() {
            return self.infinity() | 1 << (self.fraction_width() - 1);
        }
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        if value.is_infinite() {
            return sign | self.infinity();
        }
        let (significand, exponent) = Self::F64.split(value.to_bits());
        sign | self.round(significand.into(), exponent)
    }

    /// Like [`Self::encode`], but `None` where a small format has no pattern on which all conversions agree.
    pub fn try_encode(self, value: f64) -> Option<u64> {
        match self {
            Self::Small(small) if !small.can_round(value) => None,
            _ => Some(self.encode(value)),
        }
    }

    /// Like [`Self::encode`], but rounds once, where going through `f64` would round twice.
    pub fn encode_integer(self, value: i128) -> u64 {
        if let Self::Small(small) = self {
            return small.encode(value as f64);
        }
        let sign = if value < 0 { self.sign_bit() } else { 0 };
        sign | self.round(value.unsigned_abs(), 0)
    }

    fn round(self, significand: u128, exponent: i32) -> u64 {
        let Some(top_bit) = significand.checked_ilog2() else { return 0 };
        let last_place =
            (exponent + top_bit as i32 - self.fraction_width() as i32).max(self.least_exponent());
        let kept = match last_place - exponent {
            excess @ ..=0 => significand << -excess,
            excess @ 1..128 => {
                let (kept, rest, half) =
                    (significand >> excess, significand % (1 << excess), 1 << (excess - 1));
                kept + u128::from(rest > half || (rest == half && kept % 2 == 1))
            }
            _ => 0,
        };
        // The leading one, and a carry out of the rounding, add themselves to the exponent field.
        let bits = (((last_place - self.least_exponent()) as u128) << self.fraction_width()) + kept;
        bits.min(self.infinity().into()) as u64
    }
}
