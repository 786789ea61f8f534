//! Starting a kernel.

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::gpu::{self, LaunchArgument, LaunchSizes};
use mlir_hunt_ops::spirv;

use super::WARP_SIZE;
use super::block::run_block;
use super::ids::{Sizes, ThreadPosition, coordinates};
use super::shared::WorkgroupMemory;
use super::streams::on_stream;
use crate::clock::Clock;
use crate::datum::Datum;
use crate::dialects::spirv::launch as converted;
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, undefined, unsupported};
use crate::race::Mode;
use crate::step::{Step, actor};
use crate::task::{Environment, Next};
use crate::world::symbols_in;

pub struct Launch<'a, 'm> {
    /// `gpu.launch`, or the function.
    pub op: &'m Op,
    pub code: gpu::Kernel<'m>,
    pub captures: Environment,
    /// A thread's first arguments. The rest are attributions.
    pub arguments: &'a dyn Fn(&ThreadPosition) -> Vec<Datum>,
}

/// A launch reads the kernels, and the end of the program writes them.
pub fn use_kernels(step: &mut Step, mode: Mode) -> Checked<()> {
    step.world.state.gpu.kernels.record(actor!(step), mode, "the kernels, which the end of `@main` unloads")
}

/// The documentation sets no limits, so these are CUDA's.
fn checked_sizes(step: &Step, sizes: LaunchSizes) -> Checked<Sizes> {
    let read =
        |[x, y, z]: [Value; 3]| -> Checked<_> { Ok([step.signed(x)?, step.signed(y)?, step.signed(z)?]) };
    let (grid, block) = (read(sizes.grid)?, read(sizes.block)?);
    let cluster = sizes.cluster.map_or(Ok([1; 3]), read)?;
    let fits = |sizes: [i64; 3], most: [i64; 3], in_all: i64| {
        (0..3).all(|axis| (1..=most[axis]).contains(&sizes[axis])) && sizes.iter().product::<i64>() <= in_all
    };
    let invalid =
        |what| fault(FaultKind::Device, format!("a kernel is launched with an invalid {what} size"));
    if grid.iter().chain(&block).any(|&size| size <= 0) {
        fault(FaultKind::Launch, "a kernel is launched with a size that is not positive")
    } else if !fits(grid, [i32::MAX.into(), 65535, 65535], i64::MAX) {
        invalid("grid")
    } else if !fits(block, [1024, 1024, 64], 1024) {
        invalid("block")
    } else if !fits(cluster, [8; 3], 8) || (0..3).any(|axis| grid[axis] % cluster[axis] != 0) {
        invalid("cluster")
    } else {
        let target = step.world.state.gpu.target.get_or_init(|| spirv::Target::of(step.world.module));
        let subgroup =
            Some(target.map_or(WARP_SIZE, |it| it.subgroup_size)).filter(|it| (1..=128).contains(it));
        Ok(Sizes { grid, cluster, block, subgroup: subgroup.or_unsupported()? })
    }
}

pub fn launch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: gpu::Launch = step.view()?;
    use_kernels(step, Mode::Read)?;
    on_stream(step, |step| {
        let (captures, operands) = (op.captures(), op.sizes());
        let arguments = |position: &ThreadPosition| {
            let kinds = LaunchArgument::all(operands.cluster.is_some()).iter();
            kinds.flat_map(|&kind| position.launch_argument(kind)).map(Datum::index).collect()
        };
        let captures = captures.iter().copied().zip(step.get_all(&captures)?).collect();
        let (sizes, code) = (checked_sizes(step, operands)?, gpu::Kernel::of(step.op).or_unsupported()?);
        let launch = Launch { op: step.op, code, captures, arguments: &arguments };
        run_grid(step, sizes, operands.dynamic_shared_memory, &launch)
    })
}

pub fn launch_function<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: gpu::LaunchFunc = step.view()?;
    use_kernels(step, Mode::Read)?;
    on_stream(step, |step| {
        if op.async_object().is_some() {
            return unsupported("a launch on a stream object");
        }
        let Some([module, name, ..]) = op.kernel() else { return None.or_unsupported() };
        let (kernels, operands) = (step.symbol(module)?, op.sizes());
        let conversion = converted::module_for(step, kernels);
        let symbols = symbols_in(conversion.unwrap_or(kernels));
        let function = *symbols.get(&**name).or_unsupported()?;
        let (mut sizes, mut arguments) =
            (checked_sizes(step, operands)?, step.get_all(op.kernel_operands())?);
        check_known_sizes(function, sizes)?;
        let code = match conversion {
            Some(conversion) => {
                sizes.block = converted::block_size(conversion, function)?;
                arguments = converted::bind(step, function, op.kernel_operands())?;
                converted::kernel(function)
            }
            None => gpu::Kernel::of_function(function),
        };
        let (code, captures) = (code.or_unsupported()?, Environment::default());
        step.world.device_symbols = Some(symbols);
        let launch = Launch { op: function, code, captures, arguments: &|_| arguments.clone() };
        run_grid(step, sizes, operands.dynamic_shared_memory, &launch)?;
        step.world.device_symbols = None;
        Ok(None)
    })
}

/// A function that a kernel calls may state the kernel's sizes too.
pub fn check_callee<'m>(step: &Step<'_, 'm>, function: &'m Op) -> Checked<&'m Op> {
    step.task
        .state
        .gpu
        .map_or(Ok(()), |position| check_known_sizes(function, position.sizes))
        .and(Ok(function))
}

fn check_known_sizes(function: &Op, sizes: Sizes) -> Checked<()> {
    if gpu::Kernel::of(function).is_some()
        && spirv::workgroup_size(function).is_some_and(|own| own != sizes.block)
    {
        return undefined("a kernel is launched with another size than its `spirv.entry_point_abi`");
    }
    let first_thread = ThreadPosition { sizes, block: [0; 3], rank: 0 };
    match gpu::known_sizes(function).find(|known| known.sizes != first_thread.launch_argument(known.of)) {
        Some(known) => undefined(format!("a kernel is launched with another size than its `{}`", known.name)),
        None => Ok(()),
    }
}

/// No block is ordered with another.
fn run_grid<'m>(
    step: &mut Step<'_, 'm>,
    sizes: Sizes,
    dynamic_bytes: Option<Value>,
    launch: &Launch<'_, 'm>,
) -> Checked<Option<Datum>> {
    let is_unranked =
        |&value: &Value| step.type_of(value).shaped().is_some_and(|shaped| shaped.dims.is_none());
    if step.op.operands.iter().chain(launch.captures.keys()).any(is_unranked) {
        return unsupported("an unranked memref as a kernel's argument, whose descriptor stays on the host");
    }
    let [blocks, threads] = [sizes.grid, sizes.block].map(|sizes| sizes.iter().product::<i64>());
    step.world
        .consume_fuel((blocks as u64).saturating_mul(threads as u64 * (4 + launch.captures.len() as u64)))?;
    let dynamic_bytes = dynamic_bytes.map_or(Ok(0), |bytes| step.signed(bytes))?;
    let (mut grid, mut start) = (std::mem::take(&mut step.task.strand), Clock::default());
    step.world.timeline.release(&mut grid, &mut start);
    for rank in 0..blocks {
        step.task.strand = step.world.timeline.start(start.clone());
        step.world.state.gpu.workgroup = WorkgroupMemory::new(dynamic_bytes);
        run_block(step, launch, ThreadPosition { sizes, block: coordinates(rank, sizes.grid), rank: 0 })?;
        super::shared::free_all(step)?;
        step.world.timeline.absorb(&step.task.strand, &mut grid);
    }
    step.task.strand = grid;
    Ok(None)
}
