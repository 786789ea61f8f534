//! `spirv`, as Vulkan runs it. A launch of a kernel that has been converted runs the conversion.

mod arithmetic;
mod composites;
mod control;
mod groups;
pub mod launch;
mod memory;

use mlir_hunt_ir::{Module, Type};
use mlir_hunt_ops::spirv;

use crate::datum::Datum;
use crate::dialect::{Dialect, DialectState};
use crate::outcome::{Ending, Fault};

pub const DIALECT: Dialect = Dialect {
    ops: &[arithmetic::OPS, composites::OPS, control::OPS, groups::OPS, memory::OPS],
    entry_points: &[(spirv::Func::NAME, super::func::start_main)],
    ..Dialect::DEFAULT
};

/// The arguments of the launch that is running, by their bindings.
#[derive(Default)]
pub struct Bindings(Vec<(Type, Datum)>);

pub type State<'m> = Bindings;

impl DialectState for Bindings {
    type PerTask = ();
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}
