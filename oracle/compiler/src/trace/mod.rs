//! Which patterns and folds a pass tries, what the module is between them, and what the pass does without one of them.
//!
//! The [hooks] run inside the compiler's process. This side writes their plan and reads their log.

pub(crate) mod hooks;
mod log;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use mlir_hunt_ops::{DIALECTS, Dialect, Trait};

use self::hooks::plan::{MANGLED_NAMES, Plan};
pub use self::hooks::recorder::Caller;
pub use self::log::{Attempt, Outcome, Rewrite, Trace};
use crate::coverage::path_for_others;
use crate::protocol::Failure;
use crate::symbols::Table;

/// What is asked of a traced pass.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tracing {
    /// The [key](Rewrite::key) of a rewrite that is to do nothing, from the attempt of this number on. In a dialect conversion
    /// its op stays, and counts as converted.
    pub skipped: Option<(String, usize)>,
    /// The key of the only rewrite that is not skipped.
    pub only: Option<String>,
    /// The attempt before and after which the module is printed.
    pub snapshots_around: Option<usize>,
}

/// The number of a hooked function, its address in a file, and that file.
pub(crate) type Places = Vec<(usize, usize, PathBuf)>;

/// Where these files have the functions that the hooks need.
pub(crate) fn find_functions<'a>(files: impl Iterator<Item = &'a Path>) -> Places {
    let in_file = |file: &Path| {
        let table = Table::read(file)?;
        let functions =
            table.functions_where(|name| MANGLED_NAMES.iter().any(|it| it.as_bytes() == name)).ok()?;
        let place = |function| {
            let number = MANGLED_NAMES.iter().position(|it| *it == table.mangled_name(&function))?;
            Some((number, function.start as usize, file.to_owned()))
        };
        Some(Vec::from_iter(functions.into_iter().filter_map(place)))
    };
    files.filter_map(in_file).flatten().collect()
}

/// The file in which a traced pass leaves its records.
pub(crate) struct Log(File);

impl Log {
    pub fn new() -> Result<Self, Failure> {
        crate::file_in_memory()
            .map(Self)
            .map_err(|error| Failure::Broken(format!("cannot make a log: {error}")))
    }

    /// For the hooks.
    pub fn plan(&self, tracing: &Tracing, functions: Places) -> String {
        let (skipped, skipped_from) = tracing.skipped.clone().unwrap_or_default();
        let ops = DIALECTS.iter().flat_map(Dialect::definitions);
        let plan = Plan {
            log: path_for_others(&self.0),
            skipped,
            skipped_from,
            only: tracing.only.clone().unwrap_or_default(),
            constants: ops
                .filter(|op| op.traits.contains(&Trait::ConstantLike))
                .map(|op| op.name.to_owned())
                .collect(),
            snapshots: tracing.snapshots_around.into_iter().flat_map(|it| [2 * it, 2 * it + 1]).collect(),
            functions,
        };
        plan.to_string()
    }

    pub fn read(mut self) -> Option<Trace> {
        let mut bytes = Vec::new();
        self.0.read_to_end(&mut bytes).ok()?;
        Trace::parse(&String::from_utf8_lossy(&bytes))
    }
}
