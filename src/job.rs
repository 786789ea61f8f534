//! What to do with a file's programs: the command line says, or else the file itself.

use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_ir::Module;
use mlir_hunt_oracle::{Case, Error, ExecutionPlan, Oracle, Pipeline, Route, RunLine, Source, enter_at};

use crate::arguments::Entry;
use crate::files::Input;
use crate::terminal;

#[derive(Clone, Default, PartialEq)]
pub struct Job {
    /// From the command line. They come before a reproducer's, and those before a RUN line's.
    given_passes: Option<Pipeline>,
    run_line_passes: Pipeline,
    /// The names of those on the file's RUN lines that the compiler lacks.
    pub left_out: Vec<String>,
    given_entry_point: Option<String>,
    run_line_entry_point: Option<String>,
    allows_unregistered_dialects: bool,
    expects_failure: bool,
    verifies_diagnostics: bool,
}

impl Job {
    /// One for each RUN line that says something of its own, and at least one.
    pub fn all_for(
        input: &Input,
        passes: Option<&Pipeline>,
        entry: &Entry,
        oracle: &mut Oracle,
    ) -> Vec<Self> {
        let given = Self {
            given_passes: passes.cloned(),
            given_entry_point: entry.entry_point.clone(),
            ..Self::default()
        };
        let (mut jobs, lines) = (Vec::<Self>::new(), RunLine::all_in(&input.bytes, input.name.as_ref()));
        // A test may lower in one command, and run in the next.
        let next_entry_point = |from: usize| lines[from..].iter().find_map(|line| line.entry_point.clone());
        let (mut last_passes, mut left_out) = (Pipeline::default(), Vec::new());
        for (position, line) in lines.iter().enumerate() {
            let (found, lacking) = if passes.is_none() { line.passes(oracle) } else { Default::default() };
            if !lacking.is_empty() {
                let names = lacking.iter().map(|pass| &pass.name).format("`, `");
                terminal::note(&format!(
                    "note: {}: left out of a RUN line, because {} lacks it: `{names}`",
                    input.name,
                    oracle.compiler_name()
                ));
            }
            left_out.extend(lacking.into_iter().map(|pass| pass.name));
            if found.passes.is_empty() && line.entry_point.is_none() {
                continue;
            } else if !found.passes.is_empty() {
                last_passes = found;
            }
            let run_line_entry_point = next_entry_point(position).filter(|_| entry.entry_point.is_none());
            let job = Self { run_line_passes: last_passes.clone(), run_line_entry_point, ..given.clone() };
            if !jobs.contains(&job) {
                jobs.push(job);
            }
        }
        let jobs = if jobs.is_empty() { vec![given] } else { jobs };
        let any = |says: fn(&RunLine) -> bool| lines.iter().any(says);
        let with_flags = |job| Self {
            left_out: left_out.clone(),
            allows_unregistered_dialects: any(|line| line.allows_unregistered_dialects),
            expects_failure: any(|line| line.expects_failure),
            verifies_diagnostics: any(|line| line.verifies_diagnostics),
            ..job
        };
        jobs.into_iter().map(with_flags).collect()
    }

    /// Whether it is a test of an error message, which MLIR is right to refuse.
    pub fn expects_refusal(&self, source: &Source) -> bool {
        self.expects_failure || self.verifies_diagnostics && source.expects_an_error()
    }

    pub fn passes(&self, source: &Source) -> Result<Pipeline, Error> {
        let of_file = || Ok(source.embedded_pipeline()?.unwrap_or_else(|| self.run_line_passes.clone()));
        self.given_passes.clone().map_or_else(of_file, Ok)
    }

    /// With its entry point as `@main`.
    pub fn program(&self, oracle: &mut Oracle, source: &Source) -> Result<Module, Error> {
        let mut program = oracle.read(source).or_else(|error| {
            let lenient =
                self.allows_unregistered_dialects.then(|| oracle.read_with_calls_for_unknown_ops(source));
            lenient.and_then(Result::ok).ok_or(error)
        })?;
        match (&self.given_entry_point, &self.run_line_entry_point) {
            (Some(name), _) if !enter_at(&mut program, name.trim_start_matches('@')) => {
                return Err(Error::Input(
                    format!("there is no entry point `{name}` at the top level").into(),
                ));
            }
            (None, Some(name)) => _ = enter_at(&mut program, name),
            _ => {}
        }
        Ok(program)
    }

    /// With how many of its first passes are the job's own.
    pub fn case(
        &self,
        oracle: &mut Oracle,
        source: &Source,
        route: Option<Arc<Route>>,
        plan: ExecutionPlan,
    ) -> Result<(Case, usize), Error> {
        let (program, passes) = (self.program(oracle, source)?, oracle.expand(&self.passes(source)?)?);
        let count = passes.passes.len();
        Ok((oracle.complete(program, route, passes, plan)?, count))
    }
}
