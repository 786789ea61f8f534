//! Hunts on a route of one's own, through the libraries: `cargo run --release --example custom_route -- DIR`.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use mlir_hunt_campaign::{Event, Settings};
use mlir_hunt_oracle::{Route, WorkerCommand};

/// Parallel loops become tasks, and the interpreter judges each pass. Nothing is compiled.
const ROUTE: &str = r#"
name = "loops-to-tasks"
features = ["core-", "arith-", "memref-", "scf-", "parallel-"]
executes = false

[[stage]]
passes = ["async-parallel-for{min-task-size=1 num-workers=2|3|8}"]

[[stage]]
passes = ["canonicalize"]
"#;

fn main() -> Result<(), Box<dyn Error>> {
    let argument = std::env::args().nth(1).ok_or("name a folder for the campaign")?;
    // MLIR runs in workers, which are this program started again.
    if argument == WorkerCommand::ARGUMENT {
        return Ok(mlir_hunt_compiler::serve()?);
    }
    let route: Route = ROUTE.parse()?;
    let mut settings =
        Settings::new(argument.into(), WorkerCommand::of_this_program(), vec![(Arc::new(route), 1)]);
    settings.cases = Some(500);
    let announce = |event: Event| {
        if let Event::NewFinding(finding, folder) = event {
            println!("{}: {}", finding.signature, folder.display());
        }
    };
    let summary = mlir_hunt_campaign::run(&settings, &AtomicBool::new(false), &announce)?;
    mlir_hunt_campaign::write_reports(&settings.out, &settings.out)?;
    println!("{} findings from {} cases", summary.findings.len(), summary.cases);
    Ok(())
}
