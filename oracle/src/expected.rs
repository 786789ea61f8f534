//! A program's result, and what the interpreter says that it must be.

use std::fmt;

use mlir_hunt_compiler::is_library_name;
use mlir_hunt_interpreter::{DEFAULT_FUEL, Ending, Facts, Run, interpret_with, outputs_agree};
use mlir_hunt_ir::{Module, Op};

use crate::dialects::Dialect;
use crate::{Case, Reason, Route, Verdict};

/// The message of a wrong result that anyone can see in the output.
pub const RESULT_CHANGES: &str = "the result changes";

/// A program's result: what it prints, and how it ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observed {
    pub output: String,
    pub ending: Ending,
}

pub struct Expected {
    pub result: Observed,
    /// See [`Run::work`].
    pub work: u64,
    pub facts: Facts,
}

impl Expected {
    /// Or the verdict that says why there is none.
    pub fn of(program: &Module, route: &Route) -> Result<Self, Verdict> {
        let visibility = program.symbol("main").and_then(Op::symbol_visibility);
        if visibility.is_some_and(|visibility| visibility != "public") {
            return Err(Verdict::unsupported("`@main` must be public, or passes may remove it"));
        }
        if let Some(clash) = name_clash(program) {
            return Err(Verdict::unsupported(clash));
        }
        if let Some((op, message)) = Dialect::ambiguity_of(program) {
            return Err(Verdict::Undefined(Reason {
                positions: Vec::from_iter(program.position(op)),
                ..message.into()
            }));
        }
        let Run { output, ending, work, facts, .. } =
            interpret_with(program, DEFAULT_FUEL, route.memory_model());
        Ok(Self { result: Observed { output, ending: ending? }, work, facts })
    }
}

impl Case {
    /// What its program prints and how it ends, if it is defined.
    pub fn expected_result(&self) -> Option<Observed> {
        Expected::of(&self.program, &self.route).ok().map(|expected| expected.result)
    }
}

/// Says which of the program's definitions would capture calls that are meant for a library.
pub fn name_clash(program: &Module) -> Option<String> {
    let definitions =
        program.body().iter().filter(|op| op.blocks().next().is_some() || op.function_type().is_none());
    let name = definitions.filter_map(Op::symbol_name).find(|name| is_library_name(name))?;
    Some(format!("`@{name}` is the name of a library function that code may call"))
}

impl Observed {
    /// The message of an assertion is no part of a result: a pass may merge or reword assertions.
    pub fn agrees_with(&self, other: &Self) -> bool {
        use Ending::Aborted;
        outputs_agree(&self.output, &other.output)
            && (self.ending == other.ending
                || matches!((&self.ending, &other.ending), (Aborted(_), Aborted(_))))
    }
}

impl fmt::Display for Observed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.output)?;
        match &self.ending {
            Ending::Returned(None) => Ok(()),
            Ending::Returned(Some(bits)) => writeln!(f, "[returns {bits:#x}]"),
            Ending::Aborted(message) => writeln!(f, "[aborts: {message}]"),
        }
    }
}
