//! The steps that the reference takes for a subject that lacks them.

use mlir_hunt_ir::{Module, Op, Retyping, Type};

use super::Driver;

use mlir_hunt_ops::{OpExt, gpu};

use super::crossing::answer;
use crate::conversion::llvm_ir::{check_runtime_calls, portable};
use crate::in_process::ask;
use crate::interface::{Compiler, SERIALISATION, Translation, parse_generic};
use crate::protocol::{Action, Failure, Form, OpNames, Reply};
use crate::{Borrowed, Understanding};

impl Driver {
    /// Translates the module to LLVM IR, and verifies that.
    pub fn translate(&mut self) -> Result<(), Failure> {
        (self.code, self.is_translation_borrowed) = (None, false);
        let complaint = match self.subject()?.translate()? {
            Translation::Kept => return Ok(()),
            Translation::Lacking => None,
            Translation::Text(llvm_ir) => {
                check_runtime_calls(&llvm_ir)?;
                let load = Action::LoadLlvmIr(portable(&llvm_ir));
                self.is_translation_borrowed = true;
                match self.reference().ask(load) {
                    Err(Failure::Refused(why) | Failure::InvalidIr(why)) => Some(why.message),
                    loaded => return loaded.map(drop),
                }
            }
        };
        self.is_translation_borrowed = true;
        self.hand_to_reference()?;
        match (ask!(self.reference(), Action::Translate, Reply::Done => ()), complaint) {
            (Err(_), Some(why)) => {
                Err(Failure::Drift(format!("the reference cannot read its LLVM IR: {why}")))
            }
            (translated, _) => translated,
        }
    }

    /// Has the reference load the subject's module.
    fn hand_to_reference(&mut self) -> Result<(), Failure> {
        let mut module = parse_generic(&self.print(Form::Located)?)?;
        Retyping::Element(Type::opaque("token"), Type::opaque("!llvm.token")).apply(&mut module);
        let module = self.import(module)?;
        match self.understanding(&module)? {
            Understanding::Full => self.reference().load(module.to_string().as_bytes(), &[]),
            Understanding::Partial(what) => Err(Failure::Drift(format!("the reference lacks {what}"))),
            Understanding::None(why) => {
                Err(Failure::Drift(format!("the reference cannot read what it lowers to: {why}")))
            }
        }
    }

    pub(super) fn borrows_pass(&self, pipeline: &str) -> bool {
        pipeline.split('{').next() == Some(SERIALISATION)
            && self.toolchain.as_ref().is_some_and(|toolchain| toolchain.borrows(Borrowed::Ptx))
    }

    /// A pass that is borrowed loads the module anew.
    pub(super) fn passes_for_the_subject(&self) -> Vec<String> {
        self.passes_ahead.iter().take_while(|pass| !self.borrows_pass(pass)).cloned().collect()
    }

    /// Only the kernels cross, so that no difference in the host's code matters.
    pub(super) fn serialise_on_reference(&mut self, pipeline: &str) -> Result<OpNames, Failure> {
        let mut module = parse_generic(&self.print(Form::Generic)?)?;
        let mut kernels = module.clone();
        kernels.root.blocks_mut().for_each(|block| block.ops.retain(Op::isa::<gpu::ModuleOp>));
        self.subject()?.load(kernels.to_string().as_bytes(), &[])?;
        self.hand_to_reference()?;
        self.reference().run_pass(pipeline)?;
        let binaries: Module = parse_generic(&self.reference().print(Form::Generic)?)?;
        let mut binaries = binaries.body().iter().filter(|op| op.isa::<gpu::Binary>());
        let is_kernels = |op: &&mut Op| op.isa::<gpu::ModuleOp>();
        for place in module.root.blocks_mut().flat_map(|block| &mut block.ops).filter(is_kernels) {
            *place = binaries
                .next()
                .ok_or_else(|| Failure::Drift("the reference makes no binary".to_owned()))?
                .clone();
        }
        let is_loaded = answer(self.hand_over(module.to_string().as_bytes()))?;
        is_loaded
            .map(|()| OpNames::of(&module))
            .ok_or_else(|| Failure::Drift("it does not read the reference's binary".to_owned()))
    }
}
