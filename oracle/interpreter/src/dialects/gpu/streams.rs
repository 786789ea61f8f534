//! Tokens, and the order that they give.

use mlir_hunt_ops::{OpExt, gpu};

use crate::clock::Clock;
use crate::datum::Datum;
use crate::outcome::{Checked, OrUnsupported};
use crate::race::Side;
use crate::step::Step;
use crate::task::{Flow, Next};

struct Token {
    /// All that is done once it is ready.
    clock: Clock,
    stream: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum StreamState {
    Open,
    /// Another stream waits for all of its work so far.
    Joined,
    Closed,
}

/// Streams are no part of the meaning. They are followed only to tell what the lowering assumes of a program.
#[derive(Default)]
pub struct Streams {
    tokens: Vec<Token>,
    states: Vec<StreamState>,
    pub is_one_reused: bool,
}

impl Streams {
    pub fn is_one_open(&self) -> bool {
        self.states.contains(&StreamState::Open)
    }

    fn open(&mut self) -> usize {
        self.states.push(StreamState::Open);
        self.states.len() - 1
    }

    /// The token's stream, which is then in the state `next` unless it was closed.
    fn use_stream(&mut self, token: usize, next: StreamState) -> usize {
        let stream = self.tokens[token].stream;
        match &mut self.states[stream] {
            StreamState::Closed => self.is_one_reused = true,
            state => *state = next,
        }
        stream
    }
}

/// Does the work of an op that may be `async`. `work` returns the op's result other than its token.
pub fn on_stream<'m>(
    step: &mut Step<'_, 'm>,
    work: impl FnOnce(&mut Step<'_, 'm>) -> Checked<Option<Datum>>,
) -> Next<'m> {
    step.require_host()?;
    let tokens: Vec<usize> = gpu::async_dependencies(step.op)
        .or_unsupported()?
        .iter()
        .map(|&token| step.get(token)?.handle())
        .collect::<Checked<_>>()?;
    let mut strand = step.world.timeline.fork(&mut step.task.strand);
    for &token in &tokens {
        step.world
            .timeline
            .acquire(&mut strand, &step.world.state.gpu.streams.tokens.get(token).or_unsupported()?.clock);
    }
    let host = std::mem::replace(&mut step.task.strand, strand);
    step.task.side = Side::Transfer;
    let mut results = Vec::from_iter(work(step)?);
    step.task.side = Side::Host;
    let mut strand = std::mem::replace(&mut step.task.strand, host);

    let is_async = step.op.results.last().is_some_and(|&result| gpu::is_token(step.type_of(result)));
    let (timeline, streams) = (&mut step.world.timeline, &mut step.world.state.gpu.streams);
    if is_async {
        let mut clock = Clock::default();
        timeline.release(&mut strand, &mut clock);
        let stream = match tokens.first().filter(|_| !step.op.isa::<gpu::Wait>()) {
            Some(&continued) => streams.use_stream(continued, StreamState::Open),
            None => {
                for &token in &tokens {
                    let state = &mut streams.states[streams.tokens[token].stream];
                    *state = if *state == StreamState::Open { StreamState::Joined } else { *state };
                }
                streams.open()
            }
        };
        streams.tokens.push(Token { clock, stream });
        results.push(Datum::Handle(streams.tokens.len() - 1));
    } else {
        timeline.absorb(&strand, &mut step.task.strand);
        let next = if step.op.isa::<gpu::Wait>() { StreamState::Closed } else { StreamState::Open };
        tokens.into_iter().for_each(|token| _ = streams.use_stream(token, next));
    }
    Ok(Flow::Results(results))
}

pub fn wait<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    on_stream(step, |_| Ok(None))
}
