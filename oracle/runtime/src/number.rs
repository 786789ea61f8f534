//! Numbers as MLIR's runner libraries write them.

pub trait Number: Copy {
    fn text(self) -> String;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(impl Number for $ty { fn text(self) -> String { self.to_string() } })*};
}
integers!(i16, i32, i64, u64);

impl Number for f32 {
    fn text(self) -> String {
        f64::from(self).text()
    }
}

impl Number for f64 {
    fn text(self) -> String {
        let mut buffer = [0u8; 32];
        let number = if self.is_nan() { f64::NAN.abs() } else { self };
        // SAFETY: the format takes one double, and `snprintf` stays within the buffer.
        let length =
            unsafe { libc::snprintf(buffer.as_mut_ptr().cast(), buffer.len(), c"%g".as_ptr(), number) };
        String::from_utf8_lossy(&buffer[..length as usize]).into_owned()
    }
}

/// C++ writes an `int8_t` as a character.
impl Number for u8 {
    fn text(self) -> String {
        char::from(self).to_string()
    }
}

/// A complex number.
impl<T: Number> Number for [T; 2] {
    fn text(self) -> String {
        format!("({},{})", self[0].text(), self[1].text())
    }
}

/// The bits of an `f16`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Half(pub u16);

impl Number for Half {
    fn text(self) -> String {
        let magnitude = match u32::from(self.0 & 0x7FFF) {
            0x7C00 => f32::INFINITY,
            0x7C01.. => f32::NAN,
            // As an f32, these bits are the value with the wrong bias.
            finite => f32::from_bits(finite << 13) * 2f32.powi(112),
        };
        if self.0 & 0x8000 == 0 { magnitude } else { -magnitude }.text()
    }
}

/// The bits of a `bf16`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Brain(pub u16);

impl Number for Brain {
    fn text(self) -> String {
        f32::from_bits(u32::from(self.0) << 16).text()
    }
}

/// Which patterns of a format are not finite.
enum Special {
    /// Those with the greatest exponent.
    Ieee,
    AllOnesIsNan,
    MinusZeroIsNan,
    None,
}

/// A float of at most 8 bits, in the format that has this number in LLVM 22's `APFloat`.
pub fn small_float(semantics: i32, bits: u8) -> Option<f64> {
    let (exponent_width, fraction_width, bias, special) = match semantics {
        7 => (5, 2, 15, Special::Ieee),
        8 => (5, 2, 16, Special::MinusZeroIsNan),
        9 => (4, 3, 7, Special::Ieee),
        10 => (4, 3, 7, Special::AllOnesIsNan),
        11 => (4, 3, 8, Special::MinusZeroIsNan),
        12 => (4, 3, 11, Special::MinusZeroIsNan),
        13 => (3, 4, 3, Special::Ieee),
        // It has only an exponent.
        15 => return Some(if bits == 0xFF { f64::NAN } else { 2f64.powi(i32::from(bits) - 127) }),
        16 => (3, 2, 3, Special::None),
        17 => (2, 3, 1, Special::None),
        18 => (2, 1, 1, Special::None),
        _ => return None,
    };
    let (bits, one, exponents): (i32, i32, i32) = (bits.into(), 1 << fraction_width, 1 << exponent_width);
    let (fraction, exponent, is_negative) =
        (bits % one, bits / one % exponents, bits / one / exponents % 2 == 1);
    let significand = if exponent == 0 { fraction } else { one + fraction };
    let magnitude = match special {
        Special::Ieee if exponent == exponents - 1 && fraction == 0 => f64::INFINITY,
        Special::Ieee if exponent == exponents - 1 => f64::NAN,
        Special::AllOnesIsNan if bits % 0x80 == 0x7F => f64::NAN,
        Special::MinusZeroIsNan if bits == 0x80 => f64::NAN,
        _ => f64::from(significand) * 2f64.powi(exponent.max(1) - bias - fraction_width),
    };
    Some(if is_negative { -magnitude } else { magnitude })
}
