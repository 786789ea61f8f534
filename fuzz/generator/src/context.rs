//! What is allowed at the place that is being written.

use crate::Generator;
use crate::dialect::{Boundary, dialects};
use crate::dialects::ContextStates;
use crate::ordering::HappensBefore;

#[derive(Clone)]
pub struct Context {
    pub depth: usize,
    /// The count of ops at which to stop adding to this scope.
    pub limit: usize,
    /// How often the code here runs, at most.
    pub repetitions: i64,
    pub is_in_parallel_loop: bool,
    /// Not in a function that is no allocation scope.
    pub may_use_stack: bool,
    pub may_spawn: bool,
    /// Whether an enclosing task may end in error, and then would not wait for what it started.
    pub is_abandonable: bool,
    /// Whether the code is, or will be, part of a kernel.
    pub is_on_device: bool,
    /// Code can call only the functions of its own unit. The host's is 0.
    pub unit: usize,
    /// In an explicit kernel, which knows its thread: the repetitions outside the kernel's own loops.
    pub kernel_repetitions: Option<i64>,
    /// Whether all threads of the block come here together.
    pub is_uniform: bool,
    /// Each dialect's own.
    pub of: ContextStates,
    pub happens_before: HappensBefore,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            depth: 0,
            limit: 0,
            repetitions: 1,
            is_in_parallel_loop: false,
            may_use_stack: true,
            may_spawn: true,
            is_abandonable: false,
            is_on_device: false,
            unit: 0,
            kernel_repetitions: None,
            is_uniform: false,
            of: ContextStates::default(),
            happens_before: HappensBefore::default(),
        }
    }
}

impl Context {
    pub fn is_in_kernel(&self) -> bool {
        self.kernel_repetitions.is_some()
    }

    /// Whether each thread of an explicit kernel runs the code here once at most.
    pub fn runs_once_per_thread(&self) -> bool {
        self.kernel_repetitions == Some(self.repetitions)
    }
}

impl Generator<'_, '_> {
    /// Runs `build`, and then forgets what it changed of the context, but for the ends of the tasks that it began.
    pub fn in_context<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let (outer, first_task) = (self.context.clone(), self.order.tasks.len());
        let built = build(self);
        let inner = std::mem::replace(&mut self.context, outer);
        if inner.happens_before.ancestry == self.context.happens_before.ancestry {
            self.context.happens_before.finished.extend(inner.happens_before.finished.range(first_task..));
        }
        built
    }

    /// Lets each dialect restrict the context.
    pub fn cross(&mut self, boundary: Boundary) {
        dialects().for_each(|dialect| (dialect.enter)(self, boundary));
    }
}
