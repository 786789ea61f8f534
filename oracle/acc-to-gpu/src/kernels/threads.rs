//! Code outside a worker or vector loop is meant for one thread of a gang. All threads of the block run it, so that they
//! have its values and reach the same barriers, but only the first writes, and its memory is the block's.

use mlir_hunt_ir::Value;
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::gpu;

use super::{Context, Lowering};
use crate::Lowered;
use crate::builder::Build;

/// Who runs the code at hand.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Executor {
    #[default]
    Host,
    /// All its threads, redundantly.
    Block,
    Thread,
}

/// Who alone can reach some memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Gang,
    Thread,
}

impl Lowering<'_> {
    pub fn barrier(&mut self) {
        self.push(gpu::Barrier::build());
    }

    /// Code that each thread runs for itself.
    pub fn per_thread<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.with_context(Context { executor: Executor::Thread, ..self.context }, build)
    }

    /// Code that only the thread of this rank runs, while the others of its block wait.
    pub fn on_thread(&mut self, rank: Value, build: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        self.barrier();
        let is_chosen = self.compare(CmpIPredicate::Eq, self.kernel.thread_id(), rank);
        self.if_then(Some(is_chosen), |this| this.per_thread(build))?;
        self.barrier();
        Ok(())
    }

    /// Code that must run once, whoever is running.
    pub fn once(&mut self, build: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        if self.context.executor != Executor::Block {
            return build(self);
        }
        let first = self.index(0);
        self.on_thread(first, build)
    }
}
