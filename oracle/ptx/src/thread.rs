//! One thread: its registers, its stack, and the loop that steps it.

use rustc_hash::FxHashMap;

use crate::instructions::copies::Copies;
use crate::instructions::matrix::WarpAction;
use crate::instructions::mbarrier::Barrier;
use crate::instructions::warp::Collective;
use crate::launch::{Position, Special};
use crate::{Error, Extent, Function, Host};

/// The most local memory that a thread can have on any device.
const MAX_STACK_BYTES: usize = 512 << 10;
const MAX_CALL_DEPTH: usize = 256;
/// What the ISA calls undefined or unpredictable.
pub const UNDEFINED: u64 = 0xABAB_ABAB_ABAB_ABAB;

/// Boxed, so that the common case stays small.
pub type Checked<T> = Result<T, Box<Error>>;

pub fn fault<T>(message: &'static str) -> Checked<T> {
    Err(Error::Fault(message.into()).into())
}

/// Adds to a fault the instructions of a function that lead up to `next`.
#[cold]
pub fn with_context_lines(
    error: Error,
    functions: &[Function],
    (function, next): (usize, usize),
) -> Box<Error> {
    const LINES: usize = 6;
    let Error::Fault(message) = error else { return error.into() };
    let lines = functions[function].code[next.saturating_sub(LINES)..next].iter().map(|it| &*it.text);
    Error::Fault(format!("{message}\n{} // here", Vec::from_iter(lines).join("\n"))).into()
}

/// What a slot holds when its function begins.
#[derive(Clone, Copy)]
pub enum SlotInit {
    /// The local address of this offset in the frame.
    Frame(usize),
    /// The shared address of this variable.
    Shared(usize),
    Special(Special),
}

#[derive(Default)]
pub enum State {
    #[default]
    Running,
    AtBarrier {
        barrier: u64,
        /// Whether all of the block must be at the same instruction.
        is_aligned: bool,
    },
    InWarp(Collective),
    /// For the rest of its warp to come to the same instruction.
    Aligned(WarpAction),
    /// For this phase of an mbarrier to be complete.
    AtPhase {
        barrier: u64,
        phase: u64,
    },
    Exited,
}

#[derive(Default)]
pub struct Frame {
    pub function: usize,
    pub next: usize,
    pub slots: Vec<u64>,
    /// Where it begins in the stack.
    pub base: usize,
}

#[derive(Default)]
pub struct Thread {
    pub position: Position,
    pub state: State,
    pub frame: Frame,
    /// Each with the variables that take the results of its call.
    callers: Vec<(Frame, Vec<Extent>)>,
    pub stack: Vec<u8>,
    pub carry: bool,
    pub copies: Copies,
}

/// A thread, with all that it can reach.
pub struct Machine<'a> {
    pub thread: &'a mut Thread,
    pub functions: &'a [Function],
    pub shared: &'a mut [u8],
    pub shared_addresses: &'a [u64],
    pub data: &'a mut Vec<u8>,
    pub host: &'a mut dyn Host,
    /// What local memory holds before it is written.
    pub fill_byte: u8,
    /// By their shared addresses.
    pub barriers: &'a mut FxHashMap<u64, Barrier>,
    pub copies_at_once: bool,
}

impl Machine<'_> {
    pub fn get(&self, slot: usize) -> u64 {
        self.thread.frame.slots[slot]
    }

    pub fn set(&mut self, slot: usize, bits: u64) {
        self.thread.frame.slots[slot] = bits;
    }

    /// Runs at most `steps` instructions, and fewer if the thread waits or exits.
    pub fn run(&mut self, steps: u32) -> Checked<()> {
        for _ in 0..steps {
            let (State::Running, frame) = (&self.thread.state, &mut self.thread.frame) else { break };
            let instruction = &self.functions[frame.function].code[frame.next];
            frame.next += 1;
            if instruction.guard.is_none_or(|(slot, wanted)| (frame.slots[slot] & 1 == 1) == wanted) {
                let position = (frame.function, frame.next);
                (instruction.action)(self)
                    .map_err(|error| with_context_lines(*error, self.functions, position))?;
            }
        }
        Ok(())
    }

    /// Returns the local address of the new bytes.
    pub fn grow_stack(&mut self, size: usize, alignment: usize) -> Checked<usize> {
        let start = self.thread.stack.len().checked_next_multiple_of(alignment).unwrap_or(usize::MAX);
        if start.saturating_add(size) > MAX_STACK_BYTES {
            return Err(Error::Unsupported(format!("more than {MAX_STACK_BYTES} bytes of stack")).into());
        }
        self.thread.stack.resize(start + size, self.fill_byte);
        Ok(start)
    }

    /// Starts a function, whose parameters are still to be written. Returns the frame that was running.
    pub fn enter(&mut self, function: usize) -> Checked<Frame> {
        let callee = &self.functions[function];
        let base = self.grow_stack(callee.frame_bytes, crate::parse::MAX_FRAME_ALIGNMENT)?;
        let mut slots = callee.slots.clone();
        for &(slot, init) in &callee.slot_inits {
            slots[slot] = match init {
                SlotInit::Frame(offset) => (base + offset) as u64,
                SlotInit::Shared(variable) => self.shared_addresses[variable],
                SlotInit::Special(special) => special.read(&self.thread.position).into(),
            };
        }
        Ok(std::mem::replace(&mut self.thread.frame, Frame { function, next: 0, slots, base }))
    }

    fn copy_variables(&mut self, from: (usize, &[Extent]), to: (usize, &[Extent])) -> Checked<()> {
        if !from.1.iter().map(|extent| extent.size).eq(to.1.iter().map(|extent| extent.size)) {
            return fault("a call does not match the parameters of its function");
        }
        for (source, target) in from.1.iter().zip(to.1) {
            let start = from.0 + source.offset;
            self.thread.stack.copy_within(start..start + source.size, to.0 + target.offset);
        }
        Ok(())
    }

    pub fn call(&mut self, function: usize, arguments: &[Extent], results: &[Extent]) -> Checked<()> {
        let callee = &self.functions[function];
        if callee.code.is_empty() {
            return self.system_call(&callee.name, arguments, results);
        } else if self.thread.callers.len() >= MAX_CALL_DEPTH {
            return Err(Error::Unsupported(format!("calls that nest more than {MAX_CALL_DEPTH} deep")).into());
        }
        let caller = self.enter(function)?;
        self.copy_variables((caller.base, arguments), (self.thread.frame.base, &callee.parameters))?;
        self.thread.callers.push((caller, results.to_vec()));
        Ok(())
    }

    pub fn leave(&mut self) -> Checked<()> {
        let Some((caller, results)) = self.thread.callers.pop() else {
            self.thread.state = State::Exited;
            return Ok(());
        };
        let Frame { function, base, .. } = self.thread.frame;
        self.copy_variables((base, &self.functions[function].results), (caller.base, &results))?;
        self.thread.stack.truncate(base);
        self.thread.frame = caller;
        Ok(())
    }
}
