//! Private copies, which recipes make, combine and destroy.

use std::iter::successors;

use mlir_hunt_ir::{Op, Region, Shaped, Type, Value};
use mlir_hunt_ops::acc::{Clauses, Group, PRIVATISING, ReductionOperator};
use mlir_hunt_ops::{OpExt, View, acc};

use super::Implementation;
use super::clauses::entry_of;
use crate::combiner::Combiner;
use crate::datum::{Datum, Taint};
use crate::dialects::memref::{copy as copy_elements, new_buffer, own_side};
use crate::memory::{MemoryModel, Storage};
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, unspecified, unsupported};
use crate::step::Step;

/// A variable of which each gang or thread gets a copy.
pub struct Privatised<'m> {
    /// `None` for a scalar that is firstprivate by the implicit rules.
    pub entry: Option<&'m Op>,
    pub variable: Value,
    /// What a copy starts from, or is combined into.
    pub original: Datum,
}

/// Those of the current op's clauses.
pub fn privatised<'m>(step: &Step<'_, 'm>) -> Checked<Vec<Privatised<'m>>> {
    let listed = || PRIVATISING.iter().flat_map(|&group| step.op.group(group));
    let describe = |&operand: &Value| {
        let entry = entry_of(step, operand)?;
        let variable = entry.first(Group::Var).or_unsupported()?;
        if listed().any(|&other| other == variable) {
            return unspecified("one construct makes a private copy of another of its private copies");
        }
        Ok(Privatised { entry: Some(entry), variable, original: step.get(variable)?.clone() })
    };
    listed().map(describe).collect()
}

/// Whether clauses of code that runs on the local thread make copies at all, in this implementation.
pub fn keeps_local_privates(step: &mut Step) -> bool {
    let message = "the result depends on whether code that is not offloaded has private copies";
    step.world.state.acc.also_try(Implementation::LocalCodeShares, message);
    step.world.state.acc.implementation != Implementation::LocalCodeShares
        && step.world.memory.model != MemoryModel::HostFallback
}

/// Runs `work` as one gang or thread, in which each variable and its clause's result stand for a new copy.
pub fn with_copies<'m>(
    step: &mut Step<'_, 'm>,
    variables: &[Privatised<'m>],
    work: impl FnOnce(&mut Step<'_, 'm>) -> Checked<()>,
) -> Checked<()> {
    step.in_allocation_scope(|step| {
        let copies: Vec<Datum> =
            variables.iter().map(|variable| variable.make_copy(step)).collect::<Checked<_>>()?;
        let names = |variable: &Privatised| {
            [Some(variable.variable), variable.entry.map(|entry| entry.results[0])].into_iter().flatten()
        };
        let bindings = variables.iter().zip(&copies);
        let bindings = bindings.flat_map(|(variable, copy)| names(variable).map(|name| (name, copy.clone())));
        // Nothing says whether the name that a variable had before an outer clause means the copy.
        let earlier_name = |&name: &Value| entry_of(step, name).ok()?.first(Group::Var);
        let earlier_names =
            variables.iter().flat_map(|it| successors(earlier_name(&it.variable), earlier_name));
        let open = earlier_names.map(|name| (name, Datum::Scalar(Err(Taint::UNSPECIFIED))));
        let outer = step.rebind(open.chain(bindings).collect());
        work(step)?;
        step.rebind(outer);
        variables.iter().zip(&copies).try_for_each(|(variable, copy)| variable.retire(step, copy))
    })
}

impl<'m> Privatised<'m> {
    /// Whether its entry op is of this kind.
    pub fn isa<V: View<'m>>(&self) -> bool {
        self.entry.is_some_and(Op::isa::<V>)
    }

    fn recipe(&self, step: &Step<'_, 'm>) -> Checked<acc::Recipe<'m>> {
        match self.entry.and_then(Op::view).and_then(acc::DataEntry::recipe) {
            Some([name]) => acc::Recipe::of(step.symbol(name)?).or_unsupported(),
            _ => unsupported("a private copy without a recipe"),
        }
    }

    /// Runs a region of the recipe. Returns what it yields, if anything.
    fn run_region(
        &self,
        step: &mut Step<'_, 'm>,
        region: &'m Region,
        copy: Option<&Datum>,
    ) -> Checked<Option<Datum>> {
        let Some(entry_block) = region.blocks.first() else { return Ok(None) };
        let mut arguments: Vec<Datum> = std::iter::once(&self.original).chain(copy).cloned().collect();
        arguments.extend(step.get_all(self.entry.map_or(&[], |entry| entry.group(Group::Bounds)))?);
        if entry_block.arguments.len() > arguments.len() {
            return unsupported("a recipe that takes more bounds than its clause has");
        }
        Ok(step.evaluate(region, arguments)?.pop())
    }

    fn make_copy(&self, step: &mut Step<'_, 'm>) -> Checked<Datum> {
        if self.entry.is_some() {
            let copy = self.run_region(step, self.recipe(step)?.init, None)?.or_unsupported()?;
            if self.isa::<acc::Firstprivate>() {
                self.run_region(step, self.recipe(step)?.copy.or_unsupported()?, Some(&copy))?;
            }
            return Ok(copy);
        }
        let (ty, side) = (step.type_of(self.variable), own_side(step));
        let plain = Type::MemRef(Shaped::new([], ty.element().clone()).into());
        let copy = new_buffer(step, (Storage::Stack, side), &plain, &[], None)?;
        step.allocation_scope()?.allocas.push(copy.allocation);
        copy_elements(step, &*self.original.memref()?, &copy)?;
        Ok(Datum::MemRef(copy))
    }

    fn retire(&self, step: &mut Step<'_, 'm>, copy: &Datum) -> Checked<()> {
        if self.isa::<acc::Reduction>() {
            self.combine(step, copy)?;
        }
        if self.entry.is_some() {
            self.run_region(step, self.recipe(step)?.destroy, Some(copy))?;
        }
        Ok(())
    }

    /// Copies are combined in any order, so this counts as an atomic update of the original.
    fn combine(&self, step: &mut Step<'_, 'm>, copy: &Datum) -> Checked<()> {
        let (operator, region) = self.recipe(step)?.combiner.or_unsupported()?;
        let combiner = operator.and_then(combiner_of);
        let (original, element) = (self.original.memref()?, step.type_of(self.variable).element());
        for (total, term) in original.addresses().zip(copy.memref()?.addresses()) {
            let [total, term] =
                [total, term].map(|address| step.world.memory.peek(address).map(|cell| cell.lane(0)));
            if let (Some(combiner), Some(Ok(total)), Some(Ok(term))) = (combiner, total, term)
                && !combiner.is_order_free(element, total, term)
            {
                return fault(
                    FaultKind::Schedule,
                    "the result may depend on the schedule: a reduction of floats may round, or meet two zeros",
                );
            }
        }
        step.world.state.acc.combining = Some((original.allocation, combiner));
        let combined = self.run_region(step, region, Some(copy))?.or_unsupported()?;
        step.world.state.acc.combining = None;
        if combined.memref()? == original {
            Ok(())
        } else {
            unsupported("a combiner that does not work in place")
        }
    }
}

fn combiner_of(operator: ReductionOperator) -> Option<Combiner> {
    use ReductionOperator::{Add, Eqv, Iand, Ior, Land, Lor, Max, Min, Mul, Neqv, Xor};
    Some(match operator {
        Add => Combiner::Add,
        Mul => Combiner::Mul,
        Max => Combiner::MaxSigned,
        Min => Combiner::MinSigned,
        Iand | Land => Combiner::And,
        Ior | Lor => Combiner::Or,
        Xor | Eqv | Neqv => Combiner::Xor,
        ReductionOperator::None => return None,
    })
}
