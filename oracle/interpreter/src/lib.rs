//! The reference interpreter: what a program must print and return, or why there is no such thing.
//!
//! It runs one schedule. That suffices because everything through which the schedule could show (memory, the
//! output, atomics, reference counts, error flags) is checked against happens-before, not against the order in
//! which tasks happened to run. A run that ends without a [`Fault`] has that result under every schedule.
//!
//! The core runs tasks, and keeps memory, the output and happens-before. It knows no op: each dialect brings its own,
//! with its state and its hooks.

mod clock;
mod combiner;
mod comparison;
mod constant;
mod datum;
mod descriptor;
mod dialect;
mod dialects;
mod exactness;
mod format;
mod handlers;
mod liveness;
mod machine;
mod memory;
mod outcome;
mod race;
mod recast;
mod registry;
mod step;
mod task;
mod tensor;
mod world;

use itertools::Itertools;
use mlir_hunt_ir::{Module, Value};
use rustc_hash::FxHashMap;

pub use crate::comparison::outputs_agree;
use crate::dialect::Rerun;
pub use crate::dialects::Facts;
pub use crate::memory::MemoryModel;
pub use crate::outcome::{Ending, Fault, FaultKind, Run, WideIndices};
use crate::registry::hooks;
use crate::world::World;

/// Enough for a few seconds of work. A unit is one op, or about one element of a bulk operation.
pub const DEFAULT_FUEL: u64 = 20_000_000;

/// Runs `@main`, with separate memories for the host and the GPU.
pub fn interpret(module: &Module, fuel: u64) -> Run {
    interpret_with(module, fuel, MemoryModel::Separate)
}

pub fn interpret_with(module: &Module, fuel: u64, model: MemoryModel) -> Run {
    let new_world = || World::new(module, fuel, model);
    let mut world = new_world();
    let mut run = world.run();
    let reading = |fault| hooks(|it| it.second_reading).find_map(|reading| reading(&world, fault));
    if let Some(configure) = run.ending.as_ref().err().and_then(reading) {
        let mut second = new_world();
        configure(&mut second);
        return Some(second.run()).filter(|second| second.ending.is_ok()).unwrap_or(run);
    }
    // Only the first difference is reported, and it is part of a finding's signature, so this order is fixed.
    for Rerun { configure, message } in hooks(|it| it.reruns).rev().flat_map(|reruns| reruns(&world)) {
        if run.ending.is_err() {
            break;
        }
        let mut other = new_world();
        configure(&mut other);
        let other = other.run();
        if other.ending.is_err() {
            return other;
        } else if (&other.output, &other.ending) != (&run.output, &run.ending) {
            run.ending = Err(Fault::new(FaultKind::Schedule, message));
        }
    }
    run
}

/// Runs `@main` in the interpreter's own order, whatever races it has on memory, and whatever step an empty loop has.
/// It gives one result that it may have.
pub fn interpret_despite_races(module: &Module, fuel: u64, model: MemoryModel) -> Run {
    let mut world = World::new(module, fuel, model);
    world.timeline.ignores_races = true;
    world.run()
}

/// Runs `@main` and returns the last bits that each scalar held.
pub fn observe(module: &Module, fuel: u64) -> FxHashMap<Value, u64> {
    // The model decides only which programs are defined, so this takes the more lenient.
    let mut world = World::new(module, fuel, MemoryModel::Managed);
    world.observed = Some(FxHashMap::default());
    world.run();
    world.observed.unwrap_or_default()
}

/// Whether the interpreter knows the op of this name.
pub fn supports(op_name: &str) -> bool {
    registry::handler(op_name).is_some()
}

/// The names of all the ops that the interpreter knows, sorted.
pub fn supported_ops() -> Vec<&'static str> {
    registry::op_names().sorted_unstable().collect()
}
