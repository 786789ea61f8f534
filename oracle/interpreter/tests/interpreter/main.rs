//! Tests of the interpreter that need no MLIR.

mod malformed;
mod programs;
mod scalars;

use mlir_hunt_ir::Module;

/// The programs of all files in `pass` or `fail`, each with its text.
fn programs(folder: &str) -> Vec<(String, Module)> {
    let folder = format!("{}/tests/interpreter/{folder}", env!("CARGO_MANIFEST_DIR"));
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let mut programs = Vec::new();
    for file in files {
        for text in std::fs::read_to_string(file).unwrap().split("// -----\n") {
            programs.push((text.to_owned(), text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))));
        }
    }
    assert!(!programs.is_empty());
    programs
}
