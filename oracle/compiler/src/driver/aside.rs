//! Runs passes in workers of their own, so that the module that the driver holds stays as it is.

use mlir_hunt_ir::Module;

use super::Driver;
use crate::protocol::{Failure, Form};

/// Each is made when it is first needed.
#[derive(Default)]
pub struct Aside {
    reference: Option<Box<Driver>>,
    subject: Option<Box<Driver>>,
}

impl Driver {
    /// What the reference makes of the module, or the subject if the reference lacks its dialects or the passes.
    pub fn apply_aside(&mut self, module: &Module, passes: &[String]) -> Result<Module, Failure> {
        let Self { aside, reference, toolchain, loading, .. } = self;
        let new = || Self { loading: *loading, ..Self::new(reference.command.clone()) };
        match aside.reference.get_or_insert_with(|| new().into()).apply(module, passes) {
            Err(Failure::Refused(_) | Failure::BadPipeline(_)) if toolchain.is_some() => {
                let subject =
                    aside.subject.get_or_insert_with(|| new().with_toolchain(toolchain.clone()).into());
                subject.apply(module, passes)
            }
            applied => applied,
        }
    }

    fn apply(&mut self, module: &Module, passes: &[String]) -> Result<Module, Failure> {
        // A context renames a resource that it has seen before.
        self.share_contexts(module.resources.is_empty());
        self.expect(passes.iter().cloned());
        self.load_module(module)?;
        passes.iter().try_for_each(|pass| self.run_pass(pass).map(drop))?;
        self.module(Form::Generic)
    }
}
