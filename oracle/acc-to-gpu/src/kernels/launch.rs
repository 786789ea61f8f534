//! The kernel that is being written, and its launch.

use std::mem::take;

use mlir_hunt_ir::{Block, Op, Type, Value};
use mlir_hunt_ops::gpu::{self, LaunchArgument, LaunchSizes};

use super::reductions::PartialResult;
use super::sizes::Sizes;
use super::threads::Executor;
use super::{Context, Lowering};
use crate::Lowered;
use crate::builder::Build;

#[derive(Default)]
pub struct Kernel<'m> {
    pub sizes: Sizes,
    ids_and_sizes: Vec<Value>,
    pub workgroup_memory: Vec<Value>,
    /// The kernel's first ops, and those that follow them.
    pub allocations: Vec<Op>,
    pub prologue: Vec<Op>,
    /// What the host must do before the launch.
    pub on_host: Vec<Op>,
    pub partial_results: Vec<PartialResult<'m>>,
}

impl Kernel<'_> {
    fn argument(&self, argument: LaunchArgument) -> [Value; 3] {
        argument.among(&self.ids_and_sizes).expect("only offloaded code asks where it runs")
    }

    pub fn gang_id(&self, dimension: usize) -> Value {
        self.argument(LaunchArgument::BlockId)[dimension]
    }

    pub fn thread_id(&self) -> Value {
        self.argument(LaunchArgument::ThreadId)[0]
    }

    /// Values are numbered in the order in which they are made.
    pub fn is_from_host(&self, value: Value) -> bool {
        self.ids_and_sizes.iter().all(|&id| value < id)
            || self.on_host.iter().any(|op| op.results.contains(&value))
    }

    /// What holds where it begins.
    pub fn entry_context(&self) -> Context {
        let executor = if self.sizes.threads > 1 { Executor::Block } else { Executor::Thread };
        Context { executor, is_offloaded: true, ..Context::default() }
    }
}

impl Lowering<'_> {
    /// Returns the ops that launch a kernel with this code. What the host must do first is emitted here.
    pub fn launch(&mut self, sizes: Sizes, build: impl FnOnce(&mut Self) -> Lowered) -> Lowered<Vec<Op>> {
        let ids_and_sizes = (0..LaunchArgument::count(false)).map(|_| self.new_value(Type::Index)).collect();
        self.kernel = Kernel { sizes, ids_and_sizes, ..Kernel::default() };
        let code = self.with_context(self.kernel.entry_context(), |this| this.block(&[], build))?.ops;

        let Kernel { ids_and_sizes, workgroup_memory, allocations, prologue, on_host, .. } = &mut self.kernel;
        let ops = [take(allocations), take(prologue), code, vec![gpu::Terminator::build().finish()]];
        let launch =
            gpu::Launch::build().kernel(ids_and_sizes, workgroup_memory, ops.into_iter().flatten().collect());
        self.builder.ops.append(on_host);
        let Block { ops, .. } = self.block(&[], |this| {
            let [grid, block] =
                [sizes.gangs, [sizes.threads, 1, 1]].map(|it| it.map(|size| this.index(size)));
            this.push(launch.sizes(LaunchSizes { grid, block, cluster: None, dynamic_shared_memory: None }));
            Ok(())
        })?;
        Ok(ops)
    }
}
