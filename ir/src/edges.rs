//! The numbers at which arithmetic that is nearly right goes wrong.

use crate::{FloatKind, Type};

impl Type {
    /// The bits of such a number, for an integer or a float of up to 64 bits. `below` gives a random number below its argument.
    pub fn edge_bits(&self, below: &mut dyn FnMut(usize) -> usize) -> Option<u64> {
        let width = self.bit_width().filter(|width| (1..=64).contains(width))?;
        let bits = match self {
            Self::Float(kind) => float_edge(*kind, below)?,
            _ => integer_edge(width, below) as u64,
        };
        Some(bits & u64::MAX >> (64 - width))
    }
}

fn integer_edge(width: u32, below: &mut dyn FnMut(usize) -> usize) -> i64 {
    let (least, power) = (-1i64 << (width - 1), 1i64 << below(width as usize));
    // Those of a narrower type matter after an extension, and before a truncation.
    let narrow = 1i64 << [7, 8, 15, 16, 31, 32][below(6)].min(width - 1);
    let edges = [0, 0, 1, -1, -1, -2, least, !least, least + 1, !least - 1, width.into()];
    let near = [power, power.wrapping_sub(1), power.wrapping_neg(), narrow, narrow.wrapping_sub(1), !narrow];
    edges.into_iter().chain(near).nth(below(edges.len() + near.len())).unwrap_or_default()
}

fn float_edge(kind: FloatKind, below: &mut dyn FnMut(usize) -> usize) -> Option<u64> {
    let sign = if below(3) == 0 { -1.0 } else { 1.0 };
    if below(3) == 0 {
        return kind.try_encode([0.0, -0.0, f64::NAN, sign * f64::INFINITY][below(4)]);
    }
    // From there on, all numbers are whole.
    let whole = 2f64.powi(kind.fraction_width() as i32);
    let (least, largest) = (kind.decode(1), kind.decode(kind.try_encode(f64::INFINITY)? - 1));
    let bounds_of_integers = [128.0, 256.0, 2f64.powi(31), 2f64.powi(32), 2f64.powi(63)];
    let edges = [
        0.5,
        0.5,
        1.0,
        1.5,
        2.5,
        0.1,
        whole,
        whole,
        2.0 * whole,
        least,
        largest,
        bounds_of_integers[below(5)],
    ];
    let bits = kind.try_encode(sign * edges[below(edges.len())])?;
    // The number itself, or its neighbour.
    let near = bits.wrapping_add_signed([0, 0, 1, -1][below(4)]);
    Some(if kind.decode(near).is_nan() { bits } else { near })
}
