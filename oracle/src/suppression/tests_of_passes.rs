//! The test of each suppression that is about one pass.

use itertools::Itertools;
use mlir_hunt_interpreter::{FaultKind, supports};
use mlir_hunt_ir::{Module, Op};

use super::{Blamed, WrongOutput};
use crate::expected::name_clash;
use crate::route::viewed_captures;
use crate::{Evidence, Kind};

pub fn stated_limit(it: &Blamed) -> Option<String> {
    const WORDS: [&str; 3] = ["not support", "not yet support", "unsupported"];
    let is_optional = it.case.route.offers(it.pass()) && !it.is_required();
    let is_stated = WORDS.iter().any(|words| it.finding.message.contains(words));
    (is_optional && it.finding.kind == Kind::Rejected && is_stated)
        .then(|| format!("it says \"{}\"", it.finding.message))
}

pub fn out_of_order(it: &Blamed) -> Option<String> {
    let name = it.case.route.too_early_for(&it.case.pipeline, it.step, it.input_ops)?;
    Some(format!("it runs before `{name}` is lowered"))
}

pub fn loose_code(it: &Blamed) -> Option<String> {
    (it.is_required()
        && it.finding.kind == Kind::InvalidIr
        && it.case.program.body().iter().any(is_loose_code))
    .then(|| "the program has code outside any function".to_owned())
}

fn is_loose_code(op: &Op) -> bool {
    op.symbol_name().is_none()
        && !op.regions.is_empty()
        && (!op.is("builtin.module") || op.blocks().flat_map(|block| &block.ops).any(is_loose_code))
}

pub fn op_not_on_target(it: &Blamed) -> Option<String> {
    let is_about_the_chip = ["sm_", "SM version"].iter().any(|words| it.finding.message.contains(words));
    (it.pass().name.ends_with("-attach-target") && is_about_the_chip)
        .then(|| "the program has an op that the target lacks".to_owned())
}

pub fn library_name(it: &Blamed) -> Option<String> {
    name_clash(&it.case.program).filter(|_| it.is_required())
}

pub fn op_outside_route(it: &Blamed) -> Option<String> {
    let name = it.input_ops.all.iter().find(|name| it.is_required() && !it.case.route.lowers_op(name))?;
    Some(format!("the route does not lower `{name}`"))
}

pub fn output_of_unknown_pass(it: &Blamed) -> Option<String> {
    let unknown = it.case.pipeline.passes[..it.step].iter().find(|pass| !it.case.route.offers(pass))?;
    (it.is_required() && it.finding.kind == Kind::Rejected)
        .then(|| format!("it refuses what `{}` made, which the route does not know", unknown.name))
}

pub fn unknown_op(it: &Blamed) -> Option<String> {
    let unknown =
        it.case.program.ops().find(|op| it.finding.kind == Kind::Rejected && !supports(&op.name))?;
    Some(format!("it refuses a program with `{}`, and may be right to", unknown.name))
}

fn uncovered(description: &str) -> String {
    format!("the route does not cover programs in which {description}")
}

/// What cannot be lowered is refused, or is left to meet lowered types. It never excuses a wrong result.
pub fn route_limit(it: &Blamed, input: &Module, name: Option<&str>) -> Option<String> {
    let converts_types = ["-to-llvm", "-to-nvvm"].iter().any(|end| it.pass().name.ends_with(end));
    if !it.has_refused() || it.finding.kind == Kind::InvalidIr && !converts_types {
        return None;
    }
    let mut limits = it.case.route.limits().filter(|limit| name.is_none_or(|name| limit.name() == name));
    limits
        .find(|limit| limit.holds(&it.case.program) || limit.holds(input))
        .map(|limit| uncovered(limit.description()))
}

pub fn stage_limit(it: &Blamed, input: &Module, name: Option<&str>) -> Option<String> {
    let limit =
        it.case.route.stage_limit(it.pass()).filter(|limit| name.is_none_or(|name| limit.name() == name))?;
    let explains = match limit.name() {
        "gpu-tokens-without-lowering" => it.has_refused(),
        "acc-needs-device" => it.finding.evidence == Evidence::Interpreter,
        _ => true,
    };
    (explains && limit.holds(input)).then(|| uncovered(limit.description()))
}

fn adds_launches(it: &WrongOutput) -> bool {
    let count = |module: &Module| module.ops().filter(|op| op.name.starts_with("gpu.launch")).count();
    it.pass.name.ends_with("-to-gpu") && count(it.after) > count(it.before)
}

pub fn mapped_host_code(it: &WrongOutput) -> Option<&'static str> {
    (matches!(it.fault, Some(FaultKind::HostOnly | FaultKind::Device)) && adds_launches(it))
        .then_some("it is given a loop that no device can run")
}

pub fn unchecked_sizes(it: &WrongOutput) -> Option<&'static str> {
    (it.fault == Some(FaultKind::Launch) && it.pass.name == "convert-affine-for-to-gpu")
        .then_some("it is given a loop without iterations")
}

pub fn awaited_twice(it: &WrongOutput) -> Option<&'static str> {
    // A task's dependencies have become the arguments of a call.
    let uses_up = |op: &&Op| op.name.starts_with("async.runtime.await") || op.is("func.call");
    let waits = it.before.ops().filter(uses_up).flat_map(|op| &op.operands);
    let additions =
        it.before.ops().filter(|op| op.is("async.runtime.add_to_group")).flat_map(|op| op.operands.first());
    let mut handles =
        waits.chain(additions).filter(|&&value| it.before.type_of(value).is_of_dialect("async"));
    (it.pass.name == "async-runtime-policy-based-ref-counting" && !handles.all_unique())
        .then_some("an earlier pass has left a handle that is awaited twice")
}

pub fn captured_views(it: &WrongOutput) -> Option<&'static str> {
    (!it.pass.name.contains("acc") && viewed_captures(it.before) != viewed_captures(it.after))
        .then_some("it changes which views an OpenACC region uses from outside")
}
