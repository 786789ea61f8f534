//! `func`.

mod excerpt;

use mlir_hunt_ir::{Op, Region};
use mlir_hunt_ops::func::{CallIndirect, Func, Return};
use mlir_hunt_ops::{OpExt, scf};

use crate::dialect::Dialect;
use crate::interfaces::regions::rename_terminators;
use crate::passes::passes;

pub const DIALECT: Dialect = Dialect {
    namespace: "func",
    passes: passes! { Polish 100 excerpt::excerpt_arithmetic; },
    function_return: Some(Return::NAME),
    inlined_call,
    has_effect: |op| op.isa::<CallIndirect>(),
    ..Dialect::DEFAULT
};

fn inlined_call(function: &Op, _call: &Op, mut body: Region) -> Option<Op> {
    rename_terminators(&mut body, Return::NAME, scf::Yield::NAME);
    function.isa::<Func>().then(|| scf::ExecuteRegion::build().body(body).finish())
}
