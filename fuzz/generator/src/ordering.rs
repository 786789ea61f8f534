//! Happens-before, worked out while the program is written, so that no access that could race is ever emitted.
//!
//! Programs are written in sequential order. An access is allowed if each earlier one that conflicts with it was made
//! by an enclosing task, or by a task that is known to be over. The body of a parallel loop is concurrent with
//! itself, so all its accesses to outer memory must commute with each other.

use std::collections::BTreeSet;

use crate::Generator;

pub type TaskId = usize;
/// An allocation, whatever view of it is used.
pub type Root = usize;

/// The program's output counts as memory, and a print as a write.
pub const OUTPUT: Root = 0;
/// The counter to which results are added where they can be neither printed nor yielded.
pub const SINK: Root = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Read,
    Write,
    /// An update whose result is not used. Those with the same number commute.
    Atomic(usize),
}

struct Access {
    task: TaskId,
    mode: Mode,
    serial: usize,
}

pub struct Task {
    /// The roots before this one existed when it began.
    first_own_root: Root,
    /// Whether it, or a task inside it, accesses one of those.
    pub has_effects: bool,
    /// What is over once it has succeeded.
    pub finished_at_end: BTreeSet<TaskId>,
}

pub struct Order {
    roots: Vec<Vec<Access>>,
    pub tasks: Vec<Task>,
    kept_alive: BTreeSet<Root>,
    serial: usize,
}

/// What is known at one place in the program.
#[derive(Clone, Default)]
pub struct HappensBefore {
    /// The enclosing tasks, outermost first. The main one is not listed.
    pub ancestry: Vec<TaskId>,
    pub finished: BTreeSet<TaskId>,
    /// The roots before this one are off limits.
    first_open_root: Root,
    /// For each enclosing parallel body, outermost first: the first root made in it, and its first access.
    replicas: Vec<(Root, usize)>,
}

const MAIN: TaskId = TaskId::MAX;

impl Default for Order {
    fn default() -> Self {
        Self {
            roots: vec![Vec::new(), Vec::new()],
            tasks: Vec::new(),
            kept_alive: BTreeSet::new(),
            serial: 0,
        }
    }
}

fn commute(a: Mode, b: Mode) -> bool {
    a == b && a != Mode::Write
}

impl Generator<'_, '_> {
    pub fn new_root(&mut self) -> Root {
        self.order.roots.push(Vec::new());
        self.order.roots.len() - 1
    }

    pub fn may_access(&self, root: Root, mode: Mode) -> bool {
        let known = &self.context.happens_before;
        let replicated_since =
            known.replicas.iter().find(|(first_own, _)| root < *first_own).map(|&(_, serial)| serial);
        let is_before = |access: &Access| {
            let is_finished = access.task == MAIN
                || known.ancestry.contains(&access.task)
                || known.finished.contains(&access.task);
            is_finished && replicated_since.is_none_or(|since| access.serial < since)
        };
        root >= known.first_open_root
            && (root > SINK || !self.context.is_on_device)
            && (replicated_since.is_none() || mode != Mode::Write)
            && self.order.roots[root].iter().all(|access| commute(access.mode, mode) || is_before(access))
    }

    pub fn record_access(&mut self, root: Root, mode: Mode) {
        let known = &self.context.happens_before;
        // A write outside all tasks and branches comes after all that was before it, so those need not be kept.
        if mode == Mode::Write && self.context.depth == 0 {
            self.order.roots[root].clear();
        }
        self.order.roots[root].push(Access {
            task: known.ancestry.last().copied().unwrap_or(MAIN),
            mode,
            serial: self.order.serial,
        });
        self.order.serial += 1;
        for &task in &known.ancestry {
            self.order.tasks[task].has_effects |= root < self.order.tasks[task].first_own_root;
        }
    }

    /// Records the access if it is allowed.
    pub fn claim(&mut self, root: Root, mode: Mode) -> Option<()> {
        self.may_access(root, mode).then(|| self.record_access(root, mode))
    }

    /// For memory that is handed on, and so may be used after the scope that made it has ended.
    pub fn keep_alive(&mut self, root: Root) {
        self.order.kept_alive.insert(root);
    }

    /// Records the freeing of memory if that is allowed.
    pub fn claim_to_free(&mut self, root: Root) -> Option<()> {
        (!self.order.kept_alive.contains(&root)).then(|| self.claim(root, Mode::Write))?
    }

    pub fn is_accessed(&self, root: Root) -> bool {
        !self.order.roots[root].is_empty()
    }

    /// From here to the end of the context, no memory that exists now may be accessed.
    pub fn hide_memory(&mut self) {
        self.context.happens_before.first_open_root = self.order.roots.len();
    }

    pub fn is_memory_hidden(&self) -> bool {
        self.context.happens_before.first_open_root > 0
    }

    /// For an effect that is no access to memory.
    pub fn require_awaiting(&mut self) {
        self.context
            .happens_before
            .ancestry
            .iter()
            .for_each(|&task| self.order.tasks[task].has_effects = true);
    }

    /// From here to the end of the context, the code is concurrent with itself.
    pub fn replicate(&mut self) {
        self.context.happens_before.replicas.push((self.order.roots.len(), self.order.serial));
    }

    /// Whether one instance of the code here runs at a time, and its effects may be seen outside.
    pub fn may_own_global(&self) -> bool {
        self.context.happens_before.replicas.is_empty()
            && !self.is_memory_hidden()
            && self.context.happens_before.ancestry.is_empty()
    }

    /// From here to the end of the context, the code is a new task's.
    pub fn begin_task(&mut self) -> TaskId {
        self.order.tasks.push(Task {
            first_own_root: self.order.roots.len(),
            has_effects: false,
            finished_at_end: BTreeSet::new(),
        });
        self.context.happens_before.ancestry.push(self.order.tasks.len() - 1);
        self.order.tasks.len() - 1
    }

    /// A task that failed may have skipped its own awaits, so only one that succeeded vouches for others.
    pub fn note_finished(&mut self, task: TaskId, has_succeeded: bool) {
        let finished = &mut self.context.happens_before.finished;
        finished.insert(task);
        if has_succeeded {
            finished.extend(&self.order.tasks[task].finished_at_end);
        }
    }
}
