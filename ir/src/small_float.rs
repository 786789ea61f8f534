//! The floating-point formats of 8, 6 and 4 bits. Most lack infinities, and some lack NaNs, -0 or any zero.

macro_rules! formats {
    ($($variant:ident = $name:literal: $format:ident;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum SmallFloat {
            $($variant,)*
        }

        impl SmallFloat {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            fn format(self) -> Format {
                match self {
                    $(Self::$variant => Format {
                        name: $name,
                        width: microfloat::$format::STORAGE_BITS,
                        fraction_width: microfloat::$format::MANTISSA_BITS,
                        has_infinity: microfloat::$format::has_inf(),
                        has_nan: microfloat::$format::has_nan(),
                        greatest: microfloat::$format::MAX.to_bits(),
                        decode: |bits| microfloat::$format::from_bits(bits).to_f32(),
                        encode: |value| microfloat::$format::from_f32(value).to_bits(),
                    },)*
                }
            }
        }
    };
}

formats! {
    F4E2M1FN = "f4E2M1FN": f4e2m1fn;
    F6E2M3FN = "f6E2M3FN": f6e2m3fn;
    F6E3M2FN = "f6E3M2FN": f6e3m2fn;
    F8E3M4 = "f8E3M4": f8e3m4;
    F8E4M3 = "f8E4M3": f8e4m3;
    F8E4M3B11FNUZ = "f8E4M3B11FNUZ": f8e4m3b11fnuz;
    F8E4M3FN = "f8E4M3FN": f8e4m3fn;
    F8E4M3FNUZ = "f8E4M3FNUZ": f8e4m3fnuz;
    F8E5M2 = "f8E5M2": f8e5m2;
    F8E5M2FNUZ = "f8E5M2FNUZ": f8e5m2fnuz;
    F8E8M0FNU = "f8E8M0FNU": f8e8m0fnu;
}

struct Format {
    name: &'static str,
    width: u32,
    fraction_width: u32,
    has_infinity: bool,
    has_nan: bool,
    /// The bits of the greatest finite number.
    greatest: u8,
    decode: fn(u8) -> f32,
    encode: fn(f32) -> u8,
}

impl SmallFloat {
    pub(crate) fn name(self) -> &'static str {
        self.format().name
    }

    pub(crate) fn width(self) -> u32 {
        self.format().width
    }

    pub(crate) fn fraction_width(self) -> u32 {
        self.format().fraction_width
    }

    pub(crate) fn decode(self, bits: u64) -> f64 {
        (self.format().decode)(bits as u8).into()
    }

    fn greatest(self) -> f64 {
        self.decode(self.format().greatest.into())
    }

    /// A format without infinities saturates.
    pub(crate) fn encode(self, value: f64) -> u64 {
        let format = self.format();
        let value = match value {
            _ if value.is_nan() => f64::NAN.abs(),
            _ if format.has_infinity => value,
            _ => value.clamp(-self.greatest(), self.greatest()),
        };
        (format.encode)(round_to_odd(value)).into()
    }

    /// Beyond the range of a format without infinities, some conversions saturate and others give a NaN. To a format
    /// without a fraction, some round and others truncate.
    pub(crate) fn can_round(self, value: f64) -> bool {
        let format = self.format();
        match value {
            _ if value.is_nan() => format.has_nan,
            _ if format.fraction_width == 0 => self.decode(self.encode(value)) == value,
            _ => format.has_infinity || value.abs() <= self.greatest(),
        }
    }
}

/// An `f32` that any narrower format rounds as it would `value`.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    match f64::from(nearest).partial_cmp(&value).filter(|_| nearest.to_bits().is_multiple_of(2)) {
        Some(std::cmp::Ordering::Less) => nearest.next_up(),
        Some(std::cmp::Ordering::Greater) => nearest.next_down(),
        _ => nearest,
    }
}
