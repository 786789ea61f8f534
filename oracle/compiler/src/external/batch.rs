//! Many programs, each with passes of its own, in one process of `mlir-opt`.
//!
//! Each program is a part of a split input, with its pipeline in a reproducer block. Between its passes,
//! `snapshot-op-locations` writes the module to files, so a part's last file also says how far it came.

use std::fs;
use std::path::Path;
use std::time::Duration;

use itertools::Itertools;
use mlir_hunt_ir::Attribute;

use super::invoke::broken;
use super::programs::Programs;
use crate::protocol::Failure;

pub const SEPARATOR: &str = "// -----";

/// A module, as the toolchain prints it.
#[derive(Clone, PartialEq)]
pub struct Snapshot {
    pub generic: String,
    pub custom: Option<String>,
}

pub struct Part<'a> {
    pub text: &'a [u8],
    pub passes: &'a [String],
}

fn file_names(part: usize, step: usize) -> [String; 2] {
    ["generic", "custom"].map(|form| format!("{part}-{step}-{form}"))
}

fn input_for(number: usize, Part { text, passes }: &Part) -> Vec<u8> {
    let snapshots = (0..=passes.len()).map(|step| {
        let [generic, custom] = file_names(number, step);
        format!("snapshot-op-locations{{filename={generic} print-op-generic}},snapshot-op-locations{{filename={custom}}}")
    });
    let pipeline = Attribute::string(&format!(
        "builtin.module({})",
        snapshots.interleave(passes.iter().cloned()).join(",")
    ));
    let settings = format!("pipeline: {pipeline}, disable_threading: true, verify_each: true");
    [text, format!("\n{{-# external_resources: {{ mlir_reproducer: {{ {settings} }} }} #-}}\n").as_bytes()]
        .concat()
}

fn read_snapshots(folder: &Path, part: usize) -> Vec<Snapshot> {
    let snapshot = |step| {
        let [generic, custom] = file_names(part, step).map(|name| fs::read_to_string(folder.join(name)).ok());
        Some(Snapshot { generic: generic?, custom: Some(custom?) })
    };
    (0..).map_while(snapshot).collect()
}

/// For each part, the module before its passes and after each that succeeded. Why one did not is not known. If the
/// tool dies, there are no answers for the parts that it did not begin.
pub fn run(programs: &Programs, parts: &[Part]) -> Result<Vec<Vec<Snapshot>>, Failure> {
    let folder = tempfile::tempdir_in(programs.scratch.path()).map_err(broken)?;
    let inputs: Vec<_> = parts.iter().enumerate().map(|(number, part)| input_for(number, part)).collect();
    let mut command = programs.opt_command();
    command.args(["--split-input-file", "--run-reproducer", "-o", "/dev/null"]).current_dir(folder.path());
    let is_stuck = || {
        let last_file = fs::metadata(folder.path()).and_then(|it| it.modified());
        last_file.is_ok_and(|time| time.elapsed().unwrap_or(Duration::ZERO) > programs.cpu_time)
    };
    let input = inputs.join(format!("{SEPARATOR}\n").as_bytes());
    let finished = programs.scratch.run(command, &input, programs.cpu_time * parts.len() as u32, &is_stuck);
    let mut answers: Vec<_> = (0..parts.len()).map(|part| read_snapshots(folder.path(), part)).collect();
    let begun = answers.iter().rposition(|snapshots| !snapshots.is_empty()).unwrap_or(0) + 1;
    match finished {
        Ok(finished) if finished.status.code().is_some_and(|code| code < 2) && !finished.has_last_words() => {
        }
        Ok(_) => answers.truncate(begun),
        Err(Failure::Hang) => {
            answers.truncate(begun);
            // It may be half written.
            answers[begun - 1].pop();
        }
        Err(failure) => return Err(failure),
    }
    Ok(answers)
}
