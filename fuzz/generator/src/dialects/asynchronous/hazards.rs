//! The host and a few small tasks read, write and free two cells. Each pair that conflicts is ordered as late as can be and by
//! one edge, so that losing or moving any edge makes a race.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::asynchronous;

use super::Waiting;
use super::tasks::may_spawn;
use crate::Generator;
use crate::dialects::memref::{allocation, fixed_type};

const NUMBER: Type = Type::I32;

#[derive(Clone, Copy)]
struct Access {
    cell: Value,
    reads: bool,
    writes: bool,
}

struct Task {
    token: Value,
    /// The handle of what it has read.
    result: Option<Value>,
    /// Its own, and those of the tasks that it is ordered after.
    accesses: Vec<Access>,
}

#[derive(Default)]
struct Episode {
    /// Those that the host has not waited for, even through another.
    running: Vec<Task>,
    /// The results of tasks that are over.
    results: Vec<Value>,
}

pub fn episode(g: &mut Generator) -> Option<()> {
    may_spawn(g).filter(|()| g.context.of.asynchronous.waiting == Waiting::Blocks)?;
    // No other production sees them, so they need no claims.
    let cells = [1, 2].map(|number| {
        let (cell, first) =
            (g.emit_one(allocation(false, &[]), &fixed_type(&[], &NUMBER, None)), g.literal(number, &NUMBER));
        g.store(first, cell, &[]);
        cell
    });
    let mut episode = Episode::default();
    for _ in 0..g.within(3..=6) {
        let (reads, writes) = g.pick(&[(true, false), (false, true), (true, true)]);
        let access = Access { cell: g.pick(&[cells[0], cells[0], cells[1]]), reads, writes };
        if g.one_in(3) { episode.on_host(g, access) } else { episode.in_task(g, access) }
    }
    for cell in cells {
        if g.one_in(2) {
            episode.on_host(g, Access { cell, reads: true, writes: false });
        }
        episode.wait_before(g, Access { cell, reads: false, writes: true });
        g.dealloc(cell);
    }
    for result in episode.results {
        let value = g.emit_one(asynchronous::Await::build().operand(result), &NUMBER);
        g.scope.unused.push(value);
    }
    Some(())
}

/// Returns what it has read.
fn perform(g: &mut Generator, Access { cell, reads, writes }: Access) -> Option<Value> {
    let (old, number) = (reads.then(|| g.load(cell, &[])), g.within(3..=99));
    if writes {
        let number = g.literal(number, &NUMBER);
        let new = old.map_or(number, |old| g.mix(old, number));
        g.store(new, cell, &[]);
    }
    old.filter(|_| !writes)
}

/// Makes the code here wait for all of them.
fn wait(g: &mut Generator, tasks: &[Task]) {
    if g.below(4) < tasks.len() {
        let size = g.literal(tasks.len() as i64, &Type::Index);
        let group = g.convert(asynchronous::CreateGroup::NAME, &[size], &asynchronous::group_type());
        for task in tasks {
            g.emit_one(asynchronous::AddToGroup::build().operand(task.token).group(group), &Type::Index);
        }
        g.emit(asynchronous::AwaitAll::build().operand(group), &[]);
    } else {
        tasks.iter().for_each(|task| _ = g.emit(asynchronous::Await::build().operand(task.token), &[]));
    }
}

impl Episode {
    fn take_conflicting(&mut self, access: Access) -> Vec<Task> {
        let conflicts = |earlier: &Access| earlier.cell == access.cell && (earlier.writes || access.writes);
        let tasks = Vec::from_iter(self.running.extract_if(.., |task| task.accesses.iter().any(conflicts)));
        self.results.extend(tasks.iter().filter_map(|task| task.result));
        tasks
    }

    fn wait_before(&mut self, g: &mut Generator, access: Access) {
        wait(g, &self.take_conflicting(access));
    }

    fn on_host(&mut self, g: &mut Generator, access: Access) {
        self.wait_before(g, access);
        let read = perform(g, access);
        g.scope.unused.extend(read);
    }

    fn in_task(&mut self, g: &mut Generator, access: Access) {
        let (mut earlier, edge) = (self.take_conflicting(access), g.below(4));
        // Two readers need no order, but the second may get through the first the one that it does need.
        if g.one_in(3) {
            earlier.extend(self.running.pop().inspect(|task| self.results.extend(task.result)));
        }
        let dependencies = Vec::from_iter(earlier.iter().map(|task| task.token).filter(|_| edge > 1));
        if edge == 0 {
            wait(g, &earlier);
        }
        let mut types = vec![asynchronous::token_type()];
        let body = g.region(&[], false, |g| {
            if edge == 1 {
                wait(g, &earlier);
            }
            let read = perform(g, access);
            types.extend(read.map(|_| asynchronous::value_type(&NUMBER)));
            g.effect(asynchronous::Yield::NAME, read.as_slice());
        });
        let handles = g.emit(asynchronous::Execute::build().dependencies(&dependencies).body(body), &types);
        let inherited = earlier.into_iter().filter(|_| edge > 0).flat_map(|task| task.accesses);
        let accesses = inherited.chain([access]).collect();
        self.running.push(Task { token: handles[0], result: handles.get(1).copied(), accesses });
    }
}
