//! `acc`.

mod clauses;
mod constructs;

use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::acc::KernelsOrParallel;

use crate::dialect::Dialect;
use crate::passes::passes;

pub const DIALECT: Dialect = Dialect {
    namespace: "acc",
    passes: passes! {
        Main 150 constructs::drop_constructs;
        Main 160 clauses::drop_data_clauses;
        Main 170 clauses::drop_other_clauses;
        Main 370 constructs::drop_axes;
        Main 380 constructs::serialise;
    },
    is_optional: |_, op, operand| clauses::data_clauses(op).any(|clause| clause == operand),
    has_open_regions: true,
    has_effect: |_| true,
    complexity: |op, _| op.isa::<KernelsOrParallel>().into(),
    ..Dialect::DEFAULT
};
