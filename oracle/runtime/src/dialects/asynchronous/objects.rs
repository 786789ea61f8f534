//! Tokens, values and groups, counted as MLIR's runtime counts them.

use crate::threads::Job;
use crate::{State, Subject};

/// What lowered code holds of an object. It is no address, so code that looks behind it faults.
pub type Handle = usize;

const FIRST_HANDLE: Handle = 0x7a5c << 48;
const HANDLE_STRIDE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Token,
    Value,
    Group,
}

struct Object {
    kind: Kind,
    references: i64,
    is_destroyed: bool,
    /// How many completions it still waits for: its own, or those of a group's members.
    pending: i64,
    has_error: bool,
    next_rank: i64,
    storage: *mut u8,
    waiters: Vec<Job>,
    groups: Vec<usize>,
}

#[derive(Default)]
pub struct Objects {
    all: Vec<Object>,
    /// How many coroutines are running inside the call that woke them.
    pub(super) inline_depth: u32,
}

impl Kind {
    fn noun(self) -> &'static str {
        match self {
            Self::Token => "token",
            Self::Value => "value",
            Self::Group => "group",
        }
    }
}

impl Objects {
    pub fn is_ready(&self, object: usize) -> bool {
        self.all[object].pending <= 0
    }

    pub(super) fn has_error(&self, object: usize) -> bool {
        self.all[object].has_error
    }

    /// Hands the job back if it can run now.
    pub(super) fn run_when_ready(&mut self, object: usize, job: Job) -> Option<Job> {
        if self.is_ready(object) {
            return Some(job);
        }
        self.all[object].waiters.push(job);
        None
    }

    pub fn leak(&self) -> Option<String> {
        self.all
            .iter()
            .find(|object| !object.is_destroyed)
            .map(|object| format!("an async {} is leaked", object.kind.noun()))
    }
}

impl State {
    pub(super) fn record(&mut self, fault: impl Into<String>) {
        self.record_about(Subject::AsyncCalls, fault);
    }

    pub(super) fn create(&mut self, kind: Kind, pending: i64, storage: *mut u8) -> Handle {
        if pending < 0 {
            self.record("a group has a negative size");
        }
        let references = if kind == Kind::Group { 1 } else { 2 };
        let (waiters, groups) = (Vec::new(), Vec::new());
        self.objects.all.push(Object {
            kind,
            references,
            is_destroyed: false,
            pending,
            has_error: false,
            next_rank: 0,
            storage,
            waiters,
            groups,
        });
        FIRST_HANDLE + (self.objects.all.len() - 1) * HANDLE_STRIDE
    }

    pub(super) fn look_up(&mut self, handle: Handle, kind: Option<u8>) -> Result<usize, &'static str> {
        let distance = handle.wrapping_sub(FIRST_HANDLE);
        let position = distance / HANDLE_STRIDE;
        let object = self.objects.all.get(position).filter(|_| distance.is_multiple_of(HANDLE_STRIDE));
        let object =
            object.ok_or("the async runtime is given something that is not a token, value or group")?;
        if kind.is_some_and(|kind| kind != object.kind as u8) {
            return Err("a token, value or group is used as another of the three");
        } else if object.is_destroyed {
            self.record_use_after_free(position);
        }
        Ok(position)
    }

    fn record_use_after_free(&mut self, object: usize) {
        self.record(format!(
            "an async {} is used after its last reference is dropped",
            self.objects.all[object].kind.noun()
        ));
    }

    pub(super) fn change_references(&mut self, position: usize, change: i64) {
        let object = &mut self.objects.all[position];
        object.references = object.references.saturating_add(change);
        object.is_destroyed |= object.references <= 0;
        if object.references < 0 {
            self.record(format!(
                "more references to an async {} are dropped than it has",
                self.objects.all[position].kind.noun()
            ));
        }
    }

    pub(super) fn storage(&mut self, value: usize) -> *mut u8 {
        if self.objects.has_error(value) {
            self.record("the payload of a value in the error state is accessed");
        }
        self.objects.all[value].storage
    }

    /// Returns the coroutines that this wakes.
    pub(super) fn complete(&mut self, object: usize, is_error: bool) -> Vec<Job> {
        let mut woken = self.count_down(object, is_error);
        for group in std::mem::take(&mut self.objects.all[object].groups) {
            woken.extend(self.count_down(group, is_error));
            self.change_references(group, -1);
        }
        woken
    }

    fn count_down(&mut self, position: usize, is_error: bool) -> Vec<Job> {
        if self.objects.is_ready(position) {
            let is_group = self.objects.all[position].kind == Kind::Group;
            self.record(if is_group {
                "more is added to a group than its size"
            } else {
                "a token or value is made ready twice"
            });
        }
        let object = &mut self.objects.all[position];
        object.has_error |= is_error;
        object.pending = object.pending.saturating_sub(1);
        if object.pending == 0 { std::mem::take(&mut object.waiters) } else { Vec::new() }
    }

    /// Returns the token's rank, and the coroutines that this wakes.
    pub(super) fn add_to_group(&mut self, token: usize, group: usize) -> (i64, Vec<Job>) {
        let rank = self.objects.all[group].next_rank;
        self.objects.all[group].next_rank += 1;
        if self.objects.is_ready(token) {
            return (rank, self.count_down(group, self.objects.has_error(token)));
        }
        // The group must outlive its pending members.
        self.change_references(group, 1);
        self.objects.all[token].groups.push(group);
        (rank, Vec::new())
    }
}
