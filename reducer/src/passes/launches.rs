//! Takes away what a launch and its kernel can do without.

use mlir_hunt_ir::{Attribute, Op, Value};

use crate::edit::{Change, Edit};
use crate::survey::Survey;

/// The segments of a launch's operands.
pub const CLUSTER: usize = 7;
const DYNAMIC_SHARED_BYTES: usize = 10;
pub const ARGUMENTS: usize = 11;
/// The arguments of `gpu.launch` that give ids and sizes, without clusters and with them.
pub const ID_COUNTS: [usize; 2] = [12, 18];
const WORKGROUP_COUNT: &str = "workgroup_attributions";
const PROMISES: [&str; 4] = ["upper_bound", "known_block_size", "known_grid_size", "known_cluster_size"];

pub fn id_count(launch: &Op) -> usize {
    ID_COUNTS[usize::from(launch.segment(CLUSTER).is_some_and(|size| !size.is_empty()))]
}

/// Each function in a `gpu.module`, with that module and the ops that launch it.
pub fn kernels<'m>(survey: &Survey<'m>) -> Vec<(&'m Op, &'m Op, Vec<&'m Op>)> {
    let launches: Vec<&Op> = survey.ops().filter(|op| op.is("gpu.launch_func")).collect();
    let mut kernels = Vec::new();
    for module in survey.ops().filter(|op| op.is("gpu.module")) {
        for function in module.blocks().flat_map(|block| &block.ops).filter(|op| op.is("gpu.func")) {
            let path = [module, function].map(|op| op.symbol_name().unwrap_or_default().into());
            let path = Attribute::Symbol(path.into());
            let own = launches.iter().copied().filter(|launch| launch.attribute("kernel") == Some(&path));
            kernels.push((module, function, own.collect()));
        }
    }
    kernels
}

fn arguments(op: &Op) -> &[Value] {
    op.blocks().next().map_or(&[], |entry| &entry.arguments)
}

pub fn drop_attributions(survey: &Survey) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in survey.ops().filter(|op| op.is("gpu.launch") || op.is("gpu.func")) {
        let first = op.function_type().map_or_else(|| id_count(op), |signature| signature.inputs.len());
        let in_workgroup = op.attribute(WORKGROUP_COUNT).and_then(Attribute::as_integer).unwrap_or(0);
        for (&attribution, position) in arguments(op).iter().skip(first).zip(0..) {
            let count_down =
                (position < in_workgroup).then(|| Change::CountDown(survey.site(op), WORKGROUP_COUNT));
            edits.push(count_down.into_iter().chain([Change::DropValue(attribution)]).collect());
        }
    }
    edits
}

pub fn drop_kernel_parameters(survey: &Survey) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (_, function, launches) in kernels(survey) {
        let count = function.function_type().map_or(0, |signature| signature.inputs.len());
        for (position, &parameter) in arguments(function).iter().enumerate().take(count) {
            let operands = launches.iter().filter_map(|launch| {
                Some(Change::DropOperand(
                    survey.site(launch),
                    launch.segment_ranges().nth(ARGUMENTS)?.nth(position)?,
                ))
            });
            edits.push(operands.chain([Change::DropValue(parameter)]).collect());
        }
    }
    edits
}

/// Clusters, dynamic memory, each size, and what is promised of the sizes.
pub fn simplify_sizes(survey: &Survey) -> Vec<Edit> {
    let mut edits = Vec::new();
    for launch in survey.ops().filter(|op| op.name.starts_with("gpu.launch")) {
        let site = survey.site(launch);
        let positions = |first, count| launch.segment_ranges().skip(first).take(count).flatten();
        for size in [2, 1] {
            edits.extend(
                positions(1, CLUSTER - 1)
                    .map(|position| vec![Change::SetOperandToConstant(site, position, size)]),
            );
        }
        edits.extend(
            positions(DYNAMIC_SHARED_BYTES, 1).map(|position| vec![Change::DropOperand(site, position)]),
        );
        let ids = arguments(launch)
            .iter()
            .take(id_count(launch))
            .skip(ID_COUNTS[0])
            .map(|&id| Change::DropValue(id));
        edits.push(
            positions(CLUSTER, 3).map(|position| Change::DropOperand(site, position)).chain(ids).collect(),
        );
    }
    for op in survey.ops().filter(|op| op.dialect() == "gpu") {
        let present = PROMISES.into_iter().filter(|name| op.attribute(name).is_some());
        edits.extend(present.map(|name| vec![Change::DropAttribute(survey.site(op), name.to_owned())]));
    }
    edits.retain(|edit| !edit.is_empty());
    edits
}

/// A fault that any shuffle shows is then one finding, and not one for each mode.
pub fn simplify_shuffles(survey: &Survey) -> Vec<Edit> {
    let plain = || Attribute::opaque("#gpu<shuffle_mode xor>");
    let shuffles = survey.ops().filter(|op| is_special_shuffle(op));
    shuffles.map(|op| vec![Change::SetAttribute(survey.site(op), "mode".to_owned(), plain())]).collect()
}

pub fn is_special_shuffle(op: &Op) -> bool {
    op.is("gpu.shuffle") && op.attribute("mode").is_some_and(|mode| mode.keywords().last() != Some("xor"))
}

/// Makes one op, or all of them, synchronous, or drops one dependency.
pub fn drop_tokens(survey: &Survey) -> Vec<Edit> {
    let is_token = |value: Value| survey.module.type_of(value).is_of_dialect("gpu");
    let (mut edits, mut all) = (Vec::new(), Vec::new());
    for op in survey.ops().filter(|op| op.dialect() == "gpu") {
        let dependencies = op.operands.iter().enumerate().filter(|&(_, &operand)| is_token(operand));
        edits.extend(dependencies.map(|(position, _)| vec![Change::DropOperand(survey.site(op), position)]));
        for &token in op.results.iter().filter(|&&result| is_token(result)) {
            edits.push(vec![Change::DropValue(token)]);
            all.push(Change::DropValue(token));
        }
    }
    edits.extend((!all.is_empty()).then_some(all));
    edits
}
