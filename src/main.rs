//! The `mlir-hunt` command: arguments and terminal output. The work is done by the workspace's libraries.

mod arguments;
mod commands;
mod files;
mod outcome;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use crate::arguments::{Cli, Command};

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Fuzz(arguments) => commands::fuzz::run(arguments),
        Command::Generate(arguments) => commands::generate::run(arguments),
        Command::Interpret(arguments) => commands::execute::interpret(arguments),
        Command::Run(arguments) => commands::execute::run(arguments),
        Command::Check(arguments) => commands::check::run(arguments),
        Command::Replay(arguments) => commands::replay::run(arguments),
        Command::Doctor => commands::doctor::run(),
        Command::Worker => {
            mlir_hunt_compiler::serve().map(|()| outcome::Status::Fine).map_err(outcome::Problem::internal)
        }
    };
    outcome.unwrap_or_else(outcome::Problem::report).into()
}
