//! Async handles, and waiting for them.
//!
//! A task is fallible or not from its start. Only a fallible task may await a fallible handle, and fail with it.
//! The main task instead looks at the error flag. A fallible task may leave at any point, so the tasks that it starts
//! have no effects.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::asynchronous;

use super::{ASYNC_ABORT, ASYNC_DETACHED, ASYNC_HANDLES_USED_AGAIN, Waiting};
use crate::buffer::Buffer;
use crate::dialects::scf::if_op;
use crate::ordering::TaskId;
use crate::{Feature, Generator};

#[derive(Clone)]
pub(super) enum Payload {
    Token,
    Group,
    Value(Type),
    /// Its `value` is the producer's name for it.
    Buffer(Buffer),
}

#[derive(Clone)]
pub struct Handle {
    pub value: Value,
    pub(super) payload: Payload,
    /// The tasks that are over once it is ready.
    pub(super) tasks: Vec<TaskId>,
    pub(super) is_fallible: bool,
    pub(super) is_used: bool,
}

impl Handle {
    /// The same object under another name.
    pub fn renamed(&self, value: Value) -> Self {
        Self { value, is_used: false, ..self.clone() }
    }

    pub(super) fn is_token(&self) -> bool {
        matches!(self.payload, Payload::Token)
    }

    pub(super) fn has_payload(&self) -> bool {
        matches!(self.payload, Payload::Value(_) | Payload::Buffer(_))
    }
}

impl Generator<'_, '_> {
    /// Picks up to `most` handles to be used. With the feature `repeats`, sometimes one of them twice.
    pub(super) fn take_handles(
        &mut self,
        most: usize,
        repeats: Feature,
        fits: impl Fn(&Handle) -> bool,
    ) -> Vec<Handle> {
        let mut taken: Vec<usize> = Vec::new();
        for _ in 0..self.below(most + 2).min(most) {
            let repeated = taken.last().copied().filter(|_| self.tries(repeats, 3));
            let is_fresh = |position: usize| {
                position >= self.scope.of.asynchronous.first_own
                    && !self.scope.of.asynchronous.handles[position].is_used
            };
            let recent = self.scope.of.asynchronous.handles.len().saturating_sub(10)
                ..self.scope.of.asynchronous.handles.len();
            let candidates = (recent.filter(|&position| {
                fits(&self.scope.of.asynchronous.handles[position]) && !taken.contains(&position)
            }))
            .filter(|&position| is_fresh(position) || self.has(ASYNC_HANDLES_USED_AGAIN))
            .map(|position| (position, is_fresh(position)))
            .collect();
            let picked = repeated.or_else(|| {
                let (position, is_fresh) = self.pick_recent(candidates)?;
                (is_fresh || self.tries(ASYNC_HANDLES_USED_AGAIN, 1)).then_some(position)
            });
            taken.extend(picked);
        }
        taken.iter().for_each(|&position| self.scope.of.asynchronous.handles[position].is_used = true);
        taken.into_iter().map(|position| self.scope.of.asynchronous.handles[position].clone()).collect()
    }

    pub(super) fn can_wait_for(&self, is_fallible: bool) -> bool {
        match self.context.of.asynchronous.waiting {
            Waiting::Blocks => true,
            Waiting::Suspends => self.context.of.asynchronous.may_fail || !is_fallible,
            Waiting::Forbidden => false,
        }
    }

    pub(super) fn payload_type(&self, handle: &Handle) -> Option<Type> {
        match &handle.payload {
            Payload::Value(ty) => Some(ty.clone()),
            Payload::Buffer(buffer) => Some(self.type_of(buffer.value)),
            Payload::Token | Payload::Group => None,
        }
    }

    /// The code from here on runs only if the handle is ready and no error. `payload` is what it held.
    pub(super) fn receive(&mut self, handle: &Handle, payload: Option<Value>) {
        handle.tasks.iter().for_each(|&task| self.note_finished(task, true));
        match (&handle.payload, payload) {
            (Payload::Buffer(buffer), Some(value)) => {
                self.scope.buffers.push(Buffer { value, ..buffer.clone() });
                self.scope.owned.push((Buffer { value, ..buffer.clone() }, false));
            }
            (_, Some(value)) => _ = self.define(value),
            (_, None) => {}
        }
    }

    pub(super) fn emit_await(&mut self, handle: &Handle) -> Option<Value> {
        let op = match handle.payload {
            Payload::Group => asynchronous::AwaitAll::build().operand(handle.value).finish(),
            _ => asynchronous::Await::build().operand(handle.value).finish(),
        };
        self.emit(op, self.payload_type(handle).as_slice()).pop()
    }

    pub(super) fn wait_for(&mut self, handle: &Handle) {
        if !handle.is_fallible || self.context.of.asynchronous.waiting == Waiting::Suspends {
            let payload = self.emit_await(handle);
            return self.receive(handle, payload);
        }
        self.effect(asynchronous::RuntimeAwait::NAME, &[handle.value]);
        handle.tasks.iter().for_each(|&task| self.note_finished(task, false));
        let is_error = self.convert(asynchronous::RuntimeIsError::NAME, &[handle.value], &Type::I1);
        self.scope.unused.push(is_error);
        if let Payload::Value(ty) = &handle.payload {
            let regions = [
                self.yielding(&[], |g| vec![g.literal(1, ty)]),
                self.yielding(&[], |g| Vec::from_iter(g.emit_await(handle))),
            ];
            let op = if_op(is_error, regions);
            let payload = self.emit_one(op, ty);
            self.define(payload);
            self.scope.unused.push(is_error);
        }
    }

    /// Waits, newest first, for each of the scope's handles whose task or payload would otherwise be missed.
    pub(super) fn join_tasks(&mut self) {
        for position in (self.scope.of.asynchronous.first_own..self.scope.of.asynchronous.handles.len()).rev()
        {
            let handle = self.scope.of.asynchronous.handles[position].clone();
            let mut running = handle
                .tasks
                .iter()
                .filter(|task| !self.context.happens_before.finished.contains(task))
                .peekable();
            let is_wanted = running.peek().is_some() || handle.has_payload() && !handle.is_used;
            let is_needed = running.any(|&task| self.order.tasks[task].has_effects);
            if self.can_wait_for(handle.is_fallible)
                && (is_needed || is_wanted && !self.tries(ASYNC_DETACHED, 3))
            {
                self.wait_for(&handle);
            }
        }
    }

    /// As the last thing in `@main`, an await that aborts if it meets an error.
    pub(super) fn maybe_abort(&mut self) {
        let fallible = self.scope.of.asynchronous.handles.iter().rfind(|handle| handle.is_fallible).cloned();
        if let Some(handle) = fallible.filter(|_| self.tries(ASYNC_ABORT, 1)) {
            self.emit_await(&handle);
        }
    }
}
