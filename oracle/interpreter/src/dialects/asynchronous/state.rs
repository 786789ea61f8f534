//! What `async` keeps during a run, and reports of it.

use std::rc::Rc;

use mlir_hunt_ir::{Module, Op, Value};
use rustc_hash::FxHashMap;

use super::coroutine::Coroutine;
use super::objects::Object;
use crate::clock::Strand;
use crate::dialect::DialectState;
use crate::outcome::{Ending, Fault, FaultKind};
use crate::race::Side;
use crate::task::{Environment, Task};

#[derive(Default)]
pub struct State<'m> {
    pub objects: Vec<Object<'m>>,
    pub coroutines: Vec<Coroutine<'m>>,
    /// Of each `async.execute` that has run.
    pub captures: FxHashMap<*const Op, Rc<[Value]>>,
    pub ready_count: usize,
    /// For each parallel loop that is running: how many objects existed, and were ready, when it began.
    pub loops: Vec<(usize, usize)>,
    /// A wait that ended only because tasks and iterations did not run in some legal order.
    pub backward_wait: Option<Fault>,
    /// `None` for the usual one.
    pub pool_size: Option<i64>,
    pub has_read_pool_size: bool,
    pub blocked_in_task: bool,
}

/// What a task is to `async`.
#[derive(Clone, Default, PartialEq, Eq)]
pub enum Role {
    /// The main task, or one that another dialect started.
    #[default]
    Foreign,
    /// The body of `async.execute` or `async.func`, with the objects that it must complete.
    Producer { results: Vec<usize>, is_function: bool },
    /// A lowered coroutine, from a resumption to the next `async.coro.end`.
    Resumed,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Facts {
    /// A task other than the main one blocked its thread, so a bounded thread pool might deadlock.
    pub blocked_in_task: bool,
    /// The first object still referenced at the end. It means something only once references are counted.
    pub leak: Option<Fault>,
    /// Some token, value or group never became ready, so no counting of references could release it.
    pub leaves_objects_pending: bool,
}

impl DialectState for State<'_> {
    type PerTask = Role;
    type Facts = Facts;

    fn facts(&self, module: &Module, ending: &Result<Ending, Fault>) -> Facts {
        Facts {
            blocked_in_task: self.blocked_in_task,
            leak: matches!(ending, Ok(Ending::Returned(_))).then(|| self.first_leak(module)).flatten(),
            leaves_objects_pending: self.objects.iter().any(|object| object.pending > 0),
        }
    }
}

impl State<'_> {
    fn first_leak(&self, module: &Module) -> Option<Fault> {
        let objects = self
            .objects
            .iter()
            .filter(|object| object.references > 0)
            .map(|object| (object.noun(), object.creator));
        let frames =
            self.coroutines.iter().filter_map(|coroutine| Some(("coroutine frame", coroutine.unfreed?)));
        let (noun, creator) = objects.chain(frames).next()?;
        Some(Fault {
            position: module.position(creator),
            ..Fault::new(FaultKind::Lifetime, format!("an async {noun} is leaked"))
        })
    }
}

impl Role {
    pub fn new_task<'m>(self, strand: Strand, environment: Environment) -> Task<'m> {
        let mut task = Task::new(Side::Host, strand, environment);
        task.state.asynchronous = self;
        task
    }
}
