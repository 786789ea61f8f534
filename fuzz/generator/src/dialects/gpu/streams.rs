//! Graphs of tokens.
//!
//! MLIR lowers only those in which each memory op has one dependency, and a chain ends at its one blocking wait.
//! Forks and joins then go through `gpu.wait async`. With `unlowered-tokens` any op has any dependencies.
//! Without `token-chains` there are no tokens, and `gpu-async-region` supplies them.

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::{OpExt, gpu};

use super::{
    TOKEN_CHAINS, TOKEN_CONTROL_FLOW, TOKEN_FORKS, TOKEN_REDUNDANT_WAITS, UNLOWERED_BLOCKING_LAUNCHES,
    UNLOWERED_TOKENS, transfers,
};
use crate::Generator;
use crate::base::Loops;
use crate::ordering::TaskId;

#[derive(Clone)]
pub struct Token {
    value: Value,
    /// It is over once the token is ready.
    task: TaskId,
    /// Whether it is the last of its chain, and no blocking wait has taken it.
    is_open: bool,
}

/// Ops that run one after another.
#[derive(Default)]
pub struct Stream {
    /// The last op's token.
    head: Option<Value>,
    /// Further tokens that the next op must wait for.
    joined: Vec<Value>,
}

fn wait_op(dependencies: &[Value]) -> Op {
    gpu::Wait::build().async_dependencies(dependencies).finish()
}

impl Stream {
    fn dependencies(&mut self) -> Vec<Value> {
        self.head.take().into_iter().chain(std::mem::take(&mut self.joined)).collect()
    }

    /// One token for all that has gone before.
    fn token(&mut self, g: &mut Generator) -> Value {
        match self.head.filter(|_| self.joined.is_empty() && !g.tries(TOKEN_REDUNDANT_WAITS, 8)) {
            Some(head) => head,
            None => {
                let op = wait_op(&self.dependencies());
                *self.head.insert(g.emit_one(op, &gpu::token_type()))
            }
        }
    }

    fn emit(&mut self, g: &mut Generator, op: Op, result: Option<&Type>, is_async: bool) -> Option<Value> {
        let mut results = g
            .emit(op, &result.cloned().into_iter().chain(is_async.then(gpu::token_type)).collect::<Vec<_>>());
        self.head = results.pop_if(|_| is_async);
        results.pop()
    }

    /// Emits the op that `make` builds from its dependencies, and returns its own result.
    pub fn submit<O: Into<Op>>(
        &mut self,
        g: &mut Generator,
        result: Option<&Type>,
        make: impl FnOnce(&[Value]) -> O,
    ) -> Option<Value> {
        let is_free = g.has(TOKEN_CHAINS) && g.tries(UNLOWERED_TOKENS, 1);
        if g.has(TOKEN_CHAINS) && !is_free {
            self.token(g);
        }
        let mut is_async = g.has(TOKEN_CHAINS) && !(is_free && g.one_in(4));
        let dependencies = self.dependencies();
        let op: Op = make(&dependencies).into();
        if !is_async && !dependencies.is_empty() && op.isa::<gpu::AnyLaunch>() {
            is_async = !g.has(UNLOWERED_BLOCKING_LAUNCHES);
            g.used.extend((!is_async).then_some(UNLOWERED_BLOCKING_LAUNCHES));
        }
        self.emit(g, op, result, is_async)
    }

    /// Unlike other ops, a launch is lowered without a dependency too.
    pub fn launch(&mut self, g: &mut Generator, make: impl FnOnce(&[Value]) -> Op) {
        if g.has(TOKEN_CHAINS) && g.one_in(3) {
            self.block(g);
            let is_async = g.one_in(2);
            self.emit(g, make(&[]), None, is_async);
        } else {
            self.submit(g, None, make);
        }
    }

    /// Makes the stream a real one, though it gets no work.
    pub fn pass(&mut self, g: &mut Generator) {
        if g.has(TOKEN_CHAINS) {
            self.token(g);
        }
    }

    /// Has the host wait for all that has gone before.
    fn block(&mut self, g: &mut Generator) {
        if self.head.is_some() || !self.joined.is_empty() {
            self.token(g);
            g.emit(wait_op(&self.dependencies()), &[]);
        }
    }
}

impl Generator<'_, '_> {
    /// The positions of this scope's open tokens.
    fn open_tokens(&self) -> Vec<usize> {
        let gpu = &self.scope.of.gpu;
        (gpu.own.first_token..gpu.tokens.len()).filter(|&position| gpu.tokens[position].is_open).collect()
    }

    /// Runs `build` for a stream that goes on from an open token, forks from others, or is new.
    pub(super) fn on_stream(
        &mut self,
        build: impl FnOnce(&mut Self, &mut Stream) -> Option<()>,
    ) -> Option<()> {
        self.may_use_device()?;
        let continued = self.pick_recent(self.open_tokens()).filter(|_| !self.one_in(3));
        let sees_outer = self.has(TOKEN_CONTROL_FLOW) || self.has(UNLOWERED_TOKENS);
        let visible =
            if sees_outer { 0 } else { self.scope.of.gpu.own.first_token }..self.scope.of.gpu.tokens.len();
        let mut joined = Vec::new();
        while !visible.is_empty() && joined.len() < 3 && self.tries(TOKEN_FORKS, 2) {
            joined.extend(self.pick_recent(visible.clone().rev().take(6).rev().collect()));
        }
        self.on_stream_after(continued, &joined, build)
    }

    fn on_stream_after(
        &mut self,
        continued: Option<usize>,
        joined: &[usize],
        build: impl FnOnce(&mut Self, &mut Stream) -> Option<()>,
    ) -> Option<()> {
        if !self.has(TOKEN_CHAINS) {
            return build(self, &mut Stream::default());
        }
        let value = |&position: &usize| self.scope.of.gpu.tokens[position].value;
        let mut stream =
            Stream { head: continued.as_ref().map(value), joined: joined.iter().map(value).collect() };
        let task = self.in_context(|g| {
            let task = g.begin_task();
            g.context.depth += 1;
            continued
                .iter()
                .chain(joined)
                .for_each(|&position| g.note_finished(g.scope.of.gpu.tokens[position].task, true));
            build(g, &mut stream)?;
            g.order.tasks[task].finished_at_end = g.context.happens_before.finished.clone();
            Some(task)
        })?;
        self.used.insert(TOKEN_CHAINS);
        continued.into_iter().for_each(|position| self.scope.of.gpu.tokens[position].is_open = false);
        match stream.head {
            Some(value) => self.scope.of.gpu.tokens.push(Token { value, task, is_open: true }),
            None => self.note_finished(task, true),
        }
        Some(())
    }

    fn wait_for_tokens(&mut self, positions: &[usize]) {
        let mut values = Vec::new();
        for &position in positions {
            let token = &mut self.scope.of.gpu.tokens[position];
            token.is_open = false;
            values.push(token.value);
            let task = token.task;
            self.note_finished(task, true);
        }
        self.emit(wait_op(&values), &[]);
    }

    fn wait_for_all_tokens(&mut self) {
        let open = self.open_tokens();
        let at_once = if self.one_in(3) { 1 } else { open.len().max(1) };
        open.chunks(at_once).for_each(|positions| self.wait_for_tokens(positions));
    }

    /// Brings the scope's device buffers to the host, frees them, and waits for all its work.
    pub(super) fn finish_gpu_work(&mut self) {
        if !self.scope.of.gpu.own.allocations.is_empty() {
            if self.open_tokens().len() > 1 && !self.tries(TOKEN_FORKS, 2) {
                self.wait_for_all_tokens();
            }
            let mut open = self.open_tokens();
            self.on_stream_after(open.pop(), &open, transfers::release_all);
        }
        if !self.open_tokens().is_empty() {
            self.wait_for_all_tokens();
        }
        for unranked in std::mem::take(&mut self.scope.of.gpu.own.registrations) {
            self.effect(gpu::HostUnregister::NAME, &[unranked]);
        }
    }
}

pub fn wait(g: &mut Generator) -> Option<()> {
    let mut positions = vec![g.pick_recent(g.open_tokens())?];
    if g.tries(UNLOWERED_TOKENS, 2) {
        positions.extend(g.pick_recent((0..g.scope.of.gpu.tokens.len()).collect()));
    }
    g.wait_for_tokens(&positions);
    Some(())
}

/// A wait for nothing, or a token that only stands for others.
pub fn idle_wait(g: &mut Generator) -> Option<()> {
    if g.has(TOKEN_CHAINS) && !g.one_in(4) {
        return g.on_stream(|g, stream| {
            stream.pass(g);
            Some(())
        });
    }
    g.may_use_device().map(|()| _ = g.emit(wait_op(&[]), &[]))
}

/// A chain that goes through a loop or a branch.
pub fn through_control_flow(g: &mut Generator) -> Option<()> {
    g.has(TOKEN_CHAINS).then_some(())?;
    g.on_stream(|g, stream| {
        let entering = stream.token(g);
        let link = |g: &mut Generator, head| {
            let mut inner = Stream { head: Some(head), joined: Vec::new() };
            g.nested(|g| transfers::change_in_place(g, &mut inner));
            vec![inner.token(g)]
        };
        let results = if g.one_in(2) {
            let condition = g.condition();
            g.guarded(condition, &[entering], |g| link(g, entering))
        } else {
            let bounds = [0, g.within(0..=3), 1].map(|bound| g.known(bound, &Type::Index));
            g.emit_loop(bounds, &[entering], |g, _, carried| link(g, carried[0]))
        };
        stream.head = Some(results[0]);
        Some(())
    })
}
