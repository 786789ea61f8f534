//! What an op's handler works with: its op and values, memory and the output.

use std::rc::Rc;

use mlir_hunt_ir::{DYNAMIC, Op, Type, Value};
use mlir_hunt_ops::{View, states_alignment};

use crate::datum::{Datum, Scalar, sign_extend, width_of};
use crate::descriptor::{Address, MemRef};
use crate::outcome::{Checked, Ending, FaultKind, OrUnsupported, fault, host_only, unspecified, unsupported};
use crate::race::{Actor, Mode, Side};
use crate::registry::{BEFORE_ACCESS, hooks};
use crate::task::{Flow, Next, Task};
use crate::world::World;

const MAX_OUTPUT_BYTES: usize = 1 << 20;

pub struct Step<'a, 'm> {
    pub world: &'a mut World<'m>,
    pub task: &'a mut Task<'m>,
    pub op: &'m Op,
}

/// A macro, so that the rest of the world stays free to be borrowed.
macro_rules! actor {
    ($step:expr) => {
        $crate::race::Actor {
            module: $step.world.module,
            timeline: &$step.world.timeline,
            strand: &$step.task.strand,
            side: $step.task.side,
            op: $step.op,
        }
    };
}
pub(crate) use actor;

impl<'m> Step<'_, 'm> {
    /// The op, through a view. A malformed op is unsupported.
    pub fn view<V: View<'m>>(&self) -> Checked<V> {
        V::of(self.op).or_unsupported()
    }

    pub fn type_of(&self, value: Value) -> &'m Type {
        self.world.module.type_of(value)
    }

    pub fn get(&self, value: Value) -> Checked<&Datum> {
        self.task.environment.get(&value).or_unsupported()
    }

    pub fn get_all(&self, values: &[Value]) -> Checked<Vec<Datum>> {
        values.iter().map(|&value| self.get(value).cloned()).collect()
    }

    pub fn memref(&self, value: Value) -> Checked<Rc<MemRef>> {
        self.get(value)?.memref()
    }

    /// Gives these values other meanings, and returns the bindings that restore them.
    pub fn rebind(&mut self, bindings: Vec<(Value, Datum)>) -> Vec<(Value, Datum)> {
        let environment = &mut self.task.environment;
        let mut replaced: Vec<_> = (bindings.into_iter())
            .filter_map(|(value, datum)| Some((value, environment.insert(value, datum)?)))
            .collect();
        replaced.reverse();
        replaced
    }

    /// For an elementwise op: the type of its first operand.
    pub fn operand_type(&self) -> Checked<&'m Type> {
        Ok(self.type_of(*self.op.operands.first().or_unsupported()?))
    }

    /// The op's first.
    pub fn result(&self) -> Checked<Value> {
        self.op.results.first().copied().or_unsupported()
    }

    pub fn result_type(&self) -> Checked<&'m Type> {
        Ok(self.type_of(self.result()?))
    }

    pub fn symbol(&self, name: &str) -> Checked<&'m Op> {
        let symbols = self.world.device_symbols.as_ref().unwrap_or(&self.world.symbols);
        symbols.get(name).copied().or_unsupported()
    }

    /// Fails in a kernel.
    pub fn require_host(&self) -> Checked<()> {
        if self.task.side == Side::Kernel {
            host_only(format_args!("runs `{}`", self.op.name))
        } else {
            Ok(())
        }
    }

    /// Observes an integer, as signed.
    pub fn signed(&self, value: Value) -> Checked<i64> {
        Ok(sign_extend(self.get(value)?.observed()?, width_of(self.type_of(value))?))
    }

    pub fn indices(&self, values: &[Value]) -> Checked<Vec<i64>> {
        values.iter().map(|&value| self.signed(value)).collect()
    }

    /// A list of constants whose gaps the operands `dynamic` fill.
    pub fn mixed_indices(&self, fixed: Option<&[i64]>, dynamic: &[Value]) -> Checked<Vec<i64>> {
        let mut dynamic = self.indices(dynamic)?.into_iter();
        fixed
            .or_unsupported()?
            .iter()
            .map(|&entry| if entry == DYNAMIC { dynamic.next().or_unsupported() } else { Ok(entry) })
            .collect()
    }

    /// Computes a scalar, or each element of a vector or a tensor, from the first `N` operands.
    pub fn map_scalars<const N: usize>(
        &self,
        compute: impl Fn([Scalar; N]) -> Checked<Scalar>,
    ) -> Checked<Datum> {
        let operands = self.op.operands.first_chunk::<N>().or_unsupported()?;
        let has_tensors = self.world.tensors.now() > 0;
        if has_tensors && operands.iter().any(|&operand| matches!(self.get(operand), Ok(Datum::Tensor(_)))) {
            return self.map_tensors(operands, compute);
        }
        Datum::from_lanes(self.result_type()?, |lane| {
            let mut scalars = [Ok(0); N];
            for (scalar, &operand) in scalars.iter_mut().zip(operands) {
                *scalar = self.get(operand)?.lane(lane)?;
            }
            compute(scalars)
        })
    }

    /// Like [`Self::map_scalars`], for an op that cannot fault and whose result any tainted operand taints.
    pub fn map<const N: usize>(&self, compute: impl Fn([u64; N]) -> Scalar) -> Checked<Datum> {
        self.map_scalars(|scalars: [Scalar; N]| {
            let tainted = scalars.into_iter().find(Result::is_err);
            Ok(tainted.unwrap_or_else(|| compute(scalars.map(Result::unwrap_or_default))))
        })
    }

    pub fn access(&mut self, address: Address, mode: Mode) -> Checked<&mut Datum> {
        if states_alignment(self.op) {
            return unsupported("a stated alignment of an access");
        } else if self.world.memory.recasts.contains_key(&address.allocation) {
            return unsupported("this access to memory that is seen with another element type");
        }
        self.world.consume_fuel(1)?;
        let mode = BEFORE_ACCESS.iter().fold(mode, |mode, hook| hook(self.world, address, mode));
        self.world.memory.access(address, mode, actor!(self))
    }

    pub fn forget_accesses(&mut self, allocations: std::ops::Range<usize>) -> Checked<()> {
        let work = self.world.memory.forget_accesses(allocations);
        self.world.consume_fuel(work as u64 / 8)
    }

    pub fn load(&mut self, address: Address) -> Checked<Datum> {
        match self.world.memory.recasts.get(&address.allocation).cloned() {
            Some(recast) => recast.load(self, address),
            None => self.access(address, Mode::Read).cloned(),
        }
    }

    pub fn store(&mut self, address: Address, datum: Datum) -> Checked<()> {
        if let Some(recast) = self.world.memory.recasts.get(&address.allocation).cloned() {
            return recast.store(self, address, &datum);
        }
        let mode = match self.task.side {
            Side::Kernel => self.world.memory.mode_of_store(address, &datum, actor!(self)),
            _ => Mode::Write,
        };
        self.access(address, mode).map(|cell| *cell = datum)
    }

    pub fn free(&mut self, allocation: usize) -> Checked<()> {
        hooks(|it| it.before_free).for_each(|hook| hook(self.world, allocation));
        self.world.memory.free(allocation, actor!(self))
    }

    /// The output is one location, so two prints with no order between them race.
    pub fn print(&mut self, text: &str) -> Next<'m> {
        let actor: Actor = actor!(self);
        self.world.output_history.record(
            actor,
            Mode::Write,
            "the output, whose order depends on the schedule",
        )?;
        self.world.output.push_str(text);
        if self.world.output.len() > MAX_OUTPUT_BYTES {
            return fault(FaultKind::Limit, format!("the program prints more than {MAX_OUTPUT_BYTES} bytes"));
        }
        Flow::DONE
    }

    /// Aborts the program, unless the dialect that started the task has a rule of its own.
    pub fn fail_assertion(&mut self, message: &str) -> Next<'m> {
        if self.task.parallel_depth > 0 {
            return unspecified("an assertion fails inside a parallel loop");
        } else if self.task.is_main {
            return self.end_program(Ending::Aborted(message.to_owned()));
        }
        let handled = hooks(|it| it.on_failed_assertion).find_map(|hook| hook(self).transpose());
        handled
            .unwrap_or_else(|| unspecified("an assertion fails in an ordinary function that a task called"))
    }

    /// Ends the program, which races with any print or launch that is not ordered before it.
    pub fn end_program(&mut self, ending: Ending) -> Next<'m> {
        self.world.output_history.record(
            actor!(self),
            Mode::Write,
            "the output, which the end of `@main` closes",
        )?;
        hooks(|it| it.on_exit).try_for_each(|hook| hook(self))?;
        self.world.ending = Some(ending);
        Ok(Flow::Exit)
    }
}
