//! Streams that put their work off, and do it in any order that events allow.

use std::collections::VecDeque;
use std::ops::Range;

use mlir_hunt_ptx::Launch;
use rand_xoshiro::rand_core::RngCore;

use super::Simulator;
use super::memory::points_into;
use crate::gpu::driver::Checked;

/// The moment at which a stream has done so much work.
#[derive(Clone, Copy)]
pub struct Mark {
    stream: usize,
    done: usize,
}

pub enum Work {
    Wait(Mark),
    Copy { target: u64, source: u64, size: usize },
    Fill { target: u64, pattern: Vec<u8>, count: usize },
    Launch { function: usize, launch: Launch, arguments: Vec<Vec<u8>> },
}

#[derive(Default)]
pub struct Stream {
    queue: VecDeque<Work>,
    done: usize,
}

impl Work {
    /// `is_stored` says whether the device's memory holds an address inside `extent`, which any kernel could load.
    pub fn may_touch(&self, extent: &Range<u64>, is_stored: bool) -> bool {
        match self {
            Self::Wait(_) => false,
            Self::Copy { target, source, .. } => extent.contains(target) || extent.contains(source),
            Self::Fill { target, .. } => extent.contains(target),
            Self::Launch { arguments, .. } => {
                is_stored || arguments.iter().any(|bytes| points_into(bytes, extent))
            }
        }
    }
}

impl Simulator {
    pub(super) fn end_of(&self, stream: usize) -> Mark {
        Mark { stream, done: self.streams[stream].done + self.streams[stream].queue.len() }
    }

    fn has_reached(&self, mark: Mark) -> bool {
        self.streams[mark.stream].done >= mark.done
    }

    pub(super) fn enqueue(&mut self, stream: usize, work: Work) -> Checked {
        if self.streams[stream].queue.is_empty() {
            self.busy.push(stream);
        }
        self.streams[stream].queue.push_back(work);
        while !self.busy.is_empty() && (self.is_eager || self.one_in(4)) {
            self.step_any()?;
        }
        Ok(())
    }

    /// Does the next work of this stream or, if that must wait, of the one that it waits for.
    fn step(&mut self, mut stream: usize) -> Checked {
        while let Some(&Work::Wait(mark)) = self.streams[stream].queue.front()
            && !self.has_reached(mark)
        {
            stream = mark.stream;
        }
        let Stream { queue, done } = &mut self.streams[stream];
        let Some(work) = queue.pop_front() else { return Ok(()) };
        *done += 1;
        if queue.is_empty() {
            self.busy.retain(|&busy| busy != stream);
        }
        self.perform(work)
    }

    fn step_any(&mut self) -> Checked {
        let choice = self.random.next_u32() as usize % self.busy.len();
        self.step(self.busy[choice])
    }

    pub(super) fn advance_to(&mut self, mark: Mark) -> Checked {
        while !self.has_reached(mark) {
            if self.one_in(2) { self.step_any() } else { self.step(mark.stream) }?;
        }
        Ok(())
    }

    /// Does the work that `is_needed`, and what must come before it, the newest stream first.
    pub(super) fn finish_work(&mut self, is_needed: impl Fn(&Work) -> bool) -> Checked {
        let last_needed = |&stream: &usize| {
            let Stream { queue, done } = &self.streams[stream];
            Some(Mark { stream, done: done + queue.iter().rposition(&is_needed)? + 1 })
        };
        let marks: Vec<Mark> = self.busy.iter().rev().filter_map(last_needed).collect();
        marks.into_iter().try_for_each(|mark| self.advance_to(mark))
    }
}
