//! From the LLVM dialect to an object file, through a toolchain's `mlir-translate`, `opt` and `llc`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use inkwell::targets::TargetMachine;
use regex::Regex;

use super::invoke::{Finished, Invocation, Invoker};
use crate::code::{Code, HOOKS, MainResult};
use crate::conversion::llvm_ir::check_runtime_calls;
use crate::pattern;
use crate::protocol::{CodeOptions, Failure, OptLevel};

fn run(invoker: &mut Invoker, program: &Path, options: &[&str], input: &[u8]) -> Result<Finished, Failure> {
    let arguments = ["-", "-o", "-"].iter().chain(options).map(|&argument| argument.to_owned()).collect();
    invoker
        .run(
            &Invocation { program: program.to_owned(), arguments, writes_files: false, is_traced: false },
            input,
        )?
        .into_success()
}

pub fn translate(invoker: &mut Invoker, translator: &Path, module: &[u8]) -> Result<String, Failure> {
    Ok(run(invoker, translator, &["--mlir-to-llvmir", "--mlir-disable-threading"], module)?.text())
}

pub fn emit_code(
    invoker: &mut Invoker,
    [opt, llc]: &[PathBuf; 2],
    llvm_ir: &str,
    CodeOptions { level, is_generic_cpu }: CodeOptions,
) -> Result<Code, Failure> {
    check_runtime_calls(llvm_ir)?;
    let result = main_result(llvm_ir).ok_or_else(MainResult::missing)?;
    let triple = format!("-mtriple={}", TargetMachine::get_default_triple().as_str().to_string_lossy());
    let cpu = if is_generic_cpu { "-mcpu=generic" } else { "-mcpu=native" };
    let common = [&format!("-{level}"), &triple, cpu, "-relocation-model=pic"];
    let mut run =
        |tool, option, input: &str| run(invoker, tool, &[&common[..], &[option]].concat(), input.as_bytes());
    // Unoptimised, only coroutines need `opt`.
    let mut optimised = match level == OptLevel::O0 && !llvm_ir.contains("@llvm.coro.") {
        true => llvm_ir.to_owned(),
        false => run(opt, "-S", llvm_ir)?.text(),
    };
    let hook_counts = HOOKS.map(|(list, name)| expose(&mut optimised, list, &name.to_string_lossy()));
    let object = run(llc, "-filetype=obj", &optimised)?.output;
    Ok(Code { object, result, global_sizes: None, hook_counts })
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
