//! Reasons why a pass that failed, or whose output misbehaves, is not to blame.

use itertools::Itertools;
use mlir_hunt_compiler::{Driver, Failure, Form, OpNames};
use mlir_hunt_interpreter::supports;
use mlir_hunt_ir::{Module, Op};

use crate::expected::name_clash;
use crate::lowering::first_failure;
use crate::own_steps::run_pass;
use crate::pipeline::SERIALISATION;
use crate::route::has_foreign_target;
use crate::subject::announce;
use crate::{Case, Error, Evidence, Finding, Kind, Pass, Verdict};

/// Serialisation needs a module with a target to show whether it finds NVIDIA's tools.
pub fn trial_program(pass: &Pass) -> &'static [u8] {
    if pass.name == SERIALISATION {
        b"gpu.module @empty [#nvvm.target] {}"
    } else {
        b"func.func @main() { return }"
    }
}

/// Fails if MLIR does not know the pass, or if that refuses even an empty program: it is then nested or set up wrongly.
pub fn check_usable(compiler: &mut Driver, pass: &Pass) -> Result<(), Error> {
    let serialises = pass.name == SERIALISATION;
    announce(compiler, std::slice::from_ref(pass));
    compiler.load(trial_program(pass))?;
    match run_pass(compiler, pass) {
        Err(failure @ (Failure::BadPipeline(_) | Failure::Refused(_))) => {
            let is_misplaced = pass.anchors.is_empty() && failure.to_string().contains("PassManager");
            let hint = match (is_misplaced, serialises) {
                (true, _) => format!(" Try `func.func({pass})`."),
                (_, true) => " The simulator takes `format=isa`, which needs no CUDA toolkit.".to_owned(),
                _ => String::new(),
            };
            Err(Error::input(format!("cannot use the pass `{pass}`: {failure}{hint}")))
        }
        Err(failure @ Failure::Broken(_)) => Err(failure.into()),
        _ => Ok(()),
    }
}

/// The verdict on a finding against the pass at `step`, whose input had ops of these names. This uses up the module
/// that the compiler holds.
pub fn weigh(
    compiler: &mut Driver,
    case: &Case,
    step: usize,
    input_ops: &OpNames,
    finding: Finding,
) -> Result<Verdict, Error> {
    let (pass, has_died) = (
        &case.pipeline.passes[step],
        finding.evidence == Evidence::Pass && matches!(finding.kind, Kind::Crash | Kind::Hang),
    );
    let stage_limit = case.route.stage_limit(pass);
    let excuse = match finding.evidence {
        Evidence::Pass if !has_died => {
            stated_limit(case, pass, &finding).or_else(|| unfit_input(case, step, input_ops, finding.kind))
        }
        _ => None,
    };
    let unjudged = |why: String| Ok(Verdict::unsupported(format!("`{}` is not judged: {why}", finding.pass)));
    if let Some(why) = excuse {
        return unjudged(why);
    } else if !case.route.requires_like(pass) || has_died && stage_limit.is_none() {
        return Ok(finding.into());
    }
    // The pass has changed its input, so that is made again.
    // One before it that reads freed or uninitialised memory may fail only this time, and is then the first at fault.
    let earlier = first_failure(compiler, &case.program, &case.pipeline.passes[..step])?;
    if !matches!(earlier, Verdict::Ok) {
        return Ok(earlier);
    }
    let input = compiler.module(Form::Generic)?;
    if pass.name == SERIALISATION && !has_foreign_target(&input) {
        check_targets(compiler, pass, &input)?;
    }
    let route_limit = || case.route.limit_hit(&case.program).or_else(|| case.route.limit_hit(&input));
    let stage_limit = stage_limit.filter(|limit| limit.holds(&input)).map(|limit| limit.description());
    match stage_limit.or_else(|| route_limit().filter(|_| !has_died)) {
        Some(limit) => unjudged(format!("the route does not cover programs in which {limit}")),
        None => Ok(finding.into()),
    }
}

/// Fails if a target is set up so that not even an empty function can be compiled for it.
fn check_targets(compiler: &mut Driver, pass: &Pass, input: &Module) -> Result<(), Error> {
    for targets in input.body().iter().filter_map(|op| op.attribute("targets")).unique() {
        compiler.load(
            format!("gpu.module @empty {targets} {{ llvm.func @nothing() {{ llvm.return }} }}").as_bytes(),
        )?;
        if let Err(failure @ (Failure::Refused(_) | Failure::Crash(_))) = run_pass(compiler, pass) {
            return Err(Error::input(format!("cannot use the target {targets}: {failure}")));
        }
    }
    Ok(())
}

/// Nothing needs a route's optional pass to take every program, so it may say what it does not.
fn stated_limit(case: &Case, pass: &Pass, finding: &Finding) -> Option<String> {
    const WORDS: [&str; 3] = ["not support", "not yet support", "unsupported"];
    let is_optional = case.route.offers(pass) && !case.route.requires_like(pass);
    let is_stated = WORDS.iter().any(|words| finding.message.contains(words));
    (is_optional && finding.kind == Kind::Rejected && is_stated)
        .then(|| format!("it says \"{}\"", finding.message))
}

fn unfit_input(case: &Case, step: usize, input_ops: &OpNames, kind: Kind) -> Option<String> {
    let Case { route, pipeline, program, .. } = case;
    let (is_required, is_refusal) = (route.requires_like(&pipeline.passes[step]), kind == Kind::Rejected);
    if let Some(name) = route.too_early_for(pipeline, step, input_ops) {
        Some(format!("it runs before `{name}` is lowered"))
    } else if is_required && kind == Kind::InvalidIr && program.body().iter().any(is_loose_code) {
        Some("the program has code outside any function".to_owned())
    } else if kind == Kind::InvalidIr && pipeline.passes[step].name.ends_with("-attach-target") {
        Some("the program has an op that the target lacks".to_owned())
    } else if let Some(clash) = name_clash(program).filter(|_| is_required) {
        Some(clash)
    } else if let Some(name) = input_ops.all.iter().find(|name| is_required && !route.lowers_op(name)) {
        Some(format!("the route does not lower `{name}`"))
    } else if let Some(pass) =
        pipeline.passes[..step].iter().find(|pass| is_required && is_refusal && !route.offers(pass))
    {
        Some(format!("it refuses what `{}` made, which the route does not know", pass.name))
    } else {
        // Of ops that we do not know, a refusal may be the pass's proper diagnosis.
        let unknown = program.ops().find(|op| is_refusal && !supports(&op.name))?;
        Some(format!("it refuses a program with `{}`, and may be right to", unknown.name))
    }
}

/// A module has one block, so control flow cannot be lowered in it.
fn is_loose_code(op: &Op) -> bool {
    op.symbol_name().is_none()
        && !op.regions.is_empty()
        && (!op.is("builtin.module") || op.blocks().flat_map(|block| &block.ops).any(is_loose_code))
}
