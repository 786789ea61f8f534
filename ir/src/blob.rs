//! Constants whose elements are written in hexadecimal, in a resource or in an attribute too large to be parsed eagerly.

use crate::Attribute;

/// The digits of a constant's bytes.
#[derive(Clone, Copy, Debug)]
pub struct Blob<'a>(&'a [u8]);

impl<'a> Blob<'a> {
    /// From a resource's string literal, whose first four bytes state an alignment.
    pub(crate) fn of_resource(literal: &'a str) -> Option<Self> {
        literal.strip_prefix("\"0x")?.strip_suffix('"')?.as_bytes().get(8..).map(Self)
    }

    /// The bits of little-endian elements that take whole bytes. `None` if the blob is no list of such.
    pub fn elements(self, width: u32) -> Option<Vec<u64>> {
        let digits = width.div_ceil(8) as usize * 2;
        if !(1..=64).contains(&width) || !self.0.len().is_multiple_of(digits) {
            return None;
        }
        let element = |digits: &[u8]| {
            let big_endian = digits.iter().try_fold(0, |bits: u64, &digit| {
                Some(bits << 4 | u64::from(char::from(digit).to_digit(16)?))
            })?;
            Some(big_endian.swap_bytes() >> (64 - 4 * digits.len()) & u64::MAX >> (64 - width))
        };
        self.0.chunks(digits).map(element).collect()
    }
}

impl Attribute {
    /// The key in `dense_resource<key>`, without quotes.
    pub fn resource_key(&self) -> Option<&str> {
        let Self::Opaque(text) = self else { return None };
        Some(text.strip_prefix("dense_resource<")?.split_once('>')?.0.trim_matches('"'))
    }

    /// The digits in a `dense<"0x…">` that has stayed text.
    pub fn inline_blob(&self) -> Option<Blob<'_>> {
        let Self::Opaque(text) = self else { return None };
        Some(Blob(text.strip_prefix("dense<\"0x")?.split_once('"')?.0.as_bytes()))
    }
}
