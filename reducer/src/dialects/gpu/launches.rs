//! Takes away what a launch can do without.

use mlir_hunt_ir::Op;
use mlir_hunt_ops::gpu::{AnyLaunch, Func, Kernel, Launch, LaunchArgument, LaunchSizes};
use mlir_hunt_ops::{OpExt, arith, gpu};

use super::is_own;
use crate::analysis::Analysis;
use crate::edit::{Change, Edit};

pub fn drop_attributions(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops() {
        let Some(kernel) = Kernel::of(op) else { continue };
        let count_down = || Change::update(analysis.site(op), count_one_less_in_workgroup);
        edits.extend(kernel.workgroup.iter().map(|&memory| vec![count_down(), Change::DropValue(memory)]));
        edits.extend(kernel.private.iter().map(|&memory| vec![Change::DropValue(memory)]));
    }
    edits
}

fn count_one_less_in_workgroup(op: &mut Op) {
    if let Some(count) = op.view().and_then(Launch::workgroup_count) {
        Launch::edit(op).map(|launch| launch.workgroup_count(count - 1));
    } else if let Some(count) = op.view().and_then(Func::workgroup_count) {
        Func::edit(op).map(|function| function.workgroup_count(count - 1));
    }
}

/// Clusters, dynamic memory, each size, and what is promised of the sizes.
pub fn simplify_sizes(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for launch in analysis.views::<AnyLaunch>() {
        let (site, sizes) = (analysis.site(&launch), launch.sizes());
        let resize = |change: fn(&mut LaunchSizes)| Change::update(site, move |op| resize(op, change));
        for size in [2, 1] {
            let positions = launch.grid_and_block_positions();
            edits.extend(positions.map(|position| vec![Change::SetOperandToConstant(site, position, size)]));
        }
        if sizes.dynamic_shared_memory.is_some() {
            edits.push(vec![resize(|sizes| sizes.dynamic_shared_memory = None)]);
        }
        if sizes.cluster.is_some() {
            let arguments = Kernel::of(&launch).map_or(&[][..], |kernel| kernel.arguments);
            let ids = [LaunchArgument::ClusterId, LaunchArgument::ClusterSize].map(|it| it.among(arguments));
            let dropped = ids.into_iter().flatten().flatten().map(Change::DropValue);
            edits.push(dropped.chain([resize(|sizes| sizes.cluster = None)]).collect());
        }
    }
    for op in analysis.ops().filter(|op| is_own(op)) {
        let present = gpu::SIZE_PROMISES.into_iter().filter(|name| op.attribute(name).is_some());
        edits.extend(present.map(|name| vec![Change::drop_attribute(analysis.site(op), name)]));
    }
    edits
}

fn resize(op: &mut Op, change: fn(&mut LaunchSizes)) {
    if let Some(mut sizes) = op.view().map(AnyLaunch::sizes) {
        change(&mut sizes);
        AnyLaunch::edit(op).map(|launch| launch.sizes(sizes));
    }
}

/// What a kernel still takes from the host after this is part of the fault.
pub fn sink_constants(analysis: &Analysis) -> Vec<Edit> {
    let sink = |launch: Launch| {
        let site = analysis.site(&launch);
        let definers = launch.captures().into_iter().filter_map(|value| analysis.definer(value));
        let constants = definers.filter(|op| op.isa::<arith::Constant>());
        constants.map(move |constant| vec![Change::SinkConstant(site, constant.clone())])
    };
    analysis.views().flat_map(sink).collect()
}
