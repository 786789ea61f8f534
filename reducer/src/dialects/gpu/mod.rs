//! `gpu`.

mod host;
mod kernels;
mod launches;
mod shuffles;
mod tokens;

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::gpu::{AnyLaunch, Func, Launch, LaunchArgument, Return};

use crate::dialect::Dialect;
use crate::passes::passes;

const NAMESPACE: &str = "gpu";

pub const DIALECT: Dialect = Dialect {
    namespace: NAMESPACE,
    passes: passes! {
        Main 250 launches::drop_attributions;
        Main 260 kernels::drop_kernel_parameters;
        Main 330 tokens::drop_tokens;
        Main 340 launches::simplify_sizes;
        Main 350 kernels::inline_kernels;
        Main 360 host::run_on_host;
        Main 620 launches::sink_constants;
        Polish 450 shuffles::simplify_shuffles;
        Hide 100 host::run_on_host;
    },
    function_return: Some(Return::NAME),
    is_optional: |module, _, operand| tokens::is_token(module, operand),
    keeps_signature: |op| op.isa::<Func>(),
    has_open_regions: true,
    has_effect: |_| true,
    fixed_arguments: |op| if op.isa::<Launch>() { LaunchArgument::count(false) } else { 0 },
    complexity,
    ..Dialect::DEFAULT
};

fn is_own(op: &Op) -> bool {
    op.dialect() == NAMESPACE
}

/// A launch is simpler with fewer captures, and with sizes of 1.
fn complexity(op: &Op, is_one: &dyn Fn(Value) -> bool) -> usize {
    if op.isa::<AnyLaunch>() {
        op.captures().len() + op.operands.iter().filter(|&&operand| !is_one(operand)).count()
    } else {
        op.view().is_some_and(shuffles::is_special).into()
    }
}
