//! Runs the threads of one block. A warp runs ahead of the others for as long as it can, which is what shows a
//! missing barrier.

use rand_xoshiro::SplitMix64;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};
use rustc_hash::FxHashMap;

use crate::instructions::matrix::Warp;
use crate::instructions::mbarrier::Barrier;
use crate::instructions::warp;
use crate::launch::Position;
use crate::thread::{Checked, Machine, State, Thread, UNDEFINED, with_context_lines};
use crate::{Error, Function, Host, Kernel, Module};

pub const WARP_SIZE: usize = 32;
/// After so many instructions a thread is preempted under any schedule, in case it spins on another's work.
const MAX_TIME_SLICE: u32 = 100_000;

pub struct Scheduler {
    seed: u64,
    random: SplitMix64,
}

pub struct Block<'a> {
    pub module: &'a mut Module,
    pub shared: Vec<u8>,
    pub shared_addresses: &'a [u64],
    pub host: &'a mut dyn Host,
    pub scheduler: &'a mut Scheduler,
    pub barriers: FxHashMap<u64, Barrier>,
}

impl Scheduler {
    pub fn new(seed: u64) -> Self {
        Self { seed, random: SplitMix64::seed_from_u64(seed) }
    }

    pub fn permutation(&mut self, count: usize) -> Vec<usize> {
        let mut order: Vec<usize> = (0..count).collect();
        match self.seed {
            0 => {}
            1 => order.reverse(),
            _ => (1..count).for_each(|last| order.swap(last, self.random.next_u32() as usize % (last + 1))),
        }
        order
    }

    /// Every other random schedule also preempts threads.
    fn time_slice(&mut self) -> u32 {
        if self.seed > 1 && self.seed % 2 == 1 { 1 + self.random.next_u32() % 64 } else { MAX_TIME_SLICE }
    }
}

fn is_running(thread: &Thread) -> bool {
    matches!(thread.state, State::Running)
}

impl Block<'_> {
    pub fn machine<'m>(&'m mut self, thread: &'m mut Thread) -> Machine<'m> {
        Machine {
            thread,
            functions: &self.module.functions,
            shared: &mut self.shared,
            shared_addresses: self.shared_addresses,
            data: &mut self.module.data,
            host: self.host,
            barriers: &mut self.barriers,
            copies_at_once: self.scheduler.seed == 1,
            // The first schedule is also the most lenient: it has the zeros that a fresh device mostly has.
            fill_byte: if self.scheduler.seed == 0 { 0 } else { UNDEFINED as u8 },
        }
    }

    fn start(&mut self, kernel: Kernel, position: Position, arguments: &[Vec<u8>]) -> Checked<Thread> {
        let mut thread = Thread::default();
        thread.position = position;
        self.machine(&mut thread).enter(kernel.0)?;
        for (parameter, bytes) in self.module.functions[kernel.0].parameters.iter().zip(arguments) {
            thread.stack[parameter.offset..][..parameter.size].copy_from_slice(bytes);
        }
        Ok(thread)
    }

    pub fn run(
        mut self,
        kernel: Kernel,
        position: Position,
        size: u32,
        arguments: &[Vec<u8>],
    ) -> Checked<()> {
        let mut threads: Vec<Thread> = (0..size)
            .map(|rank| self.start(kernel, Position { rank, ..position }, arguments))
            .collect::<Checked<_>>()?;
        while threads.iter().any(|thread| !matches!(thread.state, State::Exited)) {
            let mut warps: Vec<&mut [Thread]> = threads.chunks_mut(WARP_SIZE).collect();
            for warp in self.scheduler.permutation(warps.len()) {
                self.run_warp(warps[warp])?;
            }
            threads.iter_mut().for_each(|thread| self.wake_from_phase(thread));
            if !threads.iter().any(is_running) {
                release_barrier(&mut threads, &self.module.functions)?;
            }
        }
        Ok(())
    }

    fn run_warp(&mut self, lanes: &mut [Thread]) -> Checked<()> {
        loop {
            for lane in self.scheduler.permutation(lanes.len()) {
                let steps = self.scheduler.time_slice();
                self.machine(&mut lanes[lane]).run(steps)?;
            }
            if !warp::complete_collectives(lanes) && !(Warp { block: self, lanes }).complete()? {
                return Ok(());
            }
        }
    }

    /// A copy that has begun since may complete the phase too.
    fn wake_from_phase(&self, thread: &mut Thread) {
        if let State::AtPhase { barrier, phase } = thread.state
            && self.barriers.get(&barrier).is_none_or(|it| it.phase != phase || !it.loads.is_empty())
        {
            thread.state = State::Running;
        }
    }
}

/// For when no thread can run. A barrier does not wait for threads that have exited.
fn release_barrier(threads: &mut [Thread], functions: &[Function]) -> Checked<()> {
    let (mut awaited, mut instruction) = (None, None);
    for thread in threads {
        let here = (thread.frame.function, thread.frame.next);
        match thread.state {
            State::Exited => continue,
            State::AtBarrier { barrier, is_aligned } if *awaited.get_or_insert(barrier) == barrier => {
                if is_aligned && *instruction.get_or_insert(here) != here {
                    let fault =
                        Error::Fault("the threads of a block wait at different aligned barriers".into());
                    return Err(with_context_lines(fault, functions, here));
                }
            }
            State::Aligned(_) => {
                let fault = Error::Fault("not all lanes of a warp come to an aligned instruction".into());
                return Err(with_context_lines(fault, functions, here));
            }
            _ => return Err(Error::Deadlock.into()),
        }
        thread.state = State::Running;
    }
    Ok(())
}
