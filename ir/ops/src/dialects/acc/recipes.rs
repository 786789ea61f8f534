//! The recipes of private, firstprivate and reduction variables.

use mlir_hunt_ir::{Op, Region};

use super::{DataEntry, FirstprivateRecipe, PrivateRecipe, ReductionOperator, ReductionRecipe};
use crate::OpExt;

/// A recipe of any kind.
#[derive(Clone, Copy, Debug)]
pub struct Recipe<'a> {
    pub init: &'a Region,
    /// Of a firstprivate.
    pub copy: Option<&'a Region>,
    /// Of a reduction.
    pub combiner: Option<(Option<ReductionOperator>, &'a Region)>,
    pub destroy: &'a Region,
}

impl<'a> Recipe<'a> {
    pub fn of(op: &'a Op) -> Option<Self> {
        let plain = |init, destroy| Self { init, copy: None, combiner: None, destroy };
        if let Some(it) = op.view::<FirstprivateRecipe>() {
            Some(Self { copy: Some(it.copy_region()), ..plain(it.init_region(), it.destroy_region()) })
        } else if let Some(it) = op.view::<ReductionRecipe>() {
            let combiner = Some((it.reduction_operator(), it.combiner_region()));
            Some(Self { combiner, ..plain(it.init_region(), it.destroy_region()) })
        } else {
            op.view::<PrivateRecipe>().map(|it| plain(it.init_region(), it.destroy_region()))
        }
    }
}

impl<'a> DataEntry<'a> {
    /// The name of its recipe, if that is in the nearest symbol table.
    pub fn recipe_name(self) -> Option<&'a str> {
        if let [name] = self.recipe()? { Some(name) } else { None }
    }
}
