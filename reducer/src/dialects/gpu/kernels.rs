//! Kernels that are outlined into a `gpu.module`.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::gpu::{Func, Kernel, Launch, LaunchFunc, ModuleOp, Return, Terminator};

use crate::analysis::Analysis;
use crate::edit::{Change, Edit, positions};
use crate::interfaces::regions::rename_terminators;

struct Outlined<'m> {
    module: ModuleOp<'m>,
    function: Func<'m>,
    launches: Vec<LaunchFunc<'m>>,
}

fn members(module: ModuleOp<'_>) -> impl Iterator<Item = &Op> {
    module.body().blocks.iter().flat_map(|block| &block.ops)
}

fn outlined<'m>(analysis: &Analysis<'m>) -> Vec<Outlined<'m>> {
    let launches: Vec<LaunchFunc> = analysis.views().collect();
    let mut kernels = Vec::new();
    for module in analysis.views::<ModuleOp>() {
        for function in members(module).filter_map(Op::view::<Func>) {
            let path = [module.sym_name(), function.sym_name()].map(|name| name.unwrap_or_default().into());
            let own = launches.iter().copied().filter(|launch| launch.kernel() == Some(&path));
            kernels.push(Outlined { module, function, launches: own.collect() });
        }
    }
    kernels
}

pub fn drop_kernel_parameters(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for Outlined { function, launches, .. } in outlined(analysis) {
        let Some(kernel) = Kernel::of(&function) else { continue };
        for (index, &parameter) in kernel.arguments.iter().enumerate() {
            let operands = launches.iter().filter_map(|launch| {
                let position = positions(launch.kernel_operands(), &launch.operands).nth(index)?;
                Some(Change::DropOperand(analysis.site(launch), position))
            });
            edits.push(operands.chain([Change::DropValue(parameter)]).collect());
        }
    }
    edits
}

/// Moves the code of a kernel that is launched once into its launch.
pub fn inline_kernels(analysis: &Analysis) -> Vec<Edit> {
    outlined(analysis).into_iter().filter_map(|kernel| inline(analysis, kernel)).collect()
}

fn inline(analysis: &Analysis, Outlined { module, function, launches }: Outlined) -> Option<Edit> {
    let [launch] = launches[..] else { return None };
    let (parameters, workgroup_count) = (Kernel::of(&function)?.arguments, function.workgroup_count()?);
    let mut edit: Edit = parameters
        .iter()
        .zip(launch.kernel_operands())
        .map(|(&old, &new)| Change::Replace(old, new))
        .collect();

    // Outlining has left a copy of some of the helpers on the host.
    let is_missing = |op: &&Op| {
        !op.isa::<Func>() && op.symbol_name().and_then(|name| analysis.module.symbol(name)).is_none()
    };
    edit.push(Change::Splice(analysis.site(&module), members(module).filter(is_missing).cloned().collect()));

    let mut body = function.body().clone();
    body.blocks.first_mut()?.arguments.retain(|argument| !parameters.contains(argument));
    rename_terminators(&mut body, Return::NAME, Terminator::NAME);
    let (sizes, dependencies, results) =
        (launch.sizes(), launch.async_dependencies().to_vec(), launch.results.clone());
    let build = move |ids_and_sizes: &[Value]| {
        let launch = Launch::build().async_dependencies(&dependencies).sizes(sizes).results(&results);
        launch.workgroup_count(workgroup_count).body(body.clone()).ids_and_sizes(ids_and_sizes).finish()
    };
    edit.push(Change::build(analysis.site(&launch), sizes.argument_types(), build));
    Some(edit)
}
