//! Makes one of MLIR's passes faulty on purpose. Only a benchmark's worker does that.

use mlir_hunt_ir::Module;

use super::mlir::{self, Context};
use crate::protocol::{Form, OpNames};

#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct PlantedFault {
    pub pass: &'static str,
    /// Of the pass's output. It is undone if it does not verify, so that the fault is a silent one.
    pub change: fn(&mut Module),
}

impl PlantedFault {
    pub(super) fn spoil<'c>(
        self,
        context: &'c Context,
        module: &mut mlir::Module<'c>,
        pipeline: &str,
    ) -> Option<OpNames> {
        pipeline.split(['(', ')', '{']).find(|&name| name == self.pass)?;
        let mut output: Module = module.print(Form::Generic).parse().ok()?;
        let before = output.to_string();
        (self.change)(&mut output);
        let after = Some(output.to_string()).filter(|after| *after != before)?;
        *module = context.parse(after.as_bytes()).ok()?;
        Some(OpNames::of(&output))
    }
}
