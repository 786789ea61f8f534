//! `dump`.

use std::path::Path;

use mlir_hunt_campaign::{finding_folders, program_file, read_finding};
use mlir_hunt_oracle::{Case, Source};

use crate::files::Input;
use crate::outcome::{Outcome, Problem, Status};
use crate::{compilers, terminal};

pub fn run(path: &Path) -> Outcome {
    let [folder] = &finding_folders(path)?[..] else {
        return Err(Problem::bad_input(format!("name one finding's folder in {}", path.display())));
    };
    let record = read_finding(folder)?;
    let mut oracle = compilers::for_finding(&record)?.oracle();
    let input = Input::read(&program_file(folder, &record, &oracle))?;
    let Case { program, pipeline, .. } =
        record.case(&mut oracle, &Source::whole(&input.bytes), None).map_err(|error| input.blame(error))?;
    terminal::print(&format!("// The program\n{}", oracle.show(&program, &[])?))?;
    for (step, pass) in pipeline.passes.iter().enumerate() {
        let shown = oracle.show(&program, &pipeline.passes[..=step]);
        let title = match &shown {
            Ok(_) if pass.name == record.pass => format!("After {pass}, which is blamed"),
            Ok(_) => format!("After {pass}"),
            Err(error) => format!("{pass} fails: {error}"),
        };
        let comment: String = title.lines().map(|line| format!("// {line}\n")).collect();
        terminal::print(&format!("\n// -----\n\n{comment}{}", shown.as_deref().unwrap_or_default()))?;
        if shown.is_err() {
            break;
        }
    }
    Ok(Status::Fine)
}
