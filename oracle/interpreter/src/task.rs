//! A task is a value: a stack of explicit frames that can be put aside at any op.

use mlir_hunt_ir::{Op, Region, Value};
use rustc_hash::FxHashMap;

use crate::clock::Strand;
use crate::datum::Datum;
use crate::dialects::TaskState;
use crate::outcome::Checked;
use crate::race::Side;
use crate::step::Step;
use crate::world::World;

pub type Environment = FxHashMap<Value, Datum>;

/// The rest of an op, to be done once a region has yielded these values or a wait is over.
pub type Continuation<'m> = Box<dyn FnOnce(&mut Step<'_, 'm>, Vec<Datum>) -> Next<'m> + 'm>;

/// Keeps a task that has stopped at this op, to make it runnable later.
pub type Park<'m> = Box<dyn FnOnce(&mut World<'m>, Task<'m>, &'m Op) + 'm>;

pub type Next<'m> = Checked<Flow<'m>>;

/// What the machine does after a step.
pub enum Flow<'m> {
    /// Binds the op's one result and goes on.
    Result(Datum),
    /// Binds all its results and goes on.
    Results(Vec<Datum>),
    /// Goes to a block of the current region.
    Jump(usize, Vec<Datum>),
    Enter {
        region: &'m Region,
        arguments: Vec<Datum>,
        scope: Scope,
        then: Continuation<'m>,
    },
    /// Leaves the current region and hands these values to its continuation.
    Leave(Vec<Datum>),
    /// Goes on with the op, without using the interpreter's own stack.
    Then(Continuation<'m>),
    /// Runs another task first, and then goes on in this way.
    Spawn(Box<(Parked<'m>, Flow<'m>)>),
    /// Gives the task away, and runs another.
    Suspend(Park<'m>),
    /// Returns to the op that is stepping this task itself, as a launch does its threads.
    Pause,
    /// Ends the task.
    Exit,
}

/// What ends with a region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Plain,
    /// Its stack allocations.
    Allocation,
    /// Its stack allocations and its environment.
    Function,
}

pub struct Frame<'m> {
    pub owner: &'m Op,
    pub region: &'m Region,
    pub block: usize,
    pub next_op: usize,
    /// How many regions the owner has run before this one.
    pub round: u64,
    pub scope: Scope,
    pub allocas: Vec<usize>,
    /// The task's when the frame began.
    pub stack_bytes: u64,
    pub then: Continuation<'m>,
}

pub struct Task<'m> {
    /// Whether it is the one that began with `@main`.
    pub is_main: bool,
    /// Of each dialect.
    pub state: TaskState,
    pub side: Side,
    pub strand: Strand,
    pub frames: Vec<Frame<'m>>,
    pub environment: Environment,
    /// The environments of the functions that are waiting for a call to return.
    pub callers: Vec<Environment>,
    /// How many parallel loops the task is inside.
    pub parallel_depth: usize,
    /// Compiled code takes back the memory of a stack allocation only when its function returns.
    pub stack_bytes: u64,
}

/// A task that is not running, and the op at which it goes on.
pub struct Parked<'m> {
    pub task: Task<'m>,
    pub op: &'m Op,
    pub then: Continuation<'m>,
}

impl Task<'_> {
    pub fn new(side: Side, strand: Strand, environment: Environment) -> Self {
        Self {
            is_main: false,
            state: TaskState::default(),
            side,
            strand,
            frames: Vec::new(),
            environment,
            callers: Vec::new(),
            parallel_depth: 0,
            stack_bytes: 0,
        }
    }
}

impl<'m> Flow<'m> {
    pub const DONE: Next<'m> = Ok(Flow::Results(Vec::new()));

    pub fn enter(
        region: &'m Region,
        arguments: Vec<Datum>,
        scope: Scope,
        then: impl FnOnce(&mut Step<'_, 'm>, Vec<Datum>) -> Next<'m> + 'm,
    ) -> Next<'m> {
        Ok(Self::Enter { region, arguments, scope, then: Box::new(then) })
    }

    /// Runs a region once. What it yields are the op's results.
    pub fn run(region: &'m Region, arguments: Vec<Datum>, scope: Scope) -> Next<'m> {
        Self::enter(region, arguments, scope, |_, yielded| Ok(Flow::Results(yielded)))
    }
}
