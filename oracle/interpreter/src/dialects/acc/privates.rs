//! Private copies, which recipes make, combine and destroy.

use mlir_hunt_acc::{Clauses, Group, PRIVATISING};
use mlir_hunt_ir::{Attribute, Op, Shaped, Type, Value};

use super::Reading;
use super::clauses::entry_of;
use crate::datum::Datum;
use crate::dialects::{Combiner, memref};
use crate::memory::{MemoryModel, Storage};
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, unsupported};
use crate::step::Step;

/// The regions of a recipe. The last destroys.
const INIT: usize = 0;
const COPY_OR_COMBINE: usize = 1;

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
    let describe = |&operand: &Value| {
        let entry = entry_of(step, operand)?;
        let variable = entry.first(Group::Var).or_unsupported()?;
        Ok(Privatised { entry: Some(entry), variable, original: step.get(variable)?.clone() })
    };
    PRIVATISING.iter().flat_map(|&group| step.op.group(group)).map(describe).collect()
}

/// Whether clauses of code that runs on the local thread make copies at all, under this reading.
pub fn keeps_local_privates(step: &mut Step) -> bool {
    let message = "the result depends on whether code that is not offloaded has private copies";
    step.world.acc.doubt(Reading::LocalCodeShares, message);
    step.world.acc.reading != Reading::LocalCodeShares && step.world.memory.model != MemoryModel::HostFallback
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
        let outer = step.rebind(
            bindings.flat_map(|(variable, copy)| names(variable).map(|name| (name, copy.clone()))).collect(),
        );
        work(step)?;
        step.rebind(outer);
        variables.iter().zip(&copies).try_for_each(|(variable, copy)| variable.retire(step, copy))
    })
}

impl<'m> Privatised<'m> {
    fn is(&self, name: &str) -> bool {
        self.entry.is_some_and(|entry| entry.is(name))
    }

    fn recipe(&self, step: &Step<'_, 'm>) -> Checked<&'m Op> {
        match self.entry.and_then(|entry| entry.attribute("recipe")?.as_str()) {
            Some(name) => step.symbol(name),
            None => unsupported("a private copy without a recipe"),
        }
    }

    /// Returns what the region yields, if anything.
    fn follow(&self, step: &mut Step<'_, 'm>, region: usize, copy: Option<&Datum>) -> Checked<Option<Datum>> {
        let region = self.recipe(step)?.regions.get(region).or_unsupported()?;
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
            let copy = self.follow(step, INIT, None)?.or_unsupported()?;
            if self.is("acc.firstprivate") {
                self.follow(step, COPY_OR_COMBINE, Some(&copy))?;
            }
            return Ok(copy);
        }
        let (ty, reach) = (step.world.module.type_of(self.variable), memref::own_reach(step));
        let plain = Type::MemRef(Shaped::new([], ty.element().clone()).into());
        let copy = memref::new_buffer(step, (Storage::Stack, reach), &plain, &[], None)?;
        step.allocation_scope()?.allocas.push(copy.allocation);
        memref::copy(step, &*self.original.view()?, &copy)?;
        Ok(Datum::View(copy))
    }

    fn retire(&self, step: &mut Step<'_, 'm>, copy: &Datum) -> Checked<()> {
        if self.is("acc.reduction") {
            self.combine(step, copy)?;
        }
        if self.entry.is_some() {
            self.follow(step, self.recipe(step)?.regions.len() - 1, Some(copy))?;
        }
        Ok(())
    }

    /// Copies are combined in any order, so this counts as an atomic update of the original.
    fn combine(&self, step: &mut Step<'_, 'm>, copy: &Datum) -> Checked<()> {
        let mut operator =
            self.recipe(step)?.attribute("reductionOperator").into_iter().flat_map(Attribute::keywords);
        let combiner = match operator.next().unwrap_or_default() {
            "max" => Some(Combiner::MaxSigned),
            "min" => Some(Combiner::MinSigned),
            "iand" | "land" => Some(Combiner::And),
            "ior" | "lor" => Some(Combiner::Or),
            "eqv" | "neqv" => Some(Combiner::Xor),
            other => Combiner::named(other),
        };
        let (original, element) = (self.original.view()?, step.world.module.type_of(self.variable).element());
        for (total, term) in original.addresses().zip(copy.view()?.addresses()) {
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
        step.world.acc.combining = Some((original.allocation, combiner));
        let combined = self.follow(step, COPY_OR_COMBINE, Some(copy))?.or_unsupported()?;
        step.world.acc.combining = None;
        if combined.view()? == original {
            Ok(())
        } else {
            unsupported("a combiner that does not work in place")
        }
    }
}
