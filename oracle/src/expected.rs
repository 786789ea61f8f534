//! A program's result, and what the interpreter says that it must be.

use std::fmt;

use mlir_hunt_compiler::is_library_name;
use mlir_hunt_interpreter::{DEFAULT_FUEL, Ending, Run, interpret_with};
use mlir_hunt_ir::{Attribute, Module, Op};

use crate::{Case, Reason, Verdict};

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
    pub fuel_used: u64,
    pub blocks_in_task: bool,
    pub leaves_objects_pending: bool,
    pub reuses_streams: bool,
    pub leaves_streams_open: bool,
}

impl Expected {
    /// Or the verdict that says why there is none.
    pub fn of(Case { program, route, .. }: &Case) -> Result<Self, Verdict> {
        let visibility = program
            .symbol("main")
            .and_then(|main| main.attribute("sym_visibility"))
            .and_then(Attribute::as_str);
        if visibility.is_some_and(|visibility| visibility != "public") {
            return Err(Verdict::unsupported("`@main` must be public, or passes may remove it"));
        }
        if let Some(clash) = name_clash(program) {
            return Err(Verdict::unsupported(clash));
        }
        if let Some(clause) = crate::route::idle_clause(program) {
            let message = format!("no construct lists this `{}`, so it is open whether it acts", clause.name);
            return Err(Verdict::Undefined(Reason {
                positions: Vec::from_iter(program.position(clause)),
                ..message.into()
            }));
        }
        let Run {
            output,
            ending,
            fuel_used,
            blocked_in_task,
            leaves_objects_pending,
            reuses_streams,
            leaves_streams_open,
            ..
        } = interpret_with(program, DEFAULT_FUEL, route.memory_model());
        Ok(Self {
            result: Observed { output, ending: ending? },
            fuel_used,
            blocks_in_task: blocked_in_task,
            leaves_objects_pending,
            reuses_streams,
            leaves_streams_open,
        })
    }
}

/// Says which of the program's definitions would capture calls that are meant for a library.
pub fn name_clash(program: &Module) -> Option<String> {
    let definitions =
        program.body().iter().filter(|op| op.blocks().next().is_some() || op.is("memref.global"));
    let name = definitions.filter_map(Op::symbol_name).find(|name| is_library_name(name))?;
    Some(format!("`@{name}` is the name of a library function that code may call"))
}

impl Observed {
    /// The message of an assertion is no part of a result: a pass may merge or reword assertions.
    pub fn agrees_with(&self, other: &Self) -> bool {
        use Ending::Aborted;
        self.output == other.output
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
