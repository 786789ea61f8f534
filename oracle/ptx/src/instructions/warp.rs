//! Instructions in which the lanes of a warp take part together.
//!
//! A lane waits until each lane of its mask has exited, or has come to an instruction of the same kind with the same
//! mask. That need not be the same instruction.

use super::control::wait;
use super::{Action, Syntax, Table, action};
use crate::block::WARP_SIZE;
use crate::thread::{State, Thread, UNDEFINED, fault};
use crate::types::Kind;

pub const INSTRUCTIONS: Table = &[("shfl", shuffle), ("redux", reduce), ("vote", vote), ("bar", synchronise)];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Operation {
    Up,
    Down,
    Butterfly,
    Index,
    Add,
    And,
    Or,
    Xor,
    Min { is_signed: bool },
    Max { is_signed: bool },
    Ballot,
    Synchronise,
}

/// What a waiting lane brings.
#[derive(Clone, Copy)]
pub struct Collective {
    operation: Operation,
    mask: u32,
    operands: [u32; 3],
    /// For the result, and for whether a shuffle's source was in range.
    targets: [Option<usize>; 2],
}

/// The mask comes after the targets and `N` operands. Only the bits `kept` of the first operand count.
fn collective<const N: usize>(syntax: &mut Syntax, operation: Operation, kept: u32) -> Option<Action> {
    let targets = if operation == Operation::Synchronise { Vec::new() } else { syntax.vector(0)? };
    let sources: [usize; N] = syntax.slots_from(targets.len().min(1)).filter(|_| syntax.flag("sync"))?;
    action(move |machine| {
        let values = sources.map(|source| machine.get(source) as u32);
        let (mask, mut operands) = (values[N - 1], [0; 3]);
        if mask >> (machine.thread.position.rank % WARP_SIZE as u32) & 1 == 0 {
            return fault("a thread takes part in a warp's instruction whose mask leaves it out");
        }
        operands[..N - 1].copy_from_slice(&values[..N - 1]);
        operands[0] &= kept;
        let targets = [0, 1].map(|position| targets.get(position).copied());
        wait(machine, State::InWarp(Collective { operation, mask, operands, targets }))
    })
}

fn shuffle(syntax: &mut Syntax) -> Option<Action> {
    use Operation::*;
    let mode = syntax.choice(&[("up", Up), ("down", Down), ("bfly", Butterfly), ("idx", Index)])?;
    syntax.flag("b32").then(|| collective::<4>(syntax, mode, u32::MAX))?
}

fn reduce(syntax: &mut Syntax) -> Option<Action> {
    use Operation::*;
    let is_signed = syntax.scalar_type().filter(|ty| ty.width == 32)?.kind == Kind::Signed;
    let (min, max) = (Min { is_signed }, Max { is_signed });
    let operation =
        syntax.choice(&[("add", Add), ("and", And), ("or", Or), ("xor", Xor), ("min", min), ("max", max)])?;
    collective::<2>(syntax, operation, u32::MAX)
}

fn vote(syntax: &mut Syntax) -> Option<Action> {
    let operation =
        syntax.choice(&[("all", Operation::And), ("any", Operation::Or), ("ballot", Operation::Ballot)])?;
    syntax.ty().and_then(|_| collective::<2>(syntax, operation, 1))
}

fn synchronise(syntax: &mut Syntax) -> Option<Action> {
    syntax.flag("warp").then(|| collective::<1>(syntax, Operation::Synchronise, 0))?
}

/// Returns whether any lane may now go on.
pub fn complete_collectives(lanes: &mut [Thread]) -> bool {
    let mut has_woken = false;
    for leader in 0..lanes.len() {
        let State::InWarp(Collective { operation, mask, .. }) = lanes[leader].state else { continue };
        let mut values = [None; WARP_SIZE];
        let is_complete =
            (0..lanes.len()).filter(|lane| mask >> lane & 1 == 1).all(|lane| match lanes[lane].state {
                State::InWarp(other) if (other.operation, other.mask) == (operation, mask) => {
                    values[lane].replace(other.operands[0]).is_none()
                }
                ref state => matches!(state, State::Exited),
            });
        if is_complete {
            let combined = combine(operation, &values);
            for (lane, thread) in lanes.iter_mut().enumerate().filter(|&(lane, _)| values[lane].is_some()) {
                let State::InWarp(own) = std::mem::take(&mut thread.state) else { continue };
                let results =
                    combined.map_or_else(|| own.shuffled(lane as i32, &values), |combined| [combined, 0]);
                for (target, result) in own.targets.into_iter().flatten().zip(results) {
                    thread.frame.slots[target] = result.into();
                }
            }
            has_woken = true;
        }
    }
    has_woken
}

/// The result that all lanes get. A shuffle has none.
fn combine(operation: Operation, values: &[Option<u32>]) -> Option<u32> {
    let present = values.iter().flatten().copied();
    let number =
        |is_signed| move |&value: &u32| if is_signed { i64::from(value as i32) } else { value.into() };
    match operation {
        Operation::Add => present.reduce(u32::wrapping_add),
        Operation::And => present.reduce(|a, b| a & b),
        Operation::Or => present.reduce(|a, b| a | b),
        Operation::Xor => present.reduce(|a, b| a ^ b),
        Operation::Min { is_signed } => present.min_by_key(number(is_signed)),
        Operation::Max { is_signed } => present.max_by_key(number(is_signed)),
        Operation::Ballot => {
            Some(values.iter().rev().fold(0, |ballot, value| ballot << 1 | value.unwrap_or(0)))
        }
        Operation::Synchronise => Some(0),
        Operation::Up | Operation::Down | Operation::Butterfly | Operation::Index => None,
    }
}

impl Collective {
    /// The value and the predicate.
    fn shuffled(&self, lane: i32, values: &[Option<u32>]) -> [u32; 2] {
        let [own, b, c] = self.operands;
        let [offset, clamp, segment] = [b, c, c >> 8].map(|field| (field & 31) as i32);
        let (first, bound) = (lane & segment, lane & segment | clamp & !segment);
        let source = match self.operation {
            Operation::Up => Some(lane - offset).filter(|&source| source >= bound),
            Operation::Down => Some(lane + offset).filter(|&source| source <= bound),
            Operation::Butterfly => Some(lane ^ offset).filter(|&source| source <= bound),
            _ => Some(first | offset & !segment).filter(|&source| source <= bound),
        };
        source.map_or([own, 0], |source| [values[source as usize].unwrap_or(UNDEFINED as u32), 1])
    }
}
