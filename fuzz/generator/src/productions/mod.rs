//! The productions: one row and one small function for each thing that a program can be given.
//!
//! A function returns `None`, before it emits anything, where its thing does not fit.

pub mod acc;
mod affine;
mod arith;
pub mod asynchronous;
mod cf;
mod float;
pub mod func;
pub mod gpu;
pub mod memref;
mod offload;
mod parallel;
mod scf;
mod vector;
mod views;

use crate::Feature::{self, *};
use crate::Generator;

type Production = (Feature, usize, fn(&mut Generator) -> Option<()>);

/// The feature that allows it, its weight, and its function.
const PRODUCTIONS: &[Production] = &[
    (ArithBasic, 10, arith::basic),
    (ArithCompareSelect, 5, arith::compare_and_select),
    (ArithDivision, 4, arith::division),
    (ArithShifts, 3, arith::shift),
    (ArithFlags, 3, arith::flagged),
    (ArithExtended, 2, arith::extended),
    (ArithCasts, 4, arith::cast),
    (ArithFloat, 6, float::arithmetic),
    (ArithCasts, 3, float::cast),
    (MathExact, 3, float::math),
    (MathExact, 1, arith::bit_count),
    (IndexOps, 4, arith::index),
    (VectorOps, 6, vector::rearrange),
    (VectorOps, 5, vector::reduce),
    (VectorMemory, 3, vector::transfer),
    (CorePrints, 2, func::print),
    (MemrefBuffers, 4, memref::allocate),
    (MemrefBuffers, 6, memref::load),
    (MemrefBuffers, 9, memref::store),
    (MemrefAtomics, 5, memref::atomic),
    (MemrefCopy, 3, memref::copy),
    (MemrefViews, 4, views::subview),
    (MemrefViews, 2, views::cast),
    (MemrefViews, 3, views::reshape),
    (MemrefViews, 1, views::dim),
    (CfBranches, 4, cf::branch),
    (CfLoops, 3, cf::counted_loop),
    (CfAssert, 1, cf::true_assertion),
    (ScfIf, 6, scf::conditional),
    (ScfIf, 2, scf::twin_conditionals),
    (ScfSwitch, 2, scf::switch),
    (ScfFor, 6, scf::for_loop),
    (ScfWhile, 4, scf::while_loop),
    (ScfExecuteRegion, 2, scf::execute_region),
    (AffineMaps, 3, affine::apply),
    (AffineFor, 4, affine::for_loop),
    (AffineFor, 8, affine::access),
    (AffineFor, 5, affine::conditional),
    (FuncCalls, 4, func::call_new),
    (FuncCalls, 3, func::call_again),
    (ParallelLoops, 7, parallel::loops),
    (AsyncExecute, 22, asynchronous::tasks::execute),
    (AsyncFunctions, 8, asynchronous::tasks::call),
    (AsyncHandlesAcrossCalls, 8, func::call_with_handles),
    (AsyncAwaits, 7, asynchronous::await_any),
    (AsyncErrors, 12, asynchronous::assertion),
    (AsyncGroups, 6, asynchronous::groups::gather),
    (AsyncFanOut, 4, asynchronous::groups::fan_out),
    (AsyncPromises, 3, asynchronous::tasks::promise),
    (AsyncRelays, 10, asynchronous::relay::relay),
    (MemrefForwarding, 5, memref::store_then_load),
    (AsyncConditionalAwaits, 7, asynchronous::await_in_branch_first),
];

/// Those that only the host can have.
const ON_HOST: &[Production] = &[
    (GpuKernels, 45, gpu::launch::launch),
    (GpuTransfers, 10, gpu::transfers::upload),
    (GpuTransfers, 14, gpu::transfers::rearrange),
    (GpuTransfers, 5, gpu::transfers::download),
    (GpuTransfers, 3, gpu::transfers::unused_copy),
    (GpuCopiesToViews, 6, gpu::transfers::copy_to_view),
    (GpuRegisteredMemory, 7, gpu::transfers::register),
    (GpuSharedAllocations, 7, gpu::transfers::allocate_shared),
    (GpuViews, 5, gpu::transfers::view),
    (GpuWorkInTasks, 40, gpu::tasks::task),
    (TokenRedundantWaits, 3, gpu::launch::idle_launch),
    (TokenChains, 7, gpu::streams::wait),
    (TokenRedundantWaits, 7, gpu::streams::idle_wait),
    (TokenControlFlow, 10, gpu::streams::through_control_flow),
    (OffloadNests, 45, offload::parallel_nest),
    (OffloadAffineNests, 90, offload::affine_nest),
    (AccCompute, 45, acc::compute::construct),
    (AccCompute, 12, acc::variables::access),
    (AccDataRegions, 35, acc::data::region),
    (AccLifetimes, 30, acc::data::enter),
    (AccLifetimes, 8, acc::data::exit),
    (AccSpareUpdates, 12, acc::data::spare_update),
    (AccProcedures, 10, acc::data::call),
    (AccRuntimeDirectives, 5, acc::data::runtime_directive),
    (AccDeclare, 15, acc::declare::local),
    (AccDeclare, 25, acc::declare::global),
    (AccOrphans, 20, acc::unusual::orphans),
    (AccHostData, 15, acc::unusual::host_data),
    (AccPointers, 25, acc::pointers::attach),
];

/// Those that only the code of OpenACC's gangs and threads can have.
const IN_TEAMS: &[Production] = &[
    (AccCompute, 25, acc::loops::any_loop),
    (AccCompute, 25, acc::places::load),
    (AccCompute, 15, acc::places::store),
    (AccAtomics, 12, acc::atomics::commuting),
    (AccAtomics, 20, acc::atomics::alone),
    (AccUnstructuredLoops, 12, acc::loops::unstructured),
    (AccCache, 8, acc::places::cache),
    (AccGlobals, 4, acc::places::look_up),
    (AccRoutines, 20, acc::routines::call),
    (AccNestedConstructs, 20, acc::unusual::nested),
];

/// Those that only an explicit kernel can have.
const IN_KERNELS: &[Production] = &[
    (KernelIds, 14, gpu::ids::any),
    (KernelSharedMemory, 22, gpu::exchange::exchange),
    (KernelSharedMemory, 10, gpu::exchange::store),
    (KernelSharedMemory, 10, gpu::exchange::load),
    (KernelSharedMemory, 3, gpu::exchange::spare_barrier),
    (KernelAtomics, 8, gpu::exchange::atomic),
    (KernelAtomics, 8, memref::atomic),
    (GpuKernels, 8, memref::load),
    (KernelScans, 4, gpu::scans::scan),
    (KernelScans, 4, gpu::scans::tree_reduction),
    (KernelUniformControl, 12, gpu::uniform::uniform_loop),
    (KernelUniformControl, 7, gpu::uniform::uniform_branch),
    (KernelShuffles, 18, gpu::collectives::shuffle),
    (KernelAllReduce, 9, gpu::collectives::all_reduce),
    (KernelSubgroupReduce, 9, gpu::collectives::subgroup_reduce),
    (UnloweredOps, 10, gpu::collectives::broadcast),
    (UnloweredOps, 5, gpu::collectives::rotate),
    (KernelPrintf, 10, gpu::printf::printf),
];

pub fn produce(g: &mut Generator) {
    let local = match (g.context.is_on_device, g.context.is_in_kernel) {
        (false, _) => ON_HOST,
        (_, true) => IN_KERNELS,
        _ if g.context.team.is_some() => IN_TEAMS,
        _ => &[],
    };
    let enabled: Vec<&Production> =
        PRODUCTIONS.iter().chain(local).filter(|(feature, ..)| g.has(*feature)).collect();
    match g.gene.weighted(&enabled, |(_, weight, _)| *weight) {
        Some((feature, _, produce)) => {
            if produce(g).is_some() {
                g.used.insert(*feature);
            }
        }
        None => g.context.limit = 0,
    }
}
