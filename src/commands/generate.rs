//! `generate`.

use clap::ValueEnum;
use mlir_hunt_campaign::{Fit, check_features, program_for_seed};

use crate::arguments::Generate;
use crate::compilers;
use crate::outcome::{Outcome, Problem, Status};
use crate::terminal;

pub fn run(Generate { dialect, route, seed, ops }: Generate) -> Outcome {
    let (seed, mut oracle) = (seed.unwrap_or_else(super::seed_from_clock), compilers::oracle());
    let (flag, name, route) = match route.as_ref().zip(crate::files::route(route.as_deref())?) {
        Some((path, route)) => ("route", path.display().to_string(), route),
        None => {
            let name = dialect.to_possible_value().map(|it| it.get_name().to_owned());
            ("dialect", name.unwrap_or_default(), dialect.routes().swap_remove(0).0)
        }
    };
    check_features(&route)?;
    let fitted = Fit::probe(&mut oracle, std::slice::from_ref(&route))?.routes.swap_remove(0);
    let lacks =
        || format!("{} lacks a dialect that the route `{}` needs", oracle.compiler_name(), route.name());
    let route = fitted.ok_or_else(|| Problem::bad_input(lacks()))?;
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
