//! Programs as people and their scripts get them.

use mlir_hunt_compiler::Form;
use mlir_hunt_compiler::parse_generic;
use mlir_hunt_ir::Module;

use crate::dialects::Dialect;
use crate::own_steps::run_pass;
use crate::subject::load_for;
use crate::{Case, Error, Finding, Oracle, Pass, Source, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    Custom,
    Generic,
    /// Generic, with locations.
    Located,
    Bytecode,
}

impl Oracle {
    pub fn verifies(&mut self, program: &Module) -> bool {
        self.compiler.load_module(program).is_ok()
    }

    /// Whether it also has one meaning, and comes back from its custom syntax. Verifiers let through much that no parser would make.
    pub fn is_well_formed(&mut self, program: &Module) -> bool {
        Dialect::ambiguity_of(program).is_none()
            && self.verifies(program)
            && crate::round_trip::through_text(&mut self.compiler).is_ok()
    }

    /// Fails if the program does not verify, or if MLIR cannot read back its custom syntax.
    pub fn write(&mut self, program: &Module, syntax: Syntax) -> Result<Vec<u8>, Error> {
        self.compiler.load_module(program)?;
        let text = match syntax {
            Syntax::Bytecode => return Ok(self.compiler.bytecode()?),
            Syntax::Generic => self.compiler.print(Form::Generic)?,
            Syntax::Located => self.compiler.print(Form::Located)?,
            Syntax::Custom => {
                let custom = self.compiler.print(Form::Custom)?;
                self.compiler.load(custom.as_bytes()).map(|()| custom)?
            }
        };
        Ok(text.into_bytes())
    }

    /// A program after some passes, in custom syntax unless MLIR cannot read that back, or loses something in it.
    pub fn show(&mut self, program: &Module, passes: &[Pass]) -> Result<String, Error> {
        let custom = self.print_after(program, passes, Form::Custom)?;
        let generic = self.compiler.print(Form::Generic)?;
        let is_faithful = self.compiler.load(custom.as_bytes()).is_ok()
            && mlir_hunt_ops::first_difference(
                &parse_generic(&generic)?,
                &parse_generic(&self.compiler.print(Form::Generic)?)?,
            )
            .is_none();
        Ok(if is_faithful { custom } else { generic })
    }

    /// A case's program as text from which `finding` shows again. A parser may fix what the fault needs.
    pub fn show_failing(&mut self, case: &Case, finding: &Finding) -> Result<String, Error> {
        let custom = self.show(&case.program, &[])?;
        let read = self.read_bare(&Source::whole(custom.as_bytes()));
        let mut shows = |program: Module| {
            let read = Case { program, ..case.clone() };
            let is_same = |verdict: Result<Verdict, Error>| {
                verdict.ok().and_then(Verdict::into_finding).is_some_and(|it| it.kind == finding.kind)
            };
            read.program.to_string() == case.program.to_string()
                || is_same(self.judge(&read))
                || is_same(self.first_failure(&read, 1.0))
        };
        if read.is_ok_and(&mut shows) {
            return Ok(custom);
        }
        Ok(String::from_utf8_lossy(&self.write(&case.program, Syntax::Generic)?).into_owned())
    }

    /// A program after some passes, in generic form, with the locations that hold debug information.
    pub fn show_located(&mut self, program: &Module, passes: &[Pass]) -> Result<String, Error> {
        self.print_after(program, passes, Form::Located)
    }

    /// What some passes make of a program.
    pub fn apply(&mut self, program: &Module, passes: &[Pass]) -> Result<Module, Error> {
        self.run_all(program, passes)?;
        Ok(self.compiler.module(Form::Generic)?)
    }

    fn print_after(&mut self, program: &Module, passes: &[Pass], form: Form) -> Result<String, Error> {
        self.run_all(program, passes)?;
        Ok(self.compiler.print(form)?)
    }

    fn run_all(&mut self, program: &Module, passes: &[Pass]) -> Result<(), Error> {
        load_for(&mut self.compiler, program, passes)?;
        for pass in passes {
            run_pass(&mut self.compiler, pass)?;
        }
        Ok(())
    }
}
