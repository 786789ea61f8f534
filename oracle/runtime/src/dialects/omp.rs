//! The entry points of LLVM's OpenMP runtime that lowered loops call. Each is a point at which another thread may run.
//!
//! The schedule picks the size of a team that states none, and which of the runtime's three ways combines a reduction.

use std::collections::BTreeMap;
use std::ffi::c_void;

use crate::threads::{self, Awaited};
use crate::{Ending, Symbol, symbols, with_state};

pub const SYMBOLS: &[Symbol] = symbols! {
    "__kmpc_global_thread_num" => thread_number,
    "__kmpc_push_num_threads" => request_threads,
    "__kmpc_fork_call" => fork,
    "__kmpc_barrier" => barrier,
    "__kmpc_for_static_init_4u" => share_narrow_loop,
    "__kmpc_for_static_init_8u" => share_loop,
    "__kmpc_for_static_fini" => end_loop,
    "__kmpc_reduce" => reduce,
    "__kmpc_end_reduce" => barrier,
};

/// A team may have fewer threads than were asked for.
const MOST_THREADS: usize = 16;
/// The one schedule that a loop gets by default: a block of iterations for each thread.
const STATIC_SCHEDULE: i32 = 34;
/// In the flags of a location whose reduction has code for atomic updates.
const HAS_ATOMIC_REDUCTION: i32 = 0x10;

/// What the caller of `__kmpc_reduce` is to do with its part.
#[repr(i32)]
enum Combination {
    Done = 0,
    /// And then to call `__kmpc_end_reduce`.
    Plain = 1,
    Atomic = 2,
}

#[repr(C)]
struct Location {
    reserved: i32,
    flags: i32,
}

type Region = unsafe extern "C" fn(&i32, &i32, *mut c_void);

#[derive(Default)]
struct Team {
    size: usize,
    arrived: usize,
    barriers_passed: u64,
    /// Of the reduction that is under way.
    parts: Vec<*mut c_void>,
}

#[derive(Clone, Copy)]
struct Member {
    team: usize,
    rank: usize,
    /// How many teams it is in.
    depth: usize,
}

#[derive(Default)]
pub struct Teams {
    teams: Vec<Team>,
    /// By the thread's number, its innermost team.
    members: BTreeMap<usize, Member>,
    requests: BTreeMap<usize, usize>,
}

impl Teams {
    pub fn barriers_passed(&self, team: usize) -> u64 {
        self.teams[team].barriers_passed
    }
}

/// With the size of its team. `None` outside any.
fn member() -> Option<(Member, usize)> {
    with_state(|state| {
        state.teams.members.get(&state.threads.current).map(|&it| (it, state.teams.teams[it.team].size))
    })
}

fn unsupported(what: &str) -> ! {
    threads::end_run(Ending::Unsupported(format!("the OpenMP runtime does not support {what}")))
}

extern "C" fn thread_number() -> i32 {
    with_state(|state| state.threads.current as i32)
}

extern "C" fn request_threads(_: &Location, _: i32, count: i32) {
    with_state(|state| state.teams.requests.insert(state.threads.current, count.max(1) as usize));
}

/// The function is variadic. MLIR passes all that a region captures in one structure, or nothing.
unsafe extern "C" fn fork(_: &Location, argument_count: i32, region: Region, captures: *mut c_void) {
    if argument_count > 1 {
        unsupported("a region with several arguments");
    }
    let run = move |rank: usize| {
        // SAFETY: lowered code gave us this function for these captures, which live until the team's last barrier.
        unsafe { region(&thread_number(), &(rank as i32), captures) };
        barrier();
    };
    let outer = member().map(|(outer, _)| outer);
    with_state(|state| {
        let (threads, Teams { teams, members, requests }) = (&mut state.threads, &mut state.teams);
        let depth = outer.map_or(0, |it| it.depth) + 1;
        let most = [MOST_THREADS, 2].get(depth - 1).copied().unwrap_or(1);
        let size = requests.remove(&threads.current).unwrap_or(threads.pool_size).min(most);
        for rank in 0..size {
            let thread = if rank == 0 { threads.current } else { threads.spawn(move || run(rank)) };
            members.insert(thread, Member { team: teams.len(), rank, depth });
        }
        teams.push(Team { size, ..Team::default() });
    });
    threads::give_way();
    run(0);
    with_state(|state| match outer {
        Some(outer) => state.teams.members.insert(state.threads.current, outer),
        None => state.teams.members.remove(&state.threads.current),
    });
}

extern "C" fn barrier() {
    let Some((Member { team, .. }, _)) = member() else { return };
    let count = with_state(|state| {
        let Team { size, arrived, barriers_passed, .. } = &mut state.teams.teams[team];
        let this_one = *barriers_passed + 1;
        *arrived = (*arrived + 1) % *size;
        *barriers_passed += u64::from(*arrived == 0);
        this_one
    });
    threads::block_on(Awaited::Barriers { team, count });
}

/// The thread's first iteration and how many it has, out of `count`. And whether it has the last of all.
fn share(schedule: i32, step: i64, count: u64) -> (u64, u64, bool) {
    if (schedule, step) != (STATIC_SCHEDULE, 1) {
        unsupported("this schedule of a loop");
    }
    threads::give_way();
    let (rank, size) = member().map_or((0, 1), |(it, size)| (it.rank as u64, size as u64));
    let (first, own) =
        (rank * (count / size) + rank.min(count % size), count / size + u64::from(rank < count % size));
    (first, own, own > 0 && first + own == count)
}

/// The bounds are inclusive, so those of a loop without iterations have wrapped round.
macro_rules! loop_sharing {
    ($name:ident: $counter:ty, $step:ty) => {
        extern "C" fn $name(
            _: &Location,
            _: i32,
            schedule: i32,
            is_last: &mut i32,
            lower: &mut $counter,
            upper: &mut $counter,
            _stride: &mut $step,
            step: $step,
        ) {
            let (first, own, has_last) =
                share(schedule, step.into(), upper.wrapping_sub(*lower).wrapping_add(1).into());
            *lower = lower.wrapping_add(first as $counter);
            (*upper, *is_last) = (lower.wrapping_add(own as $counter).wrapping_sub(1), has_last.into());
        }
    };
}

loop_sharing!(share_narrow_loop: u32, i32);
loop_sharing!(share_loop: u64, i64);

extern "C" fn end_loop() {
    threads::give_way();
}

/// No other thread runs until the caller's next call, so a plain combination needs no lock.
unsafe extern "C" fn reduce(
    location: &Location,
    _: i32,
    _variables: i32,
    _bytes: usize,
    part: *mut c_void,
    combine: unsafe extern "C" fn(*mut c_void, *mut c_void),
) -> Combination {
    threads::give_way();
    let Some((Member { team, rank, .. }, _)) = member() else { return Combination::Plain };
    match with_state(|state| state.threads.pool_size) {
        4 if location.flags & HAS_ATOMIC_REDUCTION != 0 => return Combination::Atomic,
        ..=4 => return Combination::Plain,
        _ => {}
    }
    // On a large machine the runtime combines the parts itself, and leaves the first thread the total.
    if rank > 0 {
        with_state(|state| state.teams.teams[team].parts.push(part));
        barrier();
        barrier();
        return Combination::Done;
    }
    barrier();
    for other in with_state(|state| std::mem::take(&mut state.teams.teams[team].parts)) {
        // SAFETY: lowered code gave us this function for such parts, and their threads wait.
        unsafe { combine(part, other) };
    }
    Combination::Plain
}
