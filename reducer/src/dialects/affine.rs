//! `affine`.

use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::affine::{For, If, Store};

use crate::dialect::Dialect;
use crate::passes::slots::{carried, yielded};

pub const DIALECT: Dialect = Dialect {
    namespace: "affine",
    slots: &[(If::NAME, yielded), (For::NAME, carried)],
    induction_variables: |op| op.view().map_or(&[], For::induction_variables),
    has_open_regions: true,
    stored_value: |op| op.view().map(Store::value),
    is_arithmetic: true,
    ..Dialect::DEFAULT
};
