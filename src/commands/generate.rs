//! `generate`.

use mlir_hunt_campaign::{Capabilities, check_features, program_for_seed};

use crate::arguments::Generate;
use crate::compilers;
use crate::outcome::{Outcome, Problem, Status};
use crate::terminal;

pub fn run(Generate { dialect, route, seed, ops }: Generate) -> Outcome {
    let (seed, mut oracle) = (seed.unwrap_or_else(super::seed_from_clock), compilers::oracle());
    let (flag, name, routes) = match route {
        Some(path) => ("route", path.display().to_string(), vec![crate::files::route(&path)?]),
        None => ("dialect", dialect.name.to_owned(), dialect.routes),
    };
    let fitted = Capabilities::probe(&mut oracle, &routes)?.routes.into_iter().flatten().next();
    let lacks = || format!("{} lacks a dialect that `{name}` needs", oracle.compiler_name());
    let route = fitted.ok_or_else(|| Problem::bad_input(lacks()))?;
    check_features(&route)?;
    let has_libdevice = compilers::worker().libdevice.is_some() && oracle.toolchain().is_none();
    let program = program_for_seed(&route, seed, ops as usize, has_libdevice);
    let text = oracle.show(&program.module, &[]);
    let text = text.map_err(|error| {
        Problem::internal(format!("the program for seed {seed} does not verify: {error}"))
    })?;
    terminal::print(&format!(
        "// mlir-hunt generate --{flag} {} --seed {seed} --ops {ops}\n{text}",
        name.escape_debug()
    ))
    .map(|()| Status::Fine)
}
