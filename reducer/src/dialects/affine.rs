//! `affine`.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::affine::{For, If, Store};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::passes::passes;
use crate::passes::slots::{carried, yielded};

pub const DIALECT: Dialect = Dialect {
    namespace: "affine",
    passes: passes! { Polish 455 use_unit_steps; },
    slots: &[(If::NAME, yielded), (For::NAME, carried)],
    induction_variables: |op| op.view().map_or(&[], For::induction_variables),
    has_open_regions: true,
    stored_value: |op| op.view().map(Store::value),
    is_arithmetic: true,
    complexity: |op, _| is_stepped(op).into(),
    ..Dialect::DEFAULT
};

fn is_stepped(op: &Op) -> bool {
    op.view().and_then(For::step).is_some_and(|step| step > 1)
}

fn use_unit_steps(analysis: &Analysis) -> Vec<Edit> {
    let stepped = analysis.ops().filter(|op| is_stepped(op));
    stepped.map(|op| vec![Change::update(analysis.site(op), |op| For::set_step(op, 1))]).collect()
}
