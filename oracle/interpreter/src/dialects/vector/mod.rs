//! `vector`, for fixed sizes of any rank. A vector is its lanes in row-major order, and its type has the shape.

mod access;
mod bitcast;
mod contraction;
mod elements;
mod gather;
mod lanes;
mod masks;
pub mod memory;
mod print;
mod reduction;
mod shapes;
mod total;
mod transfer;

use mlir_hunt_ops::vector;

use super::math::fused_multiply_add;
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};

pub const DIALECT: Dialect = Dialect {
    ops: &[
        OPS,
        contraction::OPS,
        elements::OPS,
        gather::OPS,
        masks::OPS,
        memory::OPS,
        reduction::OPS,
        shapes::OPS,
        transfer::OPS,
    ],
    ..Dialect::DEFAULT
};

const OPS: Table = &[
    (vector::Print::NAME, print::print),
    (vector::BitCast::NAME, bitcast::bitcast),
    (vector::FMA::NAME, fused_multiply_add),
];
