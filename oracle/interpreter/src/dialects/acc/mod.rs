//! `acc`, after OpenACC 3.3, for one NVIDIA device with a memory of its own. `docs/acc.md` lists the choices made.
//!
//! Work is done at once, in program order, on the strand of its queue. Gangs and independent iterations have strands of
//! their own, so a missing wait or a dependence is a race. What the specification leaves to an implementation is
//! covered by running the program under each [`Implementation`], which must agree.

mod actions;
mod atomic;
mod bounds;
mod clauses;
mod compute;
mod data;
mod implicit;
mod loops;
mod pointers;
mod present;
mod privates;
mod program;
mod queues;

use mlir_hunt_ir::{Module, Region};
use mlir_hunt_ops::acc;
use rustc_hash::FxHashMap;

use self::clauses::ActiveClause;
use self::compute::Team;
use self::present::PresentTable;
use self::queues::Queues;
use crate::combiner::Combiner;
use crate::descriptor::Address;
use crate::dialect::{Dialect, DialectState, Rerun, Table};
use crate::handlers::{declaration, leave};
use crate::memory::MemoryModel;
use crate::outcome::{Checked, Ending, Fault, OrUnsupported};
use crate::race::{Commuting, History, Mode, Side};
use crate::step::Step;
use crate::world::World;

pub const DIALECT: Dialect = Dialect {
    ops: &[OPS, atomic::OPS, bounds::OPS, clauses::OPS, compute::OPS, data::OPS],
    before_main: Some(program::construct),
    after_main: Some(program::destruct),
    reruns: Some(other_implementations),
    resolve_callee: Some(program::bound_function),
    // The host's fallback can run a compute construct that prints.
    has_host_fallback: Some(|world| world.state.acc.is_offloaded()),
    before_access: Some(before_access),
    before_free: Some(|world, host| world.state.acc.present.note_free(host, world.memory.allocation_count())),
    resolve_device_global: Some(program::device_global),
    ..Dialect::DEFAULT
};

const OPS: Table = &[
    (acc::Yield::NAME, leave),
    (acc::Terminator::NAME, leave),
    (acc::Loop::NAME, loops::run_loop),
    (acc::Wait::NAME, queues::wait),
    (acc::Set::NAME, queues::set),
    (acc::Init::NAME, program::init),
    (acc::Shutdown::NAME, program::shut_down),
    (acc::Routine::NAME, declaration),
    (acc::GlobalConstructor::NAME, declaration),
    (acc::GlobalDestructor::NAME, declaration),
    (acc::PrivateRecipe::NAME, declaration),
    (acc::FirstprivateRecipe::NAME, declaration),
    (acc::ReductionRecipe::NAME, declaration),
];

const DEPENDS_ON_WIDTH: &str = "the result depends on the number of gangs or threads, or on their order";

/// One way to settle what the specification leaves open.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Implementation {
    /// Several gangs, and a thread for each independent iteration. The last iteration runs first.
    #[default]
    Wide,
    /// One gang of one thread.
    Narrow,
    /// Code that is not offloaded runs in sequence on the variables themselves, whatever its clauses make private.
    LocalCodeShares,
}

#[derive(Default)]
pub struct State<'m> {
    implementation: Implementation,
    /// The other implementations that could give another result, with what would then be wrong.
    alternatives: Vec<(Implementation, &'static str)>,
    /// While a reduction's combiner runs: the allocation that it updates, and how.
    combining: Option<(usize, Option<Combiner>)>,
    team: Team,
    queues: Queues,
    present: PresentTable,
    active_clauses: Vec<ActiveClause<'m>>,
    /// For each pointer on the device that is attached, how often.
    attachments: FxHashMap<Address, u32>,
    /// The table and the queues are one location, so that two tasks of the host cannot use them at once.
    history: History<'m>,
}

impl State<'_> {
    /// Asks for a rerun under another implementation.
    fn also_try(&mut self, implementation: Implementation, message: &'static str) {
        if self.alternatives.iter().all(|&(other, _)| other != implementation) {
            self.alternatives.push((implementation, message));
        }
    }

    /// Whether the code that is running belongs to an offloaded compute construct.
    fn is_offloaded(&self) -> bool {
        self.team.calls_at_start.is_some()
    }
}

impl DialectState for State<'_> {
    type PerTask = ();
    type Facts = ();

    fn facts(&self, _: &Module, _: &Result<Ending, Fault>) {}
}

fn other_implementations(world: &World) -> Vec<Rerun> {
    let rerun = |&(implementation, message): &(Implementation, &'static str)| Rerun {
        configure: Box::new(move |world| world.state.acc.implementation = implementation),
        message,
    };
    let has_device = world.memory.model != MemoryModel::HostFallback;
    world.state.acc.alternatives.iter().filter(|_| has_device).map(rerun).collect()
}

fn before_access(world: &mut World, address: Address, mode: Mode) -> Mode {
    let mode = match world.state.acc.combining {
        Some((allocation, combiner)) if allocation == address.allocation => {
            Mode::Atomic(combiner.map(Commuting::Update))
        }
        _ => mode,
    };
    if !mode.only_reads() {
        world.state.acc.present.outdate_other_copy(&mut world.memory, address);
    }
    mode
}

/// Whether the current device is another than the one that runs this code. If not, no data needs to move.
fn has_device(step: &Step) -> bool {
    step.task.side != Side::Kernel && step.world.memory.model != MemoryModel::HostFallback
}

/// The region of the current construct.
fn body<'m>(step: &Step<'_, 'm>) -> Checked<&'m Region> {
    acc::body(step.op).or_unsupported()
}
