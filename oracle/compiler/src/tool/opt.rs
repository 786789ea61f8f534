//! What a program like `mlir-opt` can be asked, each as a function.

use std::path::PathBuf;

use itertools::Itertools;
use mlir_hunt_ir::Attribute;

use super::invoke::{Finished, Invocation, Invoker, take_file};
use crate::protocol::Failure;

pub const GENERIC: &str = "--mlir-print-op-generic";

pub struct Opt {
    pub program: PathBuf,
    pub plugins: Vec<PathBuf>,
    pub allows_unknown_dialects: bool,
    /// Whether its runs are under the hooks.
    pub is_traced: bool,
    pub invoker: Invoker,
}

/// What one process made of a module and some passes.
pub struct Run {
    /// In generic form: before the passes, and after each that succeeded.
    pub snapshots: Vec<String>,
    /// Why there is no further one.
    pub failure: Option<Failure>,
}

impl Opt {
    fn invocation(&self, options: &[&str]) -> Invocation {
        let plugins = self.plugins.iter().map(|plugin| format!("--load-pass-plugin={}", plugin.display()));
        let unknown = self.allows_unknown_dialects.then_some("--allow-unregistered-dialect");
        let options = unknown.iter().chain(options).map(|&option| option.to_owned());
        let arguments =
            ["-", "--mlir-disable-threading"].map(str::to_owned).into_iter().chain(plugins).chain(options);
        Invocation {
            program: self.program.clone(),
            arguments: arguments.collect(),
            writes_files: false,
            is_traced: self.is_traced,
        }
    }

    pub fn run(&mut self, options: &[&str], input: &[u8]) -> Result<Finished, Failure> {
        let finished = self.invoker.run(&self.invocation(options), input)?;
        match finished.status.code() {
            // A pass may fail without a word.
            Some(code @ 0..128)
                if finished.output.is_empty()
                    && finished.log.trim().is_empty()
                    && (code == 0 || options.iter().all(|it| !it.starts_with("--pass"))) =>
            {
                Err(Failure::BadPipeline(format!(
                    "{} prints nothing and exits with {code}. Does it take the options of mlir-opt?",
                    self.program.display()
                )))
            }
            _ => finished.into_success(),
        }
    }

    /// With the passes on the command line, which every tool takes.
    pub fn run_passes(&mut self, passes: &[String], verifies: bool, input: &[u8]) -> Result<String, Failure> {
        let pipeline = format!("--pass-pipeline=builtin.module({})", passes.join(","));
        let options = [&pipeline, GENERIC].into_iter().chain((!verifies).then_some("--verify-each=false"));
        Ok(self.run(&options.collect_vec(), input)?.text())
    }

    /// With the passes in the input, so that one fork server takes any.
    pub fn run_reproducer(
        &mut self,
        passes: &[String],
        verifies: bool,
        input: &[u8],
    ) -> Result<String, Failure> {
        let pipeline = Attribute::string(&format!("builtin.module({})", passes.join(",")));
        let settings = format!("pipeline: {pipeline}, disable_threading: true, verify_each: {verifies}");
        let block = format!("\n{{-# external_resources: {{ mlir_reproducer: {{ {settings} }} }} #-}}\n");
        let invocation = Invocation { writes_files: true, ..self.invocation(&[GENERIC, "--run-reproducer"]) };
        Ok(self.invoker.run(&invocation, &[input, block.as_bytes()].concat())?.into_success()?.text())
    }

    /// `snapshot-op-locations` writes the module to a file before each pass, so the files also say how far it came.
    pub fn run_with_snapshots(&mut self, passes: &[String], input: &[u8]) -> Run {
        let snapshot = |step| format!("snapshot-op-locations{{filename={step} print-op-generic}}");
        let interleaved = (0..passes.len()).map(snapshot).interleave(passes.iter().cloned()).collect_vec();
        let result = self.run_reproducer(&interleaved, true, input);
        let files =
            (0..passes.len()).map_while(|step| take_file(&self.invoker.folder().join(step.to_string())));
        let mut snapshots = files.collect_vec();
        if result == Err(Failure::Hang) {
            // It may be half written.
            snapshots.pop_if(|last| last.parse::<mlir_hunt_ir::Module>().is_err());
        }
        Run { failure: result.map(|last| snapshots.push(last)).err(), snapshots }
    }

    pub fn expand(&mut self, pipeline: &str) -> Result<String, Failure> {
        let pipeline = format!("--pass-pipeline=builtin.module({pipeline})");
        let log = self.run(&[&pipeline, "--dump-pass-pipeline"], b"")?.log;
        Ok(log.split_once('\n').unwrap_or_default().1.to_owned())
    }
}
