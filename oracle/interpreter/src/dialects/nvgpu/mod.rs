//! `nvgpu`. Its ops stand for instructions of PTX, so the ISA says what MLIR's documentation leaves out.

mod barriers;
mod copies;
mod fragments;
mod tiles;
mod warpgroup;

use mlir_hunt_ir::Module;

use crate::dialect::{Dialect, DialectState};
use crate::outcome::{Ending, Fault};

pub const DIALECT: Dialect = Dialect {
    ops: &[barriers::OPS, copies::OPS, fragments::OPS, tiles::OPS, warpgroup::OPS],
    ..Dialect::DEFAULT
};

#[derive(Default)]
pub struct Objects {
    barriers: barriers::Barriers,
    tensor_maps: Vec<tiles::TensorMap>,
    factors: Vec<warpgroup::Factor>,
}

pub type State<'m> = Objects;

impl DialectState for Objects {
    type PerTask = copies::Copies;
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}
