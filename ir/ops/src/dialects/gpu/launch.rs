//! Kernels, and the ops that launch them.

use std::borrow::BorrowMut;
use std::ops::Range;

use mlir_hunt_ir::{Block, Op, Region, Type, Value};

use crate::kinds::*;
use crate::{Builder, Drift, OpExt, View, function_body};

ops! {
    Func = "gpu.func" {
        traits(AutomaticAllocationScope, IsolatedFromAbove, Symbol)
        properties(
            signature = "function_type": Signature, known_block_size = "known_block_size": I32Array,
            known_grid_size = "known_grid_size": I32Array, known_cluster_size = "known_cluster_size": I32Array
        )
        discardable(
            sym_name = "sym_name": Text, is_kernel = "gpu.kernel": Unit,
            workgroup_count = "workgroup_attributions": I64
        )
        regions(body)
    }
    Launch = "gpu.launch" {
        traits(AutomaticAllocationScope)
        operands(
            async_dependencies: Variadic, grid_size_x: One, grid_size_y: One, grid_size_z: One,
            block_size_x: One, block_size_y: One, block_size_z: One, cluster_size_x: Optional,
            cluster_size_y: Optional, cluster_size_z: Optional, dynamic_shared_memory_size: Optional
        )
        properties(module = "module": FlatSymbol, function = "function": FlatSymbol)
        discardable(workgroup_count = "workgroup_attributions": I64)
        regions(body)
    }
    LaunchFunc = "gpu.launch_func" {
        operands(
            async_dependencies: Variadic, grid_size_x: One, grid_size_y: One, grid_size_z: One,
            block_size_x: One, block_size_y: One, block_size_z: One, cluster_size_x: Optional,
            cluster_size_y: Optional, cluster_size_z: Optional, dynamic_shared_memory_size: Optional,
            kernel_operands: Variadic, async_object: Optional
        )
        properties(kernel = "kernel": SymbolPath)
    }
}

interfaces! {
    /// A launch of either kind.
    AnyLaunch: Launch, LaunchFunc {
        operands(
            async_dependencies: Variadic, grid_size_x: One, grid_size_y: One, grid_size_z: One,
            block_size_x: One, block_size_y: One, block_size_z: One, cluster_size_x: Optional,
            cluster_size_y: Optional, cluster_size_z: Optional, dynamic_shared_memory_size: Optional
        )
    }
}

/// What a launch says of its threads and their memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchSizes {
    pub grid: [Value; 3],
    pub block: [Value; 3],
    pub cluster: Option<[Value; 3]>,
    pub dynamic_shared_memory: Option<Value>,
}

macro_rules! sizes {
    ($($view:ident),+) => {$(
        impl $view<'_> {
            pub fn sizes(self) -> LaunchSizes {
                let cluster = || Some([self.cluster_size_x()?, self.cluster_size_y()?, self.cluster_size_z()?]);
                LaunchSizes {
                    grid: [self.grid_size_x(), self.grid_size_y(), self.grid_size_z()],
                    block: [self.block_size_x(), self.block_size_y(), self.block_size_z()],
                    cluster: cluster(),
                    dynamic_shared_memory: self.dynamic_shared_memory_size(),
                }
            }
        }

        impl<O: BorrowMut<Op>> Builder<$view<'static>, O> {
            pub fn sizes(self, sizes: LaunchSizes) -> Self {
                let cluster = |axis: usize| sizes.cluster.map(|cluster| cluster[axis]);
                (self.grid_size_x(sizes.grid[0]).grid_size_y(sizes.grid[1]).grid_size_z(sizes.grid[2]))
                    .block_size_x(sizes.block[0])
                    .block_size_y(sizes.block[1])
                    .block_size_z(sizes.block[2])
                    .cluster_size_x(cluster(0))
                    .cluster_size_y(cluster(1))
                    .cluster_size_z(cluster(2))
                    .dynamic_shared_memory_size(sizes.dynamic_shared_memory)
            }
        }
    )+};
}

sizes!(Launch, LaunchFunc, AnyLaunch);

/// What the first arguments of `gpu.launch`'s body hold, three at a time, in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LaunchArgument {
    BlockId,
    ThreadId,
    GridSize,
    BlockSize,
    ClusterId,
    ClusterSize,
}

impl LaunchArgument {
    pub fn all(has_clusters: bool) -> &'static [Self] {
        const ALL: [LaunchArgument; 6] = {
            use LaunchArgument::*;
            [BlockId, ThreadId, GridSize, BlockSize, ClusterId, ClusterSize]
        };
        if has_clusters { &ALL } else { &ALL[..Self::ClusterId as usize] }
    }

    /// How many arguments those are. Each is an `index`.
    pub fn count(has_clusters: bool) -> usize {
        3 * Self::all(has_clusters).len()
    }

    /// Picks it, for each axis, from those arguments.
    pub fn among(self, ids_and_sizes: &[Value]) -> Option<[Value; 3]> {
        ids_and_sizes.as_chunks().0.get(self as usize).copied()
    }
}

/// The code that each thread runs: that of a `gpu.launch`, or of a `gpu.func`.
#[derive(Clone, Copy, Debug)]
pub struct Kernel<'a> {
    pub body: &'a Region,
    /// The first arguments of the body: a launch's ids and sizes, or a function's parameters.
    pub arguments: &'a [Value],
    /// The next, which are the memory of a block.
    pub workgroup: &'a [Value],
    /// The last, which are the memory of a thread.
    pub private: &'a [Value],
}

impl<'a> Kernel<'a> {
    pub fn of(op: &'a Op) -> Option<Self> {
        let (body, count, in_workgroup) = if let Some(launch) = op.view::<Launch>() {
            (
                launch.body(),
                LaunchArgument::count(launch.cluster_size_x().is_some()),
                launch.workgroup_count(),
            )
        } else {
            let function = Func::of(op)?;
            (function.body(), function.signature()?.inputs.len(), function.workgroup_count())
        };
        let (arguments, attributions) = body.blocks.first()?.arguments.split_at_checked(count)?;
        let (workgroup, private) = attributions.split_at_checked(in_workgroup.unwrap_or(0) as usize)?;
        Some(Self { body, arguments, workgroup, private })
    }
}

impl<'a> Kernel<'a> {
    /// Of what a `gpu.launch_func` names. A function of another dialect has no attributions.
    pub fn of_function(function: &'a Op) -> Option<Self> {
        if function.isa::<Func>() {
            return Self::of(function);
        }
        let body = function_body(function)?;
        Some(Self { body, arguments: &body.blocks[0].arguments, workgroup: &[], private: &[] })
    }
}

impl AnyLaunch<'_> {
    /// Where the sizes of the grid and of a block lie among the operands.
    pub fn grid_and_block_positions(self) -> Range<usize> {
        let start = self.async_dependencies().len();
        start..start + 6
    }
}

impl LaunchSizes {
    /// Those of the ids and sizes that the body of a `gpu.launch` with these sizes takes.
    pub fn argument_types(self) -> Vec<Type> {
        vec![Type::Index; LaunchArgument::count(self.cluster.is_some())]
    }
}

impl<O: BorrowMut<Op>> Builder<Launch<'static>, O> {
    /// Adds them to a body whose arguments so far are its attributions.
    pub fn ids_and_sizes(mut self, arguments: &[Value]) -> Self {
        if let Some(entry) = self.op_mut().blocks_mut().next() {
            entry.arguments.splice(..0, arguments.iter().copied());
        }
        self
    }
}

impl Builder<Launch<'static>> {
    /// Sets a body of one block, with the memory of a block and none of a thread's own.
    pub fn kernel(self, ids_and_sizes: &[Value], workgroup: &[Value], ops: Vec<Op>) -> Self {
        let arguments = [ids_and_sizes, workgroup].concat();
        self.body(Block { arguments, ops }).workgroup_count(workgroup.len() as i64)
    }
}

pub(super) const DRIFT: &[Drift] = &[
    Drift::Sample(
        "func.func @launch(%n: index, %bytes: i32) {
          %first = gpu.wait async
          %second = gpu.launch async [%first] clusters(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
              blocks(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) threads(%m, %o, %p) in (%q = %n, %r = %n, %s = %n)
              dynamic_shared_memory_size %bytes workgroup(%shared : memref<1xi32, #gpu.address_space<workgroup>>) {
            gpu.barrier
            gpu.terminator
          }
          return
        }",
    ),
    Drift::Sample(
        "module attributes {gpu.container_module} {
          gpu.module @kernels {
            gpu.func @kernel(%x: i32) workgroup(%shared : memref<1xi32, #gpu.address_space<workgroup>>) kernel {
              gpu.return
            }
          }
          func.func @launch(%n: index, %x: i32) {
            %first = gpu.wait async
            %second = gpu.launch_func async [%first] @kernels::@kernel clusters in (%n, %n, %n) blocks in (%n, %n, %n)
                threads in (%n, %n, %n) dynamic_shared_memory_size %x args(%x : i32)
            return
          }
        }",
    ),
    Drift::Promise { op: Launch::NAME, property: "cooperative" },
];
