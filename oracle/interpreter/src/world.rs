//! The state that all tasks share, and the loop that schedules them.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use mlir_hunt_ir::{Blob, Module, Op, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clock::{Strand, Timeline};
use crate::dialects::WorldState;
use crate::liveness::{LastUses, last_uses};
use crate::memory::{Memory, MemoryModel};
use crate::outcome::{Checked, Ending, FaultKind, OrUnsupported, Run, WideIndices, fault, unsupported};
use crate::race::{History, Side};
use crate::registry;
use crate::registry::hooks;
use crate::step::Step;
use crate::task::{Environment, Flow, Next, Parked, Task};
use crate::tensor::Ledger;

/// How many entries of clocks and histories, or elements of tensors, one unit of fuel pays for.
pub const WORK_PER_FUEL: u64 = 8;

pub type SymbolTable<'m> = FxHashMap<&'m str, &'m Op>;

pub struct World<'m> {
    pub module: &'m Module,
    pub symbols: SymbolTable<'m>,
    /// While a kernel from a device's module runs: that module's symbols, which are all that it sees.
    pub device_symbols: Option<SymbolTable<'m>>,
    pub timeline: Timeline,
    pub memory: Memory<'m>,
    pub tensors: Rc<Ledger>,
    /// Of each dialect.
    pub state: WorldState<'m>,
    pub runnable: VecDeque<Parked<'m>>,
    pub output: String,
    pub output_history: History<'m>,
    pub ending: Option<Ending>,
    pub wide_indices: WideIndices,
    pub observed: Option<FxHashMap<Value, u64>>,
    used_values: OnceCell<FxHashSet<Value>>,
    defining_ops: OnceCell<FxHashMap<Value, &'m Op>>,
    last_uses: OnceCell<LastUses>,
    blobs: OnceCell<FxHashMap<&'m str, Blob<'m>>>,
    fuel: u64,
    fuel_used: u64,
    /// The elements that were worked on for less than a unit of fuel each.
    bulk_work: u64,
}

pub fn symbols_in(table: &Op) -> SymbolTable<'_> {
    table.blocks().flat_map(|block| &block.ops).filter_map(|op| Some((op.symbol_name()?, op))).collect()
}

impl<'m> World<'m> {
    pub fn new(module: &'m Module, fuel: u64, model: MemoryModel) -> Self {
        let mut memory = Memory::default();
        memory.model = model;
        Self {
            module,
            symbols: symbols_in(&module.root),
            timeline: Timeline::new(),
            memory,
            tensors: Rc::default(),
            device_symbols: None,
            state: WorldState::default(),
            runnable: VecDeque::new(),
            output: String::new(),
            output_history: History::default(),
            ending: None,
            wide_indices: WideIndices::default(),
            observed: None,
            used_values: OnceCell::new(),
            defining_ops: OnceCell::new(),
            last_uses: OnceCell::new(),
            blobs: OnceCell::new(),
            fuel,
            fuel_used: 0,
            bulk_work: 0,
        }
    }

    pub fn run(&mut self) -> Run {
        let ending = self.run_all_tasks().map_err(|fault| *fault);
        let facts = self.state.facts(self.module, &ending);
        Run {
            output: std::mem::take(&mut self.output),
            ending,
            fuel_used: self.fuel_used,
            work: self.fuel_used.saturating_add(self.bulk_work),
            wide_indices: self.wide_indices,
            facts,
        }
    }

    /// `None` for a block's argument.
    pub fn defining_op(&self, value: Value) -> Option<&'m Op> {
        let all =
            || self.module.ops().flat_map(|op| op.results.iter().map(move |&result| (result, op))).collect();
        self.defining_ops.get_or_init(all).get(&value).copied()
    }

    pub fn is_used(&self, value: Value) -> bool {
        let all_used = || self.module.ops().flat_map(|op| &op.operands).copied().collect();
        self.used_values.get_or_init(all_used).contains(&value)
    }

    pub fn is_last_use(&self, tensor: Value, user: &Op) -> bool {
        self.last_uses.get_or_init(|| last_uses(self.module)).get(&tensor) == Some(&std::ptr::from_ref(user))
    }

    pub fn blob(&self, key: &str) -> Option<Blob<'m>> {
        self.blobs.get_or_init(|| self.module.blob_contents().collect()).get(key).copied()
    }

    pub fn consume_fuel_in_bulk(&mut self, elements: u64, per_unit: u64) -> Checked<()> {
        self.bulk_work = self.bulk_work.saturating_add(elements);
        self.consume_fuel(elements / per_unit)
    }

    pub fn consume_fuel(&mut self, fuel: u64) -> Checked<()> {
        let elements = self.tensors.work.take();
        self.bulk_work = self.bulk_work.saturating_add(elements);
        let work = self.timeline.work.take() + elements;
        self.fuel_used = self.fuel_used.saturating_add(fuel).saturating_add(work / WORK_PER_FUEL);
        if self.fuel_used > self.fuel {
            fault(FaultKind::Limit, "the interpreter ran out of fuel")
        } else {
            Ok(())
        }
    }

    /// A new task runs first, as it would in sequence. Others go on after `@main` has ended, to show a race with that.
    fn run_all_tasks(&mut self) -> Checked<Ending> {
        let Some(&main) = self.symbols.get("main") else { return unsupported("a module without `@main`") };
        let task = Task { is_main: true, ..Task::new(Side::Host, Strand::default(), Environment::default()) };
        self.runnable.push_back(Parked { task, op: main, then: Box::new(|step, _| start_main(step)) });
        while let Some(Parked { mut task, op, then }) = self.runnable.pop_front() {
            let mut step = Step { world: self, task: &mut task, op };
            let stopped = then(&mut step, Vec::new()).and_then(|flow| step.run(flow, None));
            let op = step.op;
            match stopped {
                Ok(Flow::Suspend(park)) => park(self, task, op),
                Ok(Flow::Spawn(spawn)) => {
                    let (child, afterwards) = *spawn;
                    self.runnable.push_front(Parked { task, op, then: Box::new(|_, _| Ok(afterwards)) });
                    self.runnable.push_front(child);
                }
                Ok(_) => {}
                Err(mut fault) => {
                    fault.position = self.module.position(op);
                    return Err(fault);
                }
            }
        }
        if !matches!(self.ending, Some(Ending::Aborted(_))) {
            hooks(|it| it.after_all_tasks).try_for_each(|check| check(self))?;
        }
        self.ending.take().or_unsupported()
    }
}

fn start_main<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    match registry::entry_point(step.op) {
        Some(start) => start(step),
        None => unsupported(format_args!("`{}` as `@main`", step.op.name)),
    }
}
