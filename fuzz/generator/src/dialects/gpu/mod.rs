//! `gpu`.
//!
//! On the host, each run of ops on a stream is a task to [`ordering`](crate::ordering), and a token is its handle. A
//! kernel is concurrent with itself, so it reads outer buffers, or updates them atomically, as a parallel loop does.
//! Its threads communicate through [arrays](exchange), and each ends by storing a digest of its work.

pub mod bench;
mod collectives;
pub mod contractions;
mod exchange;
mod ids;
mod launch;
mod memories;
mod offload;
mod printf;
pub mod product;
mod scans;
pub mod shape;
mod streams;
mod tasks;
mod transfers;
mod uniform;
mod wmma;

use mlir_hunt_ir::Value;

use self::exchange::Array;
use self::shape::Shape;
use self::streams::Token;
use crate::Feature;
use crate::buffer::Buffer;
use crate::context::Context;
use crate::dialect::{Dialect, Scoped};
use crate::production::{Produce, Production, on_host};

features! {
    GPU_KERNELS = "gpu-kernels", 8 in 8;
    GPU_OUTLINED_KERNELS = "gpu-outlined-kernels", 4 in 8;
    GPU_TRANSFERS = "gpu-transfers", 6 in 8;
    GPU_REGISTERED_MEMORY = "gpu-registered-memory", 4 in 8;
    GPU_SHARED_ALLOCATIONS = "gpu-shared-allocations", 4 in 8;
    GPU_VIEWS = "gpu-views", 4 in 8;
    GPU_COPIES_TO_VIEWS = "gpu-copies-to-views", 1 in 8;
    GPU_WORK_IN_TASKS = "gpu-work-in-tasks", 4 in 8;
    /// Ops that become calls into libdevice.
    GPU_LIBDEVICE = "gpu-libdevice", 8 in 8, needs_libdevice;
    KERNEL_GRIDS = "kernel-grids", 4 in 8;
    KERNEL_ODD_BLOCKS = "kernel-odd-blocks", 4 in 8;
    KERNEL_CLUSTERS = "kernel-clusters", 2 in 8;
    KERNEL_IDS = "kernel-ids", 6 in 8;
    KERNEL_UPPER_BOUNDS = "kernel-upper-bounds", 4 in 8;
    KERNEL_SHARED_MEMORY = "kernel-shared-memory", 6 in 8;
    KERNEL_DYNAMIC_SHARED_MEMORY = "kernel-dynamic-shared-memory", 2 in 8;
    KERNEL_GLOBAL_EXCHANGES = "kernel-global-exchanges", 4 in 8;
    KERNEL_PRIVATE_MEMORY = "kernel-private-memory", 4 in 8;
    KERNEL_SCANS = "kernel-scans", 4 in 8;
    KERNEL_ATOMICS = "kernel-atomics", 4 in 8;
    KERNEL_BARRIER_HELPERS = "kernel-barrier-helpers", 4 in 8;
    KERNEL_UNIFORM_CONTROL = "kernel-uniform-control", 4 in 8;
    KERNEL_SHUFFLES = "kernel-shuffles", 4 in 8;
    KERNEL_NARROW_SHUFFLES = "kernel-narrow-shuffles", 4 in 8;
    KERNEL_IDLE_LANES = "kernel-idle-lanes", 1 in 8;
    KERNEL_ALL_REDUCE = "kernel-all-reduce", 4 in 8;
    KERNEL_SUBGROUP_REDUCE = "kernel-subgroup-reduce", 2 in 8;
    KERNEL_COLLECTIVES_OF_ANY_TYPE = "kernel-collectives-of-any-type", 1 in 8;
    KERNEL_PRINTF = "kernel-printf", 2 in 8;
    TOKEN_CHAINS = "token-chains", 4 in 8;
    TOKEN_FORKS = "token-forks", 4 in 8;
    TOKEN_REDUNDANT_WAITS = "token-redundant-waits", 4 in 8;
    TOKEN_CONTROL_FLOW = "token-control-flow", 2 in 8;
    UNLOWERED_TOKENS = "unlowered-tokens", 8 in 8;
    UNLOWERED_OPS = "unlowered-ops", 6 in 8;
    OFFLOAD_NESTS = "offload-nests", 8 in 8;
    OFFLOAD_AFFINE_NESTS = "offload-affine-nests", 2 in 8;
    OFFLOAD_REDUCTIONS = "offload-reductions", 4 in 8;
    OFFLOAD_TRIANGLES = "offload-triangles", 4 in 8;
    OFFLOAD_EFFECTS_BETWEEN_LEVELS = "offload-effects-between-levels", 4 in 8;
    /// A launch that has dependencies and returns no token.
    UNLOWERED_BLOCKING_LAUNCHES = "unlowered-blocking-launches", 8 in 8;
    MATRIX_ARITH_INDICES = "matrix-arith-indices", 1 in 8;
    MATRIX_GRIDS = "matrix-grids", 3 in 8;
    MATRIX_LOOPS = "matrix-loops", 5 in 8;
    MATRIX_MARGINS = "matrix-margins", 5 in 8;
    MATRIX_TRANSPOSES = "matrix-transposes", 5 in 8;
    MATRIX_TYPES = "matrix-types", 4 in 8;
    MATRIX_SHARED_MEMORY = "matrix-shared-memory", 5 in 8;
    MATRIX_ATTRIBUTIONS = "matrix-attributions", 4 in 8;
    /// Shared memory is a `memref.alloc`, as `nvgpu-optimize-shared-memory` wants it.
    SWIZZLE_ALLOCATIONS = "swizzle-allocations", 8 in 8;
    WMMA_OPS = "wmma-ops", 8 in 8;
    WMMA_CONTRACTIONS = "wmma-contractions", 6 in 8;
    WMMA_ANY_ELEMENTWISE = "wmma-any-elementwise", 1 in 8;
}

const PRODUCTIONS: &[Production] = &[
    on_host(GPU_KERNELS, 45, launch::launch),
    on_host(GPU_TRANSFERS, 10, transfers::upload),
    on_host(GPU_TRANSFERS, 14, transfers::rearrange),
    on_host(GPU_TRANSFERS, 5, transfers::download),
    on_host(GPU_TRANSFERS, 3, transfers::unused_copy),
    on_host(GPU_COPIES_TO_VIEWS, 6, transfers::copy_to_view),
    on_host(GPU_REGISTERED_MEMORY, 7, transfers::register),
    on_host(GPU_SHARED_ALLOCATIONS, 7, transfers::allocate_shared),
    on_host(GPU_VIEWS, 5, transfers::view),
    on_host(GPU_WORK_IN_TASKS, 40, tasks::task),
    on_host(TOKEN_REDUNDANT_WAITS, 3, launch::idle_launch),
    on_host(TOKEN_CHAINS, 7, streams::wait),
    on_host(TOKEN_REDUNDANT_WAITS, 7, streams::idle_wait),
    on_host(TOKEN_CONTROL_FLOW, 10, streams::through_control_flow),
    on_host(OFFLOAD_NESTS, 45, offload::parallel_nest),
    on_host(OFFLOAD_AFFINE_NESTS, 90, offload::affine_nest),
    on_host(WMMA_OPS, 60, wmma::kernel),
    on_host(WMMA_CONTRACTIONS, 60, contractions::for_wmma),
    in_kernel(KERNEL_IDS, 14, ids::any),
    in_kernel(KERNEL_SHARED_MEMORY, 22, exchange::exchange),
    in_kernel(KERNEL_SHARED_MEMORY, 10, exchange::store),
    in_kernel(KERNEL_SHARED_MEMORY, 10, exchange::load),
    in_kernel(KERNEL_SHARED_MEMORY, 3, exchange::spare_barrier),
    in_kernel(KERNEL_ATOMICS, 8, exchange::atomic),
    in_kernel(KERNEL_ATOMICS, 8, super::memref::atomic),
    in_kernel(GPU_KERNELS, 8, super::memref::load),
    in_kernel(KERNEL_SCANS, 4, scans::scan),
    in_kernel(KERNEL_SCANS, 4, scans::tree_reduction),
    in_kernel(KERNEL_UNIFORM_CONTROL, 12, uniform::uniform_loop),
    in_kernel(KERNEL_UNIFORM_CONTROL, 7, uniform::uniform_branch),
    in_kernel(KERNEL_SHUFFLES, 18, collectives::shuffle),
    in_kernel(KERNEL_ALL_REDUCE, 9, collectives::all_reduce),
    in_kernel(KERNEL_SUBGROUP_REDUCE, 9, collectives::subgroup_reduce),
    in_kernel(UNLOWERED_OPS, 10, collectives::broadcast),
    in_kernel(UNLOWERED_OPS, 5, collectives::rotate),
    in_kernel(KERNEL_PRINTF, 10, printf::printf),
];

pub const DIALECT: Dialect = Dialect {
    features: FEATURES,
    productions: PRODUCTIONS,
    device_work: &[GPU_KERNELS, OFFLOAD_NESTS, OFFLOAD_AFFINE_NESTS, WMMA_OPS, WMMA_CONTRACTIONS],
    fallback_device_work: &[
        (GPU_KERNELS, launch::launch),
        (OFFLOAD_NESTS, offload::parallel_nest),
        (WMMA_OPS, wmma::kernel),
    ],
    provides_math_library: |g| g.tries(GPU_LIBDEVICE, 1),
    pass_arguments: exchange::pass_arrays,
    finish_work: |g| g.finish_gpu_work(),
    ..Dialect::EMPTY
};

const fn in_kernel(feature: Feature, weight: usize, produce: Produce) -> Production {
    Production { fits: Context::is_in_kernel, feature, weight, produce }
}

/// The one that is being written, or else the last.
pub type ProgramState = Kernel;

#[derive(Default)]
pub struct Kernel {
    shape: Shape,
    /// The one thread that may print, by its rank in the grid.
    printer: Option<i64>,
    uses: exchange::Uses,
}

#[derive(Default)]
pub struct ScopeState {
    /// Those that kernels can reach.
    buffers: Vec<Buffer>,
    tokens: Vec<Token>,
    own: Own,
    arrays: Vec<Array>,
    /// The arguments of the enclosing `gpu.launch`, if they are visible.
    launch_arguments: Vec<Value>,
    /// Whether this is a kernel's own code, and not a function that it calls.
    is_kernel_body: bool,
}

/// What a scope must see to when it ends.
#[derive(Default)]
pub struct Own {
    first_buffer: usize,
    first_token: usize,
    allocations: Vec<Buffer>,
    /// As unranked memrefs.
    registrations: Vec<Value>,
}

impl Scoped for ScopeState {
    type Outer = Own;

    fn enter(&mut self) -> Own {
        let (first_buffer, first_token) = (self.buffers.len(), self.tokens.len());
        std::mem::replace(&mut self.own, Own { first_buffer, first_token, ..Own::default() })
    }

    fn leave(&mut self, outer: Own) {
        let inner = std::mem::replace(&mut self.own, outer);
        self.buffers.truncate(inner.first_buffer);
        self.tokens.truncate(inner.first_token);
    }
}
