//! Floating-point formats and rounding. The processor does what it can: `f32` and `f64`, rounded to nearest.
//! `rustc_apfloat` does the rest.
//!
//! Every result that is a NaN is PTX's canonical one, with all bits set but the sign.

pub use rustc_apfloat::Round as Rounding;
use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use crate::types::mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    F16,
    BF16,
    F32,
    F64,
}

pub const NEAREST: Rounding = Rounding::NearestTiesToEven;

/// Evaluates `body` with `F` as the software type of a format.
macro_rules! in_software {
    ($format:expr, $F:ident => $body:expr) => {
        in_software!($format, $F => $body; F16: Half, BF16: BFloat, F32: Single, F64: Double)
    };
    ($format:expr, $F:ident => $body:expr; $($case:ident: $ty:ty),+) => {
        match $format {
            $(Format::$case => {
                type $F = $ty;
                $body
            })+
        }
    };
}

/// A register may have other bits above the number's.
fn read<F: Float>(bits: u64) -> F {
    F::from_bits((bits & mask(F::BITS as u32)).into())
}

fn write<F: Float>(number: F) -> u64 {
    if number.is_nan() { mask(F::BITS as u32 - 1) } else { number.to_bits() as u64 }
}

fn convert<From: FloatConvert<To>, To: Float>(bits: u64, rounding: Rounding) -> u64 {
    write(read::<From>(bits).convert_r(rounding, &mut false).value)
}

fn single(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

impl Format {
    pub fn sign_bit(self) -> u64 {
        in_software!(self, F => 1 << (F::BITS - 1))
    }

    pub fn is_subnormal(self, bits: u64) -> bool {
        let least_normal = in_software!(self, F => 1 << (F::PRECISION - 1));
        (1..least_normal).contains(&(bits & (self.sign_bit() - 1)))
    }

    pub fn flush(self, bits: u64) -> u64 {
        if self.is_subnormal(bits) { bits & self.sign_bit() } else { bits }
    }

    /// Every format fits an `f64` exactly.
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::F16 if bits & 0x7C00 == 0x7C00 => f64::from_bits(convert::<Half, Double>(bits, NEAREST)),
            // A finite one is an `f32` with a smaller bias.
            Self::F16 => {
                f64::from(single((bits & 0x8000) << 16 | (bits & 0x7FFF) << 13)) * 2f64.powi(127 - 15)
            }
            Self::BF16 => single(bits << 16).into(),
            Self::F32 => single(bits).into(),
            Self::F64 => f64::from_bits(bits),
        }
    }

    pub fn round(self, number: f64, rounding: Rounding) -> u64 {
        match (self, rounding) {
            _ if number.is_nan() => self.sign_bit() - 1,
            (Self::F32, NEAREST) => (number as f32).to_bits().into(),
            (Self::F64, _) => number.to_bits(),
            _ => in_software!(self, F => convert::<Double, F>(number.to_bits(), rounding)),
        }
    }

    pub fn round_integer(self, number: i128, rounding: Rounding) -> u64 {
        match (self, rounding) {
            (Self::F32, NEAREST) => (number as f32).to_bits().into(),
            (Self::F64, NEAREST) => (number as f64).to_bits(),
            _ => in_software!(self, F => write(F::from_i128_r(number, rounding).value)),
        }
    }

    pub fn add(self, [a, b]: [u64; 2], rounding: Rounding) -> u64 {
        match (self, rounding) {
            (Self::F32, NEAREST) => self.round((single(a) + single(b)).into(), NEAREST),
            (Self::F64, NEAREST) => self.round(self.decode(a) + self.decode(b), NEAREST),
            _ => in_software!(self, F => write(read::<F>(a).add_r(read(b), rounding).value)),
        }
    }

    pub fn subtract(self, [a, b]: [u64; 2], rounding: Rounding) -> u64 {
        self.add([a, b ^ self.sign_bit()], rounding)
    }

    /// `a * b + c`, rounded once.
    pub fn multiply_add(self, [a, b, c]: [u64; 3], rounding: Rounding) -> u64 {
        match (self, rounding) {
            (Self::F32, NEAREST) => self.round(single(a).mul_add(single(b), single(c)).into(), NEAREST),
            (Self::F64, NEAREST) => {
                self.round(self.decode(a).mul_add(self.decode(b), self.decode(c)), NEAREST)
            }
            _ => in_software!(self, F => write(read::<F>(a).mul_add_r(read(b), read(c), rounding).value)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::Rounding::*;
    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(5000) })]

        /// It holds the processor's results against those of the software.
        #[test]
        fn the_nearest_is_one_of_the_two_neighbours(a: u64, b: u64, c: u64, integer: i64) {
            for format in [Format::F16, Format::BF16, Format::F32, Format::F64] {
                let results = |rounding| [
                    format.add([a, b], rounding),
                    format.multiply_add([a, b, c], rounding),
                    format.round(f64::from_bits(a), rounding),
                    format.round_integer(integer.into(), rounding),
                ];
                let [below, nearest, above] = [TowardNegative, NEAREST, TowardPositive].map(results);
                for ((below, nearest), above) in below.into_iter().zip(nearest).zip(above) {
                    prop_assert!(nearest == below || nearest == above);
                    prop_assert!((below & !format.sign_bit()).abs_diff(above & !format.sign_bit()) <= 1);
                }
            }
        }
    }

    #[test]
    fn directed_rounding_sees_the_least_error() {
        let sum = |a, b, rounding| f64::from_bits(Format::F64.add([a, b].map(f64::to_bits), rounding));
        assert_eq!(
            [TowardPositive, TowardNegative].map(|rounding| sum(1.0, 1e-300, rounding)),
            [1f64.next_up(), 1.0]
        );
        assert_eq!(sum(-1.0, 1e-300, TowardZero), (-1f64).next_up());
        assert_eq!(
            [TowardZero, TowardPositive].map(|rounding| sum(f64::MAX, f64::MAX, rounding)),
            [f64::MAX, f64::INFINITY]
        );
        assert!(
            sum(1.0, -1.0, TowardNegative).is_sign_negative()
                && sum(0.0, 0.0, TowardNegative).is_sign_positive()
        );
    }

    #[test]
    fn every_half_survives_decoding() {
        for format in [Format::F16, Format::BF16] {
            for bits in 0..=0xFFFF {
                let number = format.decode(0xABAB << 16 | bits);
                assert_eq!(format.round(number, TowardZero), if number.is_nan() { 0x7FFF } else { bits });
            }
        }
        assert_eq!(Format::F16.decode(0x7BFF), 65504.0);
    }
}
