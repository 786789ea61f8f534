//! Async handles, and waiting for them.
//!
//! A task is fallible or not from its start. Only a fallible task may await a fallible handle, and fail with it.
//! The main task instead looks at the error flag. A fallible task may leave at any point, so the tasks that it starts
//! have no effects.

pub mod groups;
pub mod relay;
pub mod tasks;

use mlir_hunt_ir::{Op, Type, Value};

use super::memref::Buffer;
use crate::ordering::TaskId;
use crate::{Feature, Generator};

/// What an await does at some place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Waiting {
    Blocks,
    Suspends,
    Forbidden,
}

#[derive(Clone)]
pub enum Payload {
    Token,
    Group,
    Value(Type),
    /// Its `value` is the producer's name for it.
    Buffer(Buffer),
}

#[derive(Clone)]
pub struct Handle {
    pub value: Value,
    payload: Payload,
    /// The tasks that are over once it is ready.
    tasks: Vec<TaskId>,
    is_fallible: bool,
    is_used: bool,
}

fn token_type() -> Type {
    Type::opaque("!async.token")
}

fn value_type(payload: &Type) -> Type {
    Type::opaque(&format!("!async.value<{payload}>"))
}

impl Handle {
    /// The same object under another name.
    pub fn renamed(&self, value: Value) -> Self {
        Self { value, is_used: false, ..self.clone() }
    }

    fn is_token(&self) -> bool {
        matches!(self.payload, Payload::Token)
    }

    fn has_payload(&self) -> bool {
        matches!(self.payload, Payload::Value(_) | Payload::Buffer(_))
    }
}

impl Generator<'_, '_> {
    /// Picks up to `most` handles to be used. With the feature `repeats`, sometimes one of them twice.
    pub fn take_handles(
        &mut self,
        most: usize,
        repeats: Feature,
        fits: impl Fn(&Handle) -> bool,
    ) -> Vec<Handle> {
        let mut taken: Vec<usize> = Vec::new();
        for _ in 0..self.below(most + 2).min(most) {
            let repeated = taken.last().copied().filter(|_| self.tries(repeats, 3));
            let is_fresh = |position: usize| {
                position >= self.scope.first_own_handle && !self.scope.handles[position].is_used
            };
            let recent = self.scope.handles.len().saturating_sub(10)..self.scope.handles.len();
            let candidates = (recent
                .filter(|&position| fits(&self.scope.handles[position]) && !taken.contains(&position)))
            .filter(|&position| is_fresh(position) || self.has(Feature::AsyncHandlesUsedAgain))
            .map(|position| (position, is_fresh(position)))
            .collect();
            let picked = repeated.or_else(|| {
                let (position, is_fresh) = self.pick_recent(candidates)?;
                (is_fresh || self.tries(Feature::AsyncHandlesUsedAgain, 1)).then_some(position)
            });
            taken.extend(picked);
        }
        taken.iter().for_each(|&position| self.scope.handles[position].is_used = true);
        taken.into_iter().map(|position| self.scope.handles[position].clone()).collect()
    }

    fn can_wait_for(&self, is_fallible: bool) -> bool {
        match self.context.waiting {
            Waiting::Blocks => true,
            Waiting::Suspends => self.context.may_fail || !is_fallible,
            Waiting::Forbidden => false,
        }
    }

    fn payload_type(&self, handle: &Handle) -> Option<Type> {
        match &handle.payload {
            Payload::Value(ty) => Some(ty.clone()),
            Payload::Buffer(buffer) => Some(self.type_of(buffer.value)),
            Payload::Token | Payload::Group => None,
        }
    }

    /// The code from here on runs only if the handle is ready and no error. `payload` is what it held.
    fn receive(&mut self, handle: &Handle, payload: Option<Value>) {
        handle.tasks.iter().for_each(|&task| self.learn_over(task, true));
        match (&handle.payload, payload) {
            (Payload::Buffer(buffer), Some(value)) => {
                self.scope.buffers.push(Buffer { value, ..buffer.clone() });
                self.scope.owned.push((Buffer { value, ..buffer.clone() }, false));
            }
            (_, Some(value)) => _ = self.define(value),
            (_, None) => {}
        }
    }

    fn emit_await(&mut self, handle: &Handle) -> Option<Value> {
        let name = if matches!(handle.payload, Payload::Group) { "async.await_all" } else { "async.await" };
        self.emit(Op::new(name).with_operands(&[handle.value]), self.payload_type(handle).as_slice()).pop()
    }

    fn wait_for(&mut self, handle: &Handle) {
        if !handle.is_fallible || self.context.waiting == Waiting::Suspends {
            let payload = self.emit_await(handle);
            return self.receive(handle, payload);
        }
        self.effect("async.runtime.await", &[handle.value]);
        handle.tasks.iter().for_each(|&task| self.learn_over(task, false));
        let is_error = self.convert("async.runtime.is_error", &[handle.value], &Type::I1);
        self.scope.unused.push(is_error);
        if let Payload::Value(ty) = &handle.payload {
            let regions = [
                self.yielding(&[], |g| vec![g.literal(1, ty)]),
                self.yielding(&[], |g| Vec::from_iter(g.emit_await(handle))),
            ];
            let op = regions.into_iter().fold(Op::new("scf.if").with_operands(&[is_error]), Op::with_region);
            let payload = self.emit_one(op, ty);
            self.define(payload);
            self.scope.unused.push(is_error);
        }
    }

    /// Waits, newest first, for each of the scope's handles whose task or payload would otherwise be missed.
    pub fn join_tasks(&mut self) {
        for position in (self.scope.first_own_handle..self.scope.handles.len()).rev() {
            let handle = self.scope.handles[position].clone();
            let mut running =
                handle.tasks.iter().filter(|task| !self.context.knowledge.over.contains(task)).peekable();
            let is_wanted = running.peek().is_some() || handle.has_payload() && !handle.is_used;
            let is_needed = running.any(|&task| self.order.tasks[task].has_effects);
            if self.can_wait_for(handle.is_fallible)
                && (is_needed || is_wanted && !self.tries(Feature::AsyncDetached, 3))
            {
                self.wait_for(&handle);
            }
        }
    }

    /// As the last thing in `@main`, an await that aborts if it meets an error.
    pub fn perhaps_abort(&mut self) {
        let fallible = self.scope.handles.iter().rfind(|handle| handle.is_fallible).cloned();
        if let Some(handle) = fallible.filter(|_| self.tries(Feature::AsyncAbort, 1)) {
            self.emit_await(&handle);
        }
    }
}

pub fn await_any(g: &mut Generator) -> Option<()> {
    let [can_wait, can_wait_for_error] = [false, true].map(|is_fallible| g.can_wait_for(is_fallible));
    let handle = g
        .take_handles(1, Feature::CoreRepeatedOperands, |handle| {
            if handle.is_fallible { can_wait_for_error } else { can_wait }
        })
        .pop()?;
    g.wait_for(&handle);
    Some(())
}

/// An await that looks as if an earlier one had made it redundant, though that one may not run.
pub fn await_in_branch_first(g: &mut Generator) -> Option<()> {
    (g.context.waiting == Waiting::Blocks).then_some(())?;
    let handle =
        g.take_handles(1, Feature::CoreRepeatedOperands, |it| !it.is_fallible && !it.has_payload()).pop()?;
    let condition = g.condition();
    g.guarded(condition, &[], |g| Vec::from_iter(g.emit_await(&handle)));
    g.wait_for(&handle);
    Some(())
}

/// An assertion that may well fail.
pub fn assertion(g: &mut Generator) -> Option<()> {
    g.context.may_fail.then_some(())?;
    let condition = g.condition();
    super::cf::assert(g, condition)
}
