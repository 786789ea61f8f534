//! What a dialect brings to the interpreter.
//!
//! Its module in `dialects` exports a [`Dialect`] named `DIALECT`, and a type `State<'m>` that is a [`DialectState`]. One
//! without state exports [`NoState`] under that name.

use std::rc::Rc;

use mlir_hunt_ir::{Module, Op};

use crate::combiner::Combiner;
use crate::descriptor::{Address, MemRef};
use crate::outcome::{Checked, Ending, Fault};
use crate::race::Mode;
use crate::step::Step;
use crate::task::{Flow, Next};
use crate::world::World;

/// Runs one op. `Step::op` is that op.
pub type Handler = for<'m> fn(&mut Step<'_, 'm>) -> Next<'m>;
pub type BeforeAccess = fn(&mut World, Address, Mode) -> Mode;
/// The names of ops, with their handlers.
pub type Table = &'static [(&'static str, Handler)];

type Action = fn(&mut Step) -> Checked<()>;
type ResolveCallee = for<'m> fn(&Step<'_, 'm>, &'m Op) -> Checked<&'m Op>;
type ResolveGlobal = for<'m> fn(&mut Step<'_, 'm>, &'m Op) -> Checked<Option<Rc<MemRef>>>;
type ResolveAllocation = fn(&mut Step) -> Checked<Option<Rc<MemRef>>>;
type Configure = fn(&mut World);
type HandleFailure = for<'m> fn(&mut Step<'_, 'm>) -> Checked<Option<Flow<'m>>>;

/// A dialect's ops, and the hooks by which it takes part in what the core and other dialects do. A hook that several
/// dialects have is called in the order of the list of dialects.
pub struct Dialect {
    /// A table for each of its files.
    pub ops: &'static [Table],
    /// The ops that can be `@main`, with handlers that run the program from there.
    pub entry_points: Table,
    /// Its ops that apply a combiner to their two operands.
    pub combiners: &'static [(&'static str, Combiner)],
    /// Whether its ops have no effects of their own, so that running one twice does no harm.
    pub is_effect_free: bool,

    pub before_main: Option<Action>,
    pub after_main: Option<Action>,
    /// When the program ends, by returning or by aborting.
    pub on_exit: Option<Action>,
    /// When no task can run any more, unless the program has aborted.
    pub after_all_tasks: Option<fn(&mut World) -> Checked<()>>,
    /// The other runs that must give the same result as this one, which has ended.
    pub reruns: Option<fn(&World) -> Vec<Rerun>>,

    /// How to run the program again after this fault, if it has another reading under which it may be defined.
    pub second_reading: Option<fn(&World, &Fault) -> Option<Configure>>,
    /// The function that a call of this one runs.
    pub resolve_callee: Option<ResolveCallee>,
    /// How a failed assertion goes on, if the task is one that the dialect started.
    pub on_failed_assertion: Option<HandleFailure>,
    pub before_parallel_loop: Option<fn(&mut World)>,
    pub after_parallel_loop: Option<fn(&mut World)>,
    /// Whether the device code that is running could run on the host instead, and so may print as the host does.
    pub has_host_fallback: Option<fn(&World) -> bool>,

    /// The memory that an op gets in place of a new allocation, if the dialect provides it. Freeing that does nothing.
    pub resolve_allocation: Option<ResolveAllocation>,
    /// Returns the mode in which the race detector is to take the access.
    pub before_access: Option<BeforeAccess>,
    /// With the allocation.
    pub before_free: Option<fn(&mut World, usize)>,
    /// The memory that device code gets for this global, if the dialect provides it.
    pub resolve_device_global: Option<ResolveGlobal>,
}

impl Dialect {
    pub const DEFAULT: Self = Self {
        ops: &[],
        entry_points: &[],
        combiners: &[],
        is_effect_free: false,
        before_main: None,
        after_main: None,
        on_exit: None,
        after_all_tasks: None,
        reruns: None,
        second_reading: None,
        resolve_callee: None,
        on_failed_assertion: None,
        before_parallel_loop: None,
        after_parallel_loop: None,
        has_host_fallback: None,
        resolve_allocation: None,
        before_access: None,
        before_free: None,
        resolve_device_global: None,
    };
}

/// A run of the same program, with another choice of something that is left to an implementation.
pub struct Rerun {
    /// Makes that choice, before the run begins.
    pub configure: Box<dyn FnOnce(&mut World)>,
    /// The fault's, if the results differ.
    pub message: &'static str,
}

/// What a dialect keeps during a run, in `world.state.<dialect>`.
pub trait DialectState: Default {
    /// What it keeps for each task, in `task.state.<dialect>`.
    type PerTask: Default;
    /// What it reports of a run, in `run.facts.<dialect>`.
    type Facts;

    fn facts(&self, module: &Module, ending: &Result<Ending, Fault>) -> Self::Facts;
}

pub type NoState<'m> = ();

impl DialectState for () {
    type PerTask = ();
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}
