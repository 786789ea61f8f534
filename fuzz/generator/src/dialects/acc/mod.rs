//! `acc`, in the shapes that Flang emits.
//!
//! On the host the generator follows each [variable](variables): what of it is present, which copy of each row is the
//! newer, and which queue used it last. Before an access it adds the updates and waits that make that defined. That
//! works only for code that runs exactly once, so a branch or a loop sees none of the variables outside it, and has its
//! own. In a compute construct, variables become [places], which [`ordering`](crate::ordering) keeps free of races.

mod atomics;
mod compute;
mod data;
mod declare;
mod directives;
mod levels;
mod loops;
mod nesting;
mod places;
mod pointers;
mod privates;
mod recipes;
mod routines;
mod teams;
mod variables;

use std::collections::BTreeSet;

use mlir_hunt_ir::Value;
use mlir_hunt_ops::acc::{ClauseDefaultValue, DeviceType};

use self::places::Place;
use self::teams::Team;
use self::variables::{Name, Variable};
use crate::dialect::{Dialect, Scoped};
use crate::production::{Produce, Production, on_host};
use crate::{Feature, Generator};

features! {
    ACC_COMPUTE = "acc-compute", 8 in 8;
    ACC_DATA_REGIONS = "acc-data-regions", 6 in 8;
    ACC_LIFETIMES = "acc-lifetimes", 4 in 8;
    ACC_SPARE_UPDATES = "acc-spare-updates", 4 in 8;
    ACC_SECTIONS = "acc-sections", 4 in 8;
    ACC_PROCEDURES = "acc-procedures", 4 in 8;
    ACC_IMPLICIT_DATA = "acc-implicit-data", 6 in 8;
    ACC_DEFAULTS = "acc-defaults", 4 in 8;
    /// A region names the host's variable, and not the result of its clause.
    ACC_HOST_NAMES = "acc-host-names", 2 in 8;
    ACC_CONDITIONS = "acc-conditions", 4 in 8;
    ACC_QUEUES = "acc-queues", 4 in 8;
    ACC_DEVICE_TYPES = "acc-device-types", 2 in 8;
    ACC_PRIVATES = "acc-privates", 6 in 8;
    ACC_REDUCTIONS = "acc-reductions", 6 in 8;
    ACC_ATOMICS = "acc-atomics", 6 in 8;
    ACC_LOOP_NESTS = "acc-loop-nests", 4 in 8;
    ACC_TILES = "acc-tiles", 4 in 8;
    ACC_DESCENDING_LOOPS = "acc-descending-loops", 4 in 8;
    ACC_INCLUSIVE_BOUNDS = "acc-inclusive-bounds", 4 in 8;
    ACC_LOOP_ARGUMENTS = "acc-loop-arguments", 2 in 8;
    ACC_BRANCHING_BODIES = "acc-branching-bodies", 2 in 8;
    ACC_UNSTRUCTURED_LOOPS = "acc-unstructured-loops", 2 in 8;
    ACC_GANG_GRIDS = "acc-gang-grids", 2 in 8;
    ACC_CACHE = "acc-cache", 4 in 8;
    ACC_ROUTINES = "acc-routines", 2 in 8;
    ACC_ORPHANS = "acc-orphans", 2 in 8;
    ACC_NESTED_CONSTRUCTS = "acc-nested-constructs", 1 in 8;
    ACC_HOST_DATA = "acc-host-data", 4 in 8;
    ACC_DECLARE = "acc-declare", 2 in 8;
    ACC_GLOBALS = "acc-globals", 4 in 8;
    ACC_RUNTIME_DIRECTIVES = "acc-runtime-directives", 4 in 8;
    ACC_KERNEL_ENVIRONMENTS = "acc-kernel-environments", 1 in 8;
    ACC_POINTERS = "acc-pointers", 1 in 8;
    /// A region does one or two accesses and nothing else, so that it may only read a variable, or only write a part of it.
    ACC_PLAIN_BODIES = "acc-plain-bodies", 4 in 8;
    /// These three give another result on a device that shares the host's memory and makes no private copies.
    DEVICE_DISCARDS = "device-discards", 4 in 8;
    /// A construct's reduction has the `copy` clause that it implies, as from a front end.
    EXPLICIT_REDUCTIONS = "explicit-reductions", 8 in 8;
    DEVICE_ZEROS = "device-zeros", 4 in 8;
    DEVICE_PRIVATE_WRITES = "device-private-writes", 4 in 8;
}

const PRODUCTIONS: &[Production] = &[
    on_host(ACC_COMPUTE, 45, compute::construct),
    on_host(ACC_COMPUTE, 12, variables::access),
    on_host(ACC_DATA_REGIONS, 35, data::region),
    on_host(ACC_LIFETIMES, 30, data::enter),
    on_host(ACC_LIFETIMES, 8, data::exit),
    on_host(ACC_SPARE_UPDATES, 12, data::spare_update),
    on_host(ACC_PROCEDURES, 10, data::call),
    on_host(ACC_RUNTIME_DIRECTIVES, 5, data::runtime_directive),
    on_host(ACC_DECLARE, 15, declare::local),
    on_host(ACC_DECLARE, 25, declare::global),
    on_host(ACC_ORPHANS, 20, nesting::orphans),
    on_host(ACC_HOST_DATA, 15, nesting::host_data),
    on_host(ACC_POINTERS, 25, pointers::attach),
    in_team(ACC_COMPUTE, 25, loops::any_loop),
    in_team(ACC_COMPUTE, 25, places::load),
    in_team(ACC_COMPUTE, 15, places::store),
    in_team(ACC_ATOMICS, 12, atomics::commuting),
    in_team(ACC_ATOMICS, 20, atomics::alone),
    in_team(ACC_UNSTRUCTURED_LOOPS, 12, loops::unstructured),
    in_team(ACC_CACHE, 8, places::cache),
    in_team(ACC_GLOBALS, 4, places::look_up),
    in_team(ACC_ROUTINES, 20, routines::call),
    in_team(ACC_NESTED_CONSTRUCTS, 20, nesting::nested),
];

pub const DIALECT: Dialect = Dialect {
    features: FEATURES,
    productions: PRODUCTIONS,
    // OpenACC's runtime has one state, which tasks would race on.
    excludes: &[(ACC_COMPUTE, super::asynchronous::FEATURES)],
    device_work: &[ACC_COMPUTE, ACC_DATA_REGIONS],
    fallback_device_work: &[(ACC_COMPUTE, compute::construct)],
    finish_work: |g| g.finish_acc_work(),
    ..Dialect::EMPTY
};

const fn in_team(feature: Feature, weight: usize, produce: Produce) -> Production {
    Production { fits: |context| context.of.acc.team.is_some(), feature, weight, produce }
}

/// The list of device types of a clause that is for all.
const ANY_DEVICE: &[DeviceType] = &[DeviceType::None];

#[derive(Clone, Default)]
pub struct ContextState {
    /// In code for gangs and threads.
    team: Option<Team>,
}

/// What holds of the whole program.
#[derive(Default)]
pub struct ProgramState {
    variables: Vec<Variable>,
    recipes: BTreeSet<String>,
    default_queue: Option<i64>,
}

#[derive(Clone, Default)]
pub struct ScopeState {
    names: Vec<Name>,
    /// Where the variables that this scope made begin among those.
    first_own: usize,
    /// The `default` clause of the data constructs around.
    default: Option<ClauseDefaultValue>,
    places: Vec<Place>,
    /// A zero that folding cannot see, for the bounds of loops on the device.
    hidden_zero: Option<Value>,
}

impl Scoped for ScopeState {
    type Outer = Self;

    /// Hides the variables.
    fn enter(&mut self) -> Self {
        let outer = self.clone();
        (self.names, self.first_own) = (Vec::new(), 0);
        outer
    }

    fn leave(&mut self, outer: Self) {
        *self = outer;
    }
}

impl Generator<'_, '_> {
    /// A scope that runs exactly once, and so may go on with these variables.
    fn run_once<T>(&mut self, names: Vec<Name>, build: impl FnOnce(&mut Self) -> T) -> T {
        self.nested(|g| {
            (g.scope.of.acc.first_own, g.scope.of.acc.names) = (names.len(), names);
            build(g)
        })
    }
}
