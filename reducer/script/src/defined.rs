//! Keeps a defined program defined.
//!
//! A test that runs the program cannot tell a miscompilation from undefined behaviour, and a reduction makes much of that.
//! So if the interpreter finds the input defined, the test sees only candidates of which it finds the same. One that it
//! cannot follow is not known to be defined.
//!
//! A compiler must not crash on any valid input, and such an input need not even be a program. So by default the rule holds
//! only for a test that needs the entry point, which is seen from its answer to the input under another name.

use std::borrow::Cow;

use mlir_hunt_interpreter::{DEFAULT_FUEL, FaultKind, MemoryModel, interpret_with};
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Oracle, enter_at};

use crate::start::Start;
use crate::tester::Tester;
use crate::{Error, Note, Test};

/// A candidate may take so many times as long as the input, or else the least.
const FUEL_FACTOR: u64 = 4;
const LEAST_FUEL: u64 = 1_000_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum KeepDefined {
    /// If the input is defined, and the test needs its entry point.
    #[default]
    IfRun,
    /// It is an error if the input is not defined.
    Always,
    Never,
}

pub struct Definedness {
    entry_point: String,
    /// The strictest under which the input is defined.
    model: MemoryModel,
    fuel: u64,
}

impl Definedness {
    /// `None` if candidates need not be defined.
    pub fn of(tester: &mut Tester, start: &Start) -> Result<Option<Self>, Error> {
        let settings = tester.settings;
        let (choice, entry_point) =
            (settings.keep_defined, settings.entry_point.as_deref().unwrap_or("main"));
        let has_entry_point = start.module.symbol(entry_point).is_some();
        if !has_entry_point && (choice == KeepDefined::Always || settings.entry_point.is_some()) {
            return Err(Error::Unreducible(format!(
                "there is no entry point `{entry_point}` at the top level"
            )));
        } else if !has_entry_point || choice == KeepDefined::Never {
            return Ok(None);
        }
        match Self::of_input(&mut tester.oracle, start, entry_point) {
            Ok(rule) if choice == KeepDefined::Always || needs_entry_point(tester, start, entry_point)? => {
                (tester.watch.tell)(Note::StaysDefined);
                Ok(Some(rule))
            }
            Ok(_) => Ok(None),
            Err(why) if choice == KeepDefined::Always => {
                Err(Error::Unreducible(format!("the input is not known to be defined: {why}")))
            }
            Err(why) => {
                // The way in which a command fails is seldom a result of the program's.
                if !matches!(&settings.test, Test::Command(command) if command.message.is_none()) {
                    (tester.watch.tell)(Note::NotKnownDefined(&why));
                }
                Ok(None)
            }
        }
    }

    fn of_input(oracle: &mut Oracle, start: &Start, entry_point: &str) -> Result<Self, String> {
        // The interpreter relies on the verifier of the MLIR that it was written for.
        if start.rendering.syntax.is_none() || !oracle.understands(&start.module) {
            return Err("the linked MLIR does not verify it".to_owned());
        }
        let program = entered_at(&start.module, entry_point);
        let mut model = MemoryModel::Separate;
        let mut run = interpret_with(&program, DEFAULT_FUEL, model);
        if run.ending.as_ref().is_err_and(|fault| fault.kind == FaultKind::Device) {
            model = MemoryModel::Managed;
            run = interpret_with(&program, DEFAULT_FUEL, model);
        }
        run.ending.map_err(|fault| fault.message)?;
        Ok(Self {
            entry_point: entry_point.to_owned(),
            model,
            fuel: LEAST_FUEL.max(FUEL_FACTOR * run.fuel_used),
        })
    }

    /// The candidate verifies.
    pub fn holds_for(&self, oracle: &mut Oracle, candidate: &Module) -> bool {
        candidate.symbol(&self.entry_point).is_some()
            && oracle.understands(candidate)
            && interpret_with(&entered_at(candidate, &self.entry_point), self.fuel, self.model).ending.is_ok()
    }
}

fn entered_at<'m>(module: &'m Module, entry_point: &str) -> Cow<'m, Module> {
    let mut program = Cow::Borrowed(module);
    if entry_point != "main" {
        enter_at(program.to_mut(), entry_point);
    }
    program
}

fn needs_entry_point(tester: &mut Tester, start: &Start, entry_point: &str) -> Result<bool, Error> {
    let mut names = (0..).map(|number| format!("f{number}"));
    let unused = names.find(|name| start.module.symbol(name).is_none()).unwrap_or_default();
    let mut renamed = start.module.clone();
    mlir_hunt_ops::rename_symbol(&mut renamed, entry_point, &unused);
    tester.render(&renamed, &start.rendering).map_or(Ok(true), |file| Ok(!tester.test(&file)?))
}
