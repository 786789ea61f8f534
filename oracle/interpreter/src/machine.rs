//! Runs one task, op by op.

use mlir_hunt_ir::{Region, Type, Value};

use crate::datum::{Datum, Scalar};
use crate::outcome::{Checked, FaultKind, OrUnsupported, WideIndices, fault, unsupported};
use crate::race::Side;
use crate::registry;
use crate::step::Step;
use crate::task::{Flow, Frame, Next, Scope};
use crate::world::WORK_PER_FUEL;

/// The most calls and regions open at once in a task. Compiled code must fit them into a thread's stack.
const MAX_FRAMES: usize = 10_000;

impl<'m> Step<'_, 'm> {
    /// Runs a region to its end without giving way to other tasks.
    pub fn evaluate(&mut self, region: &'m Region, arguments: Vec<Datum>) -> Checked<Vec<Datum>> {
        // This recurses on the interpreter's own stack.
        const MAX_DEPTH: usize = 200;
        let depth = self.task.frames.len();
        if depth > MAX_DEPTH {
            return fault(
                FaultKind::Limit,
                format!("a reduction or an `acc` region lies more than {MAX_DEPTH} calls and regions deep"),
            );
        }
        match self.run(Flow::run(region, arguments, Scope::Plain)?, Some(depth))? {
            Flow::Results(yielded) => Ok(yielded),
            _ => unsupported("a task, a collective or an abort inside a reduction or an `acc` region"),
        }
    }

    /// The innermost frame with which a stack allocation ends.
    pub fn allocation_scope(&mut self) -> Checked<&mut Frame<'m>> {
        self.task.frames.iter_mut().rfind(|frame| frame.scope != Scope::Plain).or_unsupported()
    }

    /// Ends the stack allocations of the regions that `work` evaluates, once it is done.
    pub fn in_allocation_scope(&mut self, work: impl FnOnce(&mut Self) -> Checked<()>) -> Checked<()> {
        let (outer, stack_bytes) = (self.allocation_scope()?.allocas.len(), self.task.stack_bytes);
        work(self)?;
        self.task.stack_bytes = stack_bytes;
        let allocas = self.allocation_scope()?.allocas.split_off(outer);
        allocas.into_iter().try_for_each(|alloca| self.free(alloca))
    }

    /// Steps until the task waits or ends, or has results for an op that is `floor` frames deep.
    pub fn run(&mut self, mut flow: Flow<'m>, floor: Option<usize>) -> Next<'m> {
        let mut round = 0;
        loop {
            match flow {
                Flow::Suspend(_) | Flow::Spawn(_) | Flow::Pause | Flow::Exit => return Ok(flow),
                Flow::Then(then) => {
                    flow = then(self, Vec::new())?;
                    continue;
                }
                Flow::Results(_) if floor == Some(self.task.frames.len()) => return Ok(flow),
                Flow::Result(result) => self.bind(&self.op.results, [result])?,
                Flow::Results(results) => self.bind(&self.op.results, results)?,
                Flow::Jump(block, arguments) => self.jump(block, arguments)?,
                Flow::Enter { region, arguments, scope, then } => {
                    let (owner, stack_bytes) = (self.op, self.task.stack_bytes);
                    self.push(Frame {
                        owner,
                        region,
                        block: 0,
                        next_op: 0,
                        round,
                        scope,
                        allocas: Vec::new(),
                        stack_bytes,
                        then,
                    })?;
                    self.jump(0, arguments)?;
                }
                Flow::Leave(yielded) => {
                    let frame = self.pop()?;
                    round = frame.round + 1;
                    flow = (frame.then)(self, yielded)?;
                    continue;
                }
            }
            (flow, round) = (self.execute_next_op()?, 0);
        }
    }

    fn execute_next_op(&mut self) -> Next<'m> {
        let frame = self.task.frames.last_mut().or_unsupported()?;
        // Only some ops have a block without a terminator.
        let Some(op) = frame.region.blocks[frame.block].ops.get(frame.next_op) else {
            return Ok(Flow::Leave(Vec::new()));
        };
        self.op = op;
        frame.next_op += 1;
        self.world.consume_fuel(1)?;
        match registry::handler(&self.op.name) {
            Some(handler) => handler(self),
            None => unsupported(format_args!("`{}`", self.op.name)),
        }
    }

    fn bind(&mut self, values: &[Value], data: impl IntoIterator<Item = Datum>) -> Checked<()> {
        for (&value, datum) in values.iter().zip(data) {
            match (&mut self.world.observed, &datum) {
                (Some(observed), Datum::Scalar(Ok(bits))) => _ = observed.insert(value, *bits),
                (_, Datum::Vector(lanes) | Datum::Aggregate(lanes)) => {
                    self.world.consume_fuel(lanes.len() as u64 / WORK_PER_FUEL)?
                }
                _ => {}
            }
            let is_wide = |lanes: &[Scalar]| lanes.iter().flatten().any(|&bits| bits > i32::MAX as u64);
            if matches!(datum, Datum::Scalar(_) | Datum::Vector(_))
                && is_wide(datum.lanes()?)
                && *self.type_of(value).element() == Type::Index
            {
                self.note_wide_index();
            }
            self.task.environment.insert(value, datum);
        }
        Ok(())
    }

    /// The program would do otherwise if `index` had 32 bits.
    pub fn note_wide_index(&mut self) {
        let WideIndices { on_host, in_kernel } = &mut self.world.wide_indices;
        *if self.task.side == Side::Kernel { in_kernel } else { on_host } = true;
    }

    fn jump(&mut self, block: usize, arguments: Vec<Datum>) -> Checked<()> {
        let frame = self.task.frames.last_mut().or_unsupported()?;
        let parameters = &frame.region.blocks.get(block).or_unsupported()?.arguments;
        (frame.block, frame.next_op) = (block, 0);
        self.bind(parameters, arguments)
    }

    fn push(&mut self, frame: Frame<'m>) -> Checked<()> {
        if self.task.frames.len() >= MAX_FRAMES {
            return fault(FaultKind::Limit, format!("calls and regions nest more than {MAX_FRAMES} deep"));
        }
        if frame.scope == Scope::Function {
            self.task.callers.push(std::mem::take(&mut self.task.environment));
        }
        self.task.frames.push(frame);
        Ok(())
    }

    /// Closes the innermost region. The step goes on at the op that owns it.
    pub fn pop(&mut self) -> Checked<Frame<'m>> {
        let frame = self.task.frames.pop().or_unsupported()?;
        for &alloca in &frame.allocas {
            self.free(alloca)?;
        }
        if frame.scope == Scope::Function {
            self.task.environment = self.task.callers.pop().or_unsupported()?;
            self.task.stack_bytes = frame.stack_bytes;
        }
        self.op = frame.owner;
        Ok(frame)
    }
}
