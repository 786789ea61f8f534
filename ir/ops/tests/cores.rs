//! Only this crate spells the name of an op, and the cores know dialects only through the list.

use std::path::{Path, PathBuf};

use mlir_hunt_ops::{DIALECTS, definition};
use regex::Regex;

/// Their `dialects` folders are no part of them.
const CORES: [&str; 6] =
    ["fuzz/campaign", "fuzz/generator", "fuzz/mutator", "oracle", "oracle/interpreter", "reducer"];
const OTHER_CRATES: [&str; 8] = [
    ".",
    "fuzz",
    "ir",
    "oracle/acc-to-gpu",
    "oracle/compiler",
    "oracle/decorator",
    "oracle/runtime",
    "reducer/script",
];
/// The one table of suppressions has rows for all dialects.
const EXEMPT: &str = "oracle/src/suppression/table.rs";

/// Each file's code, without comments and tests.
fn sources(crates: &[&str]) -> Vec<(PathBuf, String)> {
    let project = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = crates.iter().flat_map(|name| walkdir::WalkDir::new(project.join(name).join("src")));
    let files = files
        .map(|file| file.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|it| it == "rs") && !path.ends_with("tests.rs"));
    let code = |path: &Path| {
        let text = std::fs::read_to_string(path).unwrap();
        let lines = text.split("#[cfg(test)]").next().unwrap().lines();
        lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n")
    };
    files.map(|path| (path.strip_prefix(&project).unwrap().to_owned(), code(&path))).collect()
}

/// The literals that are the name of an op, or that names are made from or matched by. A byte string is none.
fn op_literals(code: &str) -> Vec<String> {
    let literal = Regex::new(r#"\B"([a-z]+\.[a-z_.0-9]*)(\{\w*\})?""#).unwrap();
    let names = || DIALECTS.iter().flat_map(|dialect| dialect.definitions()).map(|op| op.name);
    let is_prefix = |text: &str| text.ends_with(['.', '_']) && names().any(|name| name.starts_with(text));
    let texts = literal.captures_iter(code).map(|found| found[1].to_owned());
    texts
        .filter(|text| {
            text != mlir_hunt_ir::Module::ROOT_NAME && (definition(text).is_some() || is_prefix(text))
        })
        .collect()
}

macro_rules! module_names {
    ($($name:ident)*) => { [$(stringify!($name)),*] };
}

/// The paths into a dialect's module.
fn dialect_paths(code: &str) -> Vec<String> {
    let names = mlir_hunt_ops::dialects_with!(ops => module_names).join("|");
    let path = format!(r"(mlir_hunt_ops|dialects)::(\{{[^;]*?)?\b({names})\b|\.facts\.({names})\b");
    Regex::new(&path).unwrap().find_iter(code).map(|found| found.as_str().to_owned()).collect()
}

#[test]
fn what_is_looked_for_is_found() {
    let code = r#"op.is("gpu.launch"); name.starts_with("acc."); format!("index.{name}"); "report.md"; "gpu.wait async""#;
    assert_eq!(op_literals(code), ["gpu.launch", "acc.", "index."]);
    assert_eq!(
        dialect_paths(
            "use mlir_hunt_ops::{OpExt,\n gpu}; use crate::dialects::scf::x; use mlir_hunt_ops::Trait;"
        )
        .len(),
        2
    );
}

#[test]
fn no_other_crate_spells_the_name_of_an_op() {
    let sources = sources(&[&CORES[..], &OTHER_CRATES].concat());
    let found: Vec<_> =
        sources.iter().map(|(path, code)| (path, op_literals(code))).filter(|it| !it.1.is_empty()).collect();
    assert!(sources.len() > 300 && found.is_empty(), "{found:#?}");
}

#[test]
fn no_core_names_a_dialect() {
    let is_core = |path: &Path| !path.iter().any(|name| name == "dialects") && path != Path::new(EXEMPT);
    let sources: Vec<_> = sources(&CORES).into_iter().filter(|(path, _)| is_core(path)).collect();
    let found: Vec<_> = sources
        .iter()
        .map(|(path, code)| (path, dialect_paths(code)))
        .filter(|it| !it.1.is_empty())
        .collect();
    assert!(sources.len() > 100 && found.is_empty(), "{found:#?}");
}
