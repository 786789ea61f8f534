//! What a lit test's RUN lines give to `mlir-opt` and `mlir-runner`.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::{Oracle, PASS_FACTS, Pass, Pipeline};

/// How the flags of `mlir-opt` begin that are no passes.
const OTHER_FLAGS: [&str; 8] = [
    "debug",
    "emit-bytecode",
    "load-",
    "mlir-",
    "no-implicit-module",
    "run-reproducer",
    "split-input",
    "verify-",
];
/// Substitutions that double their text at each step would have no end.
const LONGEST_COMMAND: usize = 1 << 16;

/// One command.
#[derive(Clone, Debug, Default)]
pub struct RunLine {
    /// Any flag that may be a pass.
    written: Vec<Pass>,
    pub entry_point: Option<String>,
    pub allows_unregistered_dialects: bool,
    /// It is run by lit's `not`.
    pub expects_failure: bool,
    /// Then the file's comments say which errors it expects.
    pub verifies_diagnostics: bool,
}

impl RunLine {
    /// Of the file at `path`.
    pub fn all_in(file: &[u8], path: &Path) -> Vec<Self> {
        static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"(?m-u)^(?:\xEF\xBB\xBF)?[ \t]*//[ \t]*(RUN|DEFINE|REDEFINE):(.*)")
                .expect("the patterns are tested")
        });
        // The simulator takes PTX.
        let mut definitions = HashMap::from([("%gpu_compilation_format".to_owned(), "isa".to_owned())]);
        let (mut lines, mut text) = (Vec::new(), String::new());
        for directive in DIRECTIVE.captures_iter(file) {
            text += String::from_utf8_lossy(&directive[2]).trim();
            if text.ends_with('\\') {
                text.replace_range(text.len() - 1.., " ");
                continue;
            }
            match std::mem::take(&mut text) {
                command if &directive[1] == b"RUN" => {
                    lines.push(Self::of(&substituted(command, &definitions)).in_folder_of(path))
                }
                definition => definitions.extend(
                    definition
                        .split_once('=')
                        .map(|(name, value)| (name.trim().to_owned(), value.trim().to_owned())),
                ),
            }
        }
        lines
    }

    /// lit's `%p` and `%S` stand for the test's folder.
    fn in_folder_of(mut self, path: &Path) -> Self {
        let folder =
            path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new(".")).display().to_string();
        for option in self.written.iter_mut().flat_map(|pass| &mut pass.options) {
            if let Some((key, file)) = option.split_once("=%p/").or(option.split_once("=%S/")) {
                *option = format!("{key}=\"{folder}/{file}\"");
            }
        }
        self
    }

    fn of(command: &str) -> Self {
        let (words, mut line) = (shlex::split(command).unwrap_or_default(), Self::default());
        for stage in words.split(|word| ["|", "&&", ";"].contains(&&**word)) {
            let is_run_by = |end: &str| {
                stage.iter().take_while(|word| !word.starts_with('-')).any(|word| word.ends_with(end))
            };
            let (is_opt, is_runner) = (is_run_by("-opt"), !is_run_by("FileCheck"));
            line.expects_failure |= is_opt && stage[0] == "not";
            for (word, next) in stage.iter().zip(stage.iter().skip(1).map(String::as_str).chain([""])) {
                let Some(flag) = word.strip_prefix('-').map(|it| it.trim_start_matches('-')) else {
                    continue;
                };
                let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
                let argument = if value.is_empty() { next } else { value };
                let pipeline = match name {
                    "pass-pipeline" | "p" if is_opt => argument.to_owned(),
                    "e" if !is_opt && is_runner => {
                        line.entry_point = Some(argument.to_owned());
                        continue;
                    }
                    "allow-unregistered-dialect" => {
                        line.allows_unregistered_dialects = true;
                        continue;
                    }
                    "verify-diagnostics" => {
                        line.verifies_diagnostics = true;
                        continue;
                    }
                    _ if !is_opt || name == "o" || OTHER_FLAGS.iter().any(|it| name.starts_with(it)) => {
                        continue;
                    }
                    _ => format!("{name}{{{value}}}"),
                };
                line.written.extend(pipeline.parse::<Pipeline>().unwrap_or_default().passes);
            }
        }
        line
    }

    /// The passes that the compiler has, and those that it lacks.
    pub fn passes(&self, oracle: &mut Oracle) -> (Pipeline, Vec<Pass>) {
        let (mut passes, mut lacking) = (Vec::new(), Vec::new());
        for pass in &self.written {
            let nested = |anchor: &Option<&str>| Pass {
                anchors: pass.anchors.iter().cloned().chain(anchor.map(str::to_owned)).collect(),
                ..pass.clone()
            };
            // One with a wrong option is not lacking, and is complained of when it runs.
            let is_known = |pass: &Pass| {
                oracle.knows(&[pass.without_options()]) || oracle.knows(std::slice::from_ref(pass))
            };
            match [None]
                .into_iter()
                .chain(PASS_FACTS.anchors.iter().map(|it| Some(&**it)))
                .map(|anchor| nested(&anchor))
                .find(is_known)
            {
                Some(nested) => passes.push(nested),
                None => lacking.push(pass.clone()),
            }
        }
        (Pipeline { passes }, lacking)
    }
}

/// A definition may name others, which have their latest values.
fn substituted(mut command: String, definitions: &HashMap<String, String>) -> String {
    for _ in 0..definitions.len() {
        for (name, value) in definitions.iter().filter(|(name, _)| name.starts_with('%')) {
            if command.len() + command.matches(name).count() * value.len() < LONGEST_COMMAND {
                command = command.replace(name, value);
            }
        }
    }
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(file: &str) -> Vec<(String, Option<String>)> {
        let lines = RunLine::all_in(file.as_bytes(), Path::new("a b/test.mlir")).into_iter();
        lines.map(|line| (Pipeline { passes: line.written }.to_string(), line.entry_point)).collect()
    }

    #[test]
    fn flags_and_pipelines_are_read_across_lines_and_pipes() {
        let file = "// RUN: mlir-opt %s -a --b=\"x=1 y=2\" \\\r\n// RUN: | mlir-opt --pass-pipeline 'builtin.module(func.func(c))' | FileCheck --d\n\
                    // RUN: mlir-opt -split-input-file -pass-pipeline=\"any(e)\"\n// CHECK: -f";
        let expected = ["builtin.module(a,b{x=1 y=2},func.func(c))", "builtin.module(e)"];
        assert_eq!(read(file), expected.map(|pipeline| (pipeline.to_owned(), None)));
    }

    #[test]
    fn a_file_beside_the_test_is_found() {
        assert_eq!(
            read("// RUN: mlir-opt %s -a='x=%p/td/y.mlir'")[0].0,
            r#"builtin.module(a{x="a b/td/y.mlir"})"#
        );
    }

    #[test]
    fn definitions_are_followed_to_the_entry_point() {
        let file = "// DEFINE: %{entry} = first\n// DEFINE: %{run} = mlir-opt %s -cse \\\n// DEFINE: | mlir-runner -e %{entry}\n\
                    // RUN: %{run}\n// REDEFINE: %{entry} = second\n// RUN: %{run} | FileCheck %s";
        let expected =
            ["first", "second"].map(|entry| ("builtin.module(cse)".to_owned(), Some(entry.to_owned())));
        assert_eq!(read(file), expected);
    }
}
