//! The `mlir-hunt` command: arguments and terminal output. The work is done by the workspace's libraries.

mod arguments;
mod best_so_far;
mod commands;
mod compilers;
mod files;
mod interruption;
mod job;
mod outcome;
mod progress;
mod terminal;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::arguments::{Cli, Command};
use crate::outcome::{Outcome, Problem, Status};

fn main() -> ExitCode {
    let cli = Cli::parse();
    let bisects = matches!(&cli.command, Command::Replay(replay) if replay.bisect);
    // A panic has printed its message already. It is a fault of ours, and must exit as one.
    let outcome = std::panic::catch_unwind(|| dispatch(cli)).unwrap_or(Ok(Status::Internal));
    let status = outcome.unwrap_or_else(Problem::report);
    mlir_hunt_compiler::clean_up();
    if bisects { status.for_bisection() } else { status.into() }
}

fn dispatch(Cli { command, compiler }: Cli) -> Outcome {
    if !matches!(command, Command::Worker) {
        compilers::choose(compiler, matches!(command, Command::Replay(_)))?;
    }
    match command {
        Command::Fuzz(arguments) => commands::fuzz::run(arguments),
        Command::Generate(arguments) => commands::generate::run(arguments),
        Command::Interpret(arguments) => commands::execute::interpret(arguments),
        Command::Run(arguments) => commands::execute::run(arguments),
        Command::Check(arguments) => commands::check::run(arguments),
        Command::Reduce(arguments) => commands::reduce::run(arguments),
        Command::Replay(arguments) => commands::replay::run(arguments),
        Command::Merge(arguments) => commands::stored::merge(arguments),
        Command::Report(arguments) => commands::stored::report(arguments),
        Command::Known { paths } => commands::stored::known(&paths),
        Command::Export(arguments) => commands::stored::export(arguments),
        Command::Dump { finding } => commands::dump::run(&finding),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
            terminal::print(&script).map(|()| Status::Fine)
        }
        Command::Doctor => commands::doctor::run(),
        Command::Worker => mlir_hunt_compiler::serve().map(|()| Status::Fine).map_err(Problem::internal),
    }
}
