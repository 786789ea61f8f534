//! The pass that makes binaries of kernels fails if its target or NVIDIA's tools are set up wrongly, which is no finding.

use itertools::Itertools;
use mlir_hunt_compiler::{Driver, Failure};
use mlir_hunt_ir::{Attribute, Module};
use mlir_hunt_ops::{OpExt, gpu};

use super::conditions::has_foreign_target;
use crate::own_steps::run_pass;
use crate::pipeline::SERIALISATION;
use crate::{Error, Pass};

impl Pass {
    /// Fails if this serialises kernels, and not even an empty function can be compiled for a target of `input`.
    pub(crate) fn check_targets(&self, compiler: &mut Driver, input: &Module) -> Result<(), Error> {
        if self.name != SERIALISATION || has_foreign_target(input) {
            return Ok(());
        }
        for targets in input.body().iter().filter_map(|op| op.view::<gpu::ModuleOp>()?.targets()).unique() {
            let targets = Attribute::Array(targets.to_vec());
            let empty = format!("gpu.module @empty {targets} {{ llvm.func @nothing() {{ llvm.return }} }}");
            compiler.load(empty.as_bytes())?;
            if let Err(failure @ (Failure::Refused(_) | Failure::Crash(_))) = run_pass(compiler, self) {
                return Err(Error::input(format!("cannot use the target {targets}: {failure}")));
            }
        }
        Ok(())
    }
}
