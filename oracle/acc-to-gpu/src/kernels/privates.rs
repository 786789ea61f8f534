//! The copies that `private`, `firstprivate` and `reduction` give a gang or a thread.

use mlir_hunt_ir::{Op, Region, Value};
use mlir_hunt_ops::acc::{Clauses, PRIVATISING};
use mlir_hunt_ops::{OpExt, acc};

use super::threads::{Executor, Owner};
use super::{Lowering, Mapping};
use crate::builder::Build;
use crate::source::{Entry, malformed};
use crate::{Lowered, unsupported};

#[derive(Clone)]
pub struct PrivateVariable<'m> {
    pub entry: Entry<'m>,
    recipe: acc::Recipe<'m>,
    /// In the output, as are the bounds.
    pub original: Value,
    pub bounds: Vec<Value>,
}

impl PrivateVariable<'_> {
    fn is_reduction(&self) -> bool {
        self.entry.op.isa::<acc::Reduction>()
    }
}

impl<'m> Lowering<'m> {
    pub fn private_variables(&mut self, op: &Op) -> Lowered<Vec<PrivateVariable<'m>>> {
        let describe = |&operand: &Value| {
            let entry = self.defining_ops.entry(operand)?;
            let (original, bounds) = (self.mapped(entry.variable), self.all_mapped(entry.op.bounds()));
            let Some(recipe) = acc::Recipe::of(self.symbol(&entry.op, "recipe", entry.op.recipe_name())?)
            else {
                return unsupported("a malformed recipe");
            };
            Ok(PrivateVariable { entry, recipe, original, bounds })
        };
        PRIVATISING.iter().flat_map(|&group| op.group(group)).map(describe).collect()
    }

    /// `region` is `None` if the variable has the recipe of another kind of clause.
    fn inline_recipe(
        &mut self,
        variable: &PrivateVariable<'m>,
        region: Option<&'m Region>,
        arguments: &[Value],
    ) -> Lowered<Vec<Value>> {
        let region = region.ok_or_else(|| malformed(&variable.entry.op))?;
        self.inline(region, &[arguments, &variable.bounds].concat())
    }

    pub fn make_copy(&mut self, variable: &PrivateVariable<'m>) -> Lowered<Value> {
        let PrivateVariable { entry, recipe, original, .. } = *variable;
        let Some(copy) = self.inline_recipe(variable, Some(recipe.init), &[original])?.pop() else {
            return unsupported("a recipe that yields nothing");
        };
        if entry.op.isa::<acc::Firstprivate>() {
            self.inline_recipe(variable, recipe.copy, &[original, copy])?;
        }
        Ok(copy)
    }

    pub fn combine(&mut self, variable: &PrivateVariable<'m>, total: Value, copy: Value) -> Lowered {
        self.inline_recipe(variable, variable.recipe.combiner.map(|(_, region)| region), &[total, copy])
            .map(drop)
    }

    pub fn destroy(&mut self, variable: &PrivateVariable<'m>, copy: Value) -> Lowered {
        self.inline_recipe(variable, Some(variable.recipe.destroy), &[variable.original, copy]).map(drop)
    }

    /// Runs `work` while each variable and its clause stand for a new copy, and returns the copies.
    fn work_on_copies(
        &mut self,
        variables: &[PrivateVariable<'m>],
        work: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered<Vec<Value>> {
        let (mut copies, mut mapping) = (Vec::new(), Mapping::new());
        for variable in variables {
            let copy = self.make_copy(variable)?;
            mapping.extend([(variable.entry.variable, copy), (variable.entry.result, copy)]);
            copies.push(copy);
        }
        self.with_mapping(&mapping, work)?;
        Ok(copies)
    }

    /// With one copy of each variable for whoever is running.
    pub fn with_copies(
        &mut self,
        variables: &[PrivateVariable<'m>],
        work: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        let copies = self.work_on_copies(variables, work)?;
        for (variable, copy) in variables.iter().zip(copies) {
            if variable.is_reduction() {
                let total = self.gang_total(variable)?;
                let is_among_threads =
                    self.context.executor == Executor::Thread && self.kernel.sizes.threads > 1;
                if is_among_threads && self.owners.get(&total) != Some(&Owner::Thread) {
                    return unsupported("a reduction that a worker or vector loop around it does not name");
                }
                self.once(|this| this.combine(variable, total, copy))?;
            }
            self.destroy(variable, copy)?;
        }
        Ok(())
    }

    /// With a copy for each thread of the block. The threads take turns to combine theirs.
    pub fn with_copies_per_thread(
        &mut self,
        variables: &[PrivateVariable<'m>],
        work: impl FnOnce(&mut Self) -> Lowered,
    ) -> Lowered {
        let copies = self.per_thread(|this| this.work_on_copies(variables, work))?;
        for (variable, copy) in variables.iter().zip(copies) {
            if variable.is_reduction() {
                let (total, threads) = (self.gang_total(variable)?, self.index(self.kernel.sizes.threads));
                self.count_to(threads, |this, turn| {
                    this.on_thread(turn, |this| this.combine(variable, total, copy))
                })?;
            }
            self.per_thread(|this| this.destroy(variable, copy))?;
        }
        Ok(())
    }
}
