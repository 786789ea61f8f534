//! The commands of a toolchain, each as a function.

use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use super::Toolchain;
use super::invoke::{Finished, Scratch};
use crate::protocol::Failure;

pub const GENERIC: &str = "--mlir-print-op-generic";

pub struct Programs {
    pub toolchain: Arc<Toolchain>,
    pub scratch: Scratch,
    pub allows_unknown_dialects: bool,
    /// For the present step.
    pub cpu_time: Duration,
}

impl Programs {
    pub fn opt_command(&self) -> Command {
        let mut command = Command::new(&self.toolchain.opt_tool);
        command.args(["-", "--mlir-disable-threading"]);
        command.args(
            self.toolchain.plugins.iter().map(|plugin| format!("--load-pass-plugin={}", plugin.display())),
        );
        command.args(self.allows_unknown_dialects.then_some("--allow-unregistered-dialect"));
        command
    }

    pub fn opt(&self, options: &[&str], input: &[u8]) -> Result<Finished, Failure> {
        let mut command = self.opt_command();
        command.args(options);
        let finished = self.scratch.run(command, input, self.cpu_time, &|| false)?;
        match finished.status.code() {
            // A pass may fail without a word.
            Some(code @ 0..128)
                if finished.output.is_empty()
                    && finished.log.trim().is_empty()
                    && (code == 0 || options.iter().all(|it| !it.starts_with("--pass"))) =>
            {
                Err(Failure::BadPipeline(format!(
                    "{} prints nothing and exits with {code}. Does it take the options of mlir-opt?",
                    self.toolchain.opt_tool.display()
                )))
            }
            _ => finished.into_success(),
        }
    }

    /// The generic form of what the passes make.
    pub fn run_passes(&self, passes: &[String], input: &[u8]) -> Result<String, Failure> {
        let option = pipeline_option(passes);
        // IR that does not verify may crash the printer.
        let passes_succeed = || {
            matches!(
                self.opt(&[&option, GENERIC, "--verify-each=false"], input),
                Ok(_) | Err(Failure::Crash(_))
            )
        };
        match self.opt(&[&option, GENERIC], input) {
            Err(Failure::Refused(diagnostic)) if passes_succeed() => Err(Failure::InvalidIr(diagnostic)),
            result => Ok(result?.text()),
        }
    }

    pub fn expand(&self, pipeline: String) -> Result<String, Failure> {
        let log = self.opt(&[&pipeline_option(&[pipeline]), "--dump-pass-pipeline"], b"")?.log;
        Ok(log.split_once('\n').unwrap_or_default().1.to_owned())
    }

    /// Any program of the back end, whether or not it succeeds.
    pub fn run(&self, program: &Path, options: &[&str], input: &[u8]) -> Result<Finished, Failure> {
        let mut command = Command::new(program);
        command.args(["-", "-o", "-"]).args(options);
        self.scratch.run(command, input, self.cpu_time, &|| false)
    }
}

fn pipeline_option(passes: &[String]) -> String {
    format!("--pass-pipeline=builtin.module({})", passes.join(","))
}
