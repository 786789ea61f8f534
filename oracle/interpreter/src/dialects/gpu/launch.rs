//! Starting a kernel.

use mlir_hunt_ir::{Attribute, Op, Region, Value};

use super::block::run_block;
use super::ids::{Place, Sizes, coordinates};
use super::shared::WorkgroupMemory;
use super::streams::on_stream;
use crate::clock::Clock;
use crate::datum::Datum;
use crate::dialects::func::body_of;
use crate::machine::symbols_in;
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, undefined, unsupported};
use crate::race::Mode;
use crate::step::Step;
use crate::task::{Environment, Next};

/// The segments of operands that both ops have.
const GRID: usize = 1;
const BLOCK: usize = 4;
const CLUSTER: usize = 7;
const DYNAMIC_SHARED_BYTES: usize = 10;
/// And those that only `gpu.launch_func` has.
const ARGUMENTS: usize = 11;
const ASYNC_OBJECT: usize = 12;

pub struct Kernel<'a, 'm> {
    /// `gpu.launch`, or the function.
    pub op: &'m Op,
    pub body: &'m Region,
    pub captures: Environment,
    /// A thread's first arguments. The rest are attributions.
    pub arguments: &'a dyn Fn(&Place) -> Vec<Datum>,
}

/// `None` for sizes that the op leaves out.
fn sizes_at(step: &Step, first: usize) -> Checked<Option<[i64; 3]>> {
    let operands: Vec<Value> =
        (first..first + 3).filter_map(|segment| step.op.segment(segment)).flatten().copied().collect();
    Ok(step.indices(&operands)?.try_into().ok())
}

/// The documentation sets no limits, so these are CUDA's.
fn sizes(step: &Step) -> Checked<Sizes> {
    let (grid, block) = (sizes_at(step, GRID)?.or_unsupported()?, sizes_at(step, BLOCK)?.or_unsupported()?);
    let cluster = sizes_at(step, CLUSTER)?.unwrap_or([1; 3]);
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
        Ok(Sizes { grid, cluster, block })
    }
}

pub fn launch<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.use_kernels(Mode::Read)?;
    on_stream(step, |step| {
        let (op, captures, has_clusters) = (step.op, step.op.captures(), !step.segment(CLUSTER)?.is_empty());
        let arguments = |place: &Place| {
            let Sizes { grid, cluster, block } = place.sizes;
            let groups = [place.block, place.thread(), grid, block, place.cluster(), cluster];
            groups[..if has_clusters { 6 } else { 4 }]
                .iter()
                .flatten()
                .map(|&number| Datum::index(number))
                .collect()
        };
        let captures = captures.iter().copied().zip(step.get_all(&captures)?).collect();
        run_grid(step, sizes(step)?, &Kernel { op, body: step.region(0)?, captures, arguments: &arguments })
    })
}

pub fn launch_function<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.use_kernels(Mode::Read)?;
    on_stream(step, |step| {
        let (Attribute::Symbol(path), []) = (step.attribute("kernel", Some)?, step.segment(ASYNC_OBJECT)?)
        else {
            return unsupported("a launch on a stream object");
        };
        let symbols = symbols_in(step.symbol(&path[0])?);
        let function = *path.get(1).and_then(|name| symbols.get(&**name)).or_unsupported()?;
        let (sizes, arguments) = (sizes(step)?, step.get_all(step.segment(ARGUMENTS)?)?);
        check_known_sizes(function, sizes)?;
        let (body, captures) = (body_of(function).or_unsupported()?, Environment::default());
        step.world.gpu.symbols = Some(symbols);
        run_grid(step, sizes, &Kernel { op: function, body, captures, arguments: &|_| arguments.clone() })?;
        step.world.gpu.symbols = None;
        Ok(None)
    })
}

/// Of a kernel, or of a function that one calls.
pub fn check_known_sizes(function: &Op, sizes: Sizes) -> Checked<()> {
    for (name, value) in function.all_attributes() {
        let actual = match name.strip_prefix("gpu.").unwrap_or(name) {
            "known_grid_size" => sizes.grid,
            "known_block_size" => sizes.block,
            "known_cluster_size" => sizes.cluster,
            _ => continue,
        };
        if value.as_integers().is_some_and(|known| known != actual) {
            let name = name.trim_start_matches("gpu.");
            return undefined(format!("a kernel is launched with another size than its `{name}`"));
        }
    }
    Ok(())
}

/// No block is ordered with another.
fn run_grid<'m>(step: &mut Step<'_, 'm>, sizes: Sizes, kernel: &Kernel<'_, 'm>) -> Checked<Option<Datum>> {
    let is_unranked = |&value: &Value| {
        step.world.module.type_of(value).shaped().is_some_and(|shaped| shaped.dims.is_none())
    };
    if step.op.operands.iter().chain(kernel.captures.keys()).any(is_unranked) {
        return unsupported("an unranked memref as a kernel's argument, whose descriptor stays on the host");
    }
    let [blocks, threads] = [sizes.grid, sizes.block].map(|sizes| sizes.iter().product::<i64>());
    step.world.burn((blocks as u64).saturating_mul(threads as u64 * (4 + kernel.captures.len() as u64)))?;
    let dynamic_bytes = step.indices(step.segment(DYNAMIC_SHARED_BYTES)?)?.pop().unwrap_or(0);
    let (mut grid, mut start) = (std::mem::take(&mut step.task.strand), Clock::default());
    step.world.timeline.release(&mut grid, &mut start);
    for rank in 0..blocks {
        step.task.strand = step.world.timeline.start(start.clone());
        step.world.gpu.workgroup = WorkgroupMemory::new(dynamic_bytes);
        run_block(step, kernel, Place { sizes, block: coordinates(rank, sizes.grid), rank: 0 })?;
        super::shared::free_all(step)?;
        step.world.timeline.absorb(&step.task.strand, &mut grid);
    }
    step.task.strand = grid;
    Ok(None)
}
