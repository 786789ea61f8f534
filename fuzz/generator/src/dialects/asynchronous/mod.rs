//! `async`.

mod awaits;
mod functions;
mod groups;
mod handles;
mod hazards;
mod relay;
mod tasks;

use self::handles::{Handle, Payload};
pub use self::tasks::{may_spawn, spawn};
use crate::Generator;
use crate::dialect::{Boundary, Dialect, Scoped};
use crate::production::{Production, anywhere, on_host};

features! {
    ASYNC_EXECUTE = "async-execute", 7 in 8;
    ASYNC_DEPENDENCIES = "async-dependencies", 7 in 8;
    ASYNC_VALUE_OPERANDS = "async-value-operands", 4 in 8;
    ASYNC_AWAITS = "async-awaits", 7 in 8;
    ASYNC_HANDLES_USED_AGAIN = "async-handles-used-again", 5 in 8;
    ASYNC_REPEATED_DEPENDENCIES = "async-repeated-dependencies", 2 in 8;
    ASYNC_NESTING = "async-nesting", 5 in 8;
    ASYNC_IN_CONTROL_FLOW = "async-in-control-flow", 4 in 8;
    ASYNC_IN_PARALLEL_LOOPS = "async-in-parallel-loops", 2 in 8;
    ASYNC_AWAITS_IN_REGIONS = "async-awaits-in-regions", 2 in 8;
    ASYNC_GROUPS = "async-groups", 4 in 8;
    ASYNC_FAN_OUT = "async-fan-out", 4 in 8;
    ASYNC_FUNCTIONS = "async-functions", 4 in 8;
    ASYNC_HANDLES_ACROSS_CALLS = "async-handles-across-calls", 4 in 8;
    ASYNC_ERRORS = "async-errors", 3 in 8;
    ASYNC_ABORT = "async-abort", 2 in 8;
    ASYNC_BUFFERS = "async-buffers", 4 in 8;
    ASYNC_DETACHED = "async-detached", 4 in 8;
    ASYNC_PROMISES = "async-promises", 2 in 8;
    ASYNC_RELAYS = "async-relays", 4 in 8;
    ASYNC_CONDITIONAL_AWAITS = "async-conditional-awaits", 3 in 8;
    ASYNC_HAZARDS = "async-hazards", 4 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(ASYNC_EXECUTE, 22, tasks::execute),
    anywhere(ASYNC_FUNCTIONS, 8, tasks::call),
    anywhere(ASYNC_HANDLES_ACROSS_CALLS, 8, functions::call_with_handles),
    anywhere(ASYNC_AWAITS, 7, awaits::await_any),
    anywhere(ASYNC_ERRORS, 12, awaits::assertion),
    anywhere(ASYNC_GROUPS, 6, groups::gather),
    anywhere(ASYNC_FAN_OUT, 4, groups::fan_out),
    anywhere(ASYNC_PROMISES, 3, tasks::promise),
    anywhere(ASYNC_RELAYS, 10, relay::relay),
    anywhere(ASYNC_CONDITIONAL_AWAITS, 7, awaits::await_in_branch_first),
    on_host(ASYNC_HAZARDS, 14, hazards::episode),
];

pub const DIALECT: Dialect = Dialect {
    features: FEATURES,
    productions: PRODUCTIONS,
    enter,
    pass_arguments: functions::pass_arguments,
    pass_results: functions::pass_results,
    finish_work: |g| g.join_tasks(),
    end_main: |g| g.maybe_abort(),
    ..Dialect::EMPTY
};

/// What an await does at some place.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Waiting {
    #[default]
    Blocks,
    Suspends,
    Forbidden,
}

#[derive(Clone, Default)]
pub struct ContextState {
    waiting: Waiting,
    /// Whether the task may end in error here.
    may_fail: bool,
}

#[derive(Default)]
pub struct ScopeState {
    pub handles: Vec<Handle>,
    /// Where those that this scope made begin.
    first_own: usize,
}

impl Scoped for ScopeState {
    type Outer = usize;

    fn enter(&mut self) -> usize {
        std::mem::replace(&mut self.first_own, self.handles.len())
    }

    fn leave(&mut self, first_own: usize) {
        self.handles.truncate(std::mem::replace(&mut self.first_own, first_own));
    }
}

fn enter(g: &mut Generator, boundary: Boundary) {
    let waiting = g.context.of.asynchronous.waiting;
    let forbids_waiting = match boundary {
        Boundary::ControlFlow { is_region } => {
            g.context.may_spawn &= g.tries(ASYNC_IN_CONTROL_FLOW, 1);
            if !is_region || waiting != Waiting::Suspends || g.tries(ASYNC_AWAITS_IN_REGIONS, 1) {
                return;
            }
            true
        }
        Boundary::ParallelIteration => {
            let is_allowed = waiting == Waiting::Blocks && g.tries(ASYNC_IN_PARALLEL_LOOPS, 1);
            g.context.may_spawn &= is_allowed;
            !is_allowed
        }
        // Waiting here would block a task's thread.
        Boundary::Function { is_reusable } => is_reusable || waiting != Waiting::Blocks,
        Boundary::Device => true,
    };
    g.context.of.asynchronous =
        ContextState { waiting: if forbids_waiting { Waiting::Forbidden } else { waiting }, may_fail: false };
}
