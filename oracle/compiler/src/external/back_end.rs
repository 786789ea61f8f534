//! From the LLVM dialect to an object file, through a toolchain's `mlir-translate`, `opt` and `llc`.

use std::path::PathBuf;
use std::sync::LazyLock;

use inkwell::targets::TargetMachine;
use itertools::Itertools;
use regex::Regex;

use super::batch::SEPARATOR;
use super::pattern;
use super::programs::Programs;
use crate::code::{Code, HOOKS, MainResult};
use crate::protocol::{Failure, OptLevel};

/// What our runtimes take. A later version may add parameters at the end, and they are ignored.
const PARAMETERS: &str = include_str!("runtime-parameters.txt");

pub struct BackEnd<'a> {
    pub programs: &'a Programs,
    pub tools: &'a [PathBuf; 3],
}

impl BackEnd<'_> {
    pub fn translate(&self, module: &[u8]) -> Result<String, Failure> {
        Ok(self.programs.run(&self.tools[0], &["--mlir-to-llvmir"], module)?.into_success()?.text())
    }

    /// In one process. A module that fails, or all if the tool dies, get `None`.
    pub fn translate_all(&self, modules: &[&[u8]]) -> Vec<Option<String>> {
        let options =
            ["--mlir-to-llvmir", "--split-input-file", &format!("--output-split-marker={SEPARATOR}")];
        let separator = format!("\n{SEPARATOR}\n");
        let finished = self.programs.run(&self.tools[0], &options, &modules.join(separator.as_bytes()));
        let text =
            finished.ok().filter(|it| it.status.code().is_some()).map(|it| it.text()).unwrap_or_default();
        let parts =
            text.split(&separator[1..]).map(|part| (!part.trim().is_empty()).then(|| part.to_owned()));
        Some(parts.collect_vec())
            .filter(|parts| parts.len() == modules.len())
            .unwrap_or_else(|| vec![None; modules.len()])
    }

    pub fn compile(&self, llvm_ir: &str, level: OptLevel) -> Result<Code, Failure> {
        check_runtime_calls(llvm_ir)?;
        let result = main_result(llvm_ir).ok_or_else(MainResult::missing)?;
        let triple = format!("-mtriple={}", TargetMachine::get_default_triple().as_str().to_string_lossy());
        let common = [&format!("-{level}"), &triple, "-mcpu=native", "-relocation-model=pic"];
        let run = |tool, option, input: &str| {
            self.programs.run(tool, &[&common[..], &[option]].concat(), input.as_bytes())?.into_success()
        };
        // Unoptimised, only coroutines need `opt`.
        let mut optimised = match level == OptLevel::O0 && !llvm_ir.contains("@llvm.coro.") {
            true => llvm_ir.to_owned(),
            false => run(&self.tools[1], "-S", llvm_ir)?.text(),
        };
        let hook_counts = HOOKS.map(|(list, name)| expose(&mut optimised, list, &name.to_string_lossy()));
        let object = run(&self.tools[2], "-filetype=obj", &optimised)?.output;
        Ok(Code { object, result, global_sizes: None, hook_counts })
    }
}

fn check_runtime_calls(llvm_ir: &str) -> Result<(), Failure> {
    static DECLARATION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m)^declare .*@((?:mgpu|mlirAsync)\w+)\((.*?)\)"));
    for (_, [name, declared]) in DECLARATION.captures_iter(llvm_ir).map(|found| found.extract()) {
        let ours =
            PARAMETERS.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')'));
        if ours.is_some_and(|ours| !declared.starts_with(ours)) {
            return Err(Failure::Drift(format!("it calls `{name}` with other parameters")));
        }
    }
    Ok(())
}

fn main_result(llvm_ir: &str) -> Option<MainResult> {
    static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^define .*?(\w+) @main\(\)"));
    Some(match &MAIN.captures(llvm_ir)?[1] {
        "void" => MainResult::Nothing,
        "i32" => MainResult::I32,
        "i64" => MainResult::I64,
        "float" => MainResult::F32,
        _ => return None,
    })
}

/// Makes one of LLVM's special arrays an ordinary one, and returns its length.
fn expose(llvm_ir: &mut String, list: &str, name: &str) -> usize {
    let start = format!("\n@{list} = appending global [");
    let length = llvm_ir.split_once(&start).and_then(|(_, rest)| rest.split(' ').next()?.parse().ok());
    *llvm_ir = llvm_ir.replace(&start, &format!("\n@{name} = global ["));
    length.unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtime_function_may_gain_parameters_only_at_its_end() {
        assert_eq!(check_runtime_calls("declare ptr @mgpuModuleLoadJIT(ptr, i32, i64)"), Ok(()));
        assert!(matches!(
            check_runtime_calls("declare ptr @mgpuModuleLoadJIT(ptr, i64, i32)"),
            Err(Failure::Drift(_))
        ));
    }

    #[test]
    fn every_function_of_mlirs_runtimes_has_its_parameters_listed() {
        for (name, _) in mlir_hunt_runtime::checking_symbols() {
            let is_mlirs = name.starts_with("mgpu") || name.starts_with("mlirAsync");
            assert_eq!(PARAMETERS.contains(&format!("{name}(")), is_mlirs, "{name}");
        }
    }
}
