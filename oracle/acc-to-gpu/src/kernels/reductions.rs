//! Reductions among gangs. Blocks cannot wait for each other, so what they reduce into shared data is left in an array
//! with a slot for each, and a second kernel combines those.

use mlir_hunt_ir::{Dim, Shaped, Type, Value};
use mlir_hunt_ops::{acc, arith, memref};

use super::Lowering;
use super::privates::PrivateVariable;
use crate::builder::{Build, Slice};
use crate::{Lowered, unsupported};

/// One gang's part of a reduction into shared data.
pub struct PartialResult<'m> {
    variable: PrivateVariable<'m>,
    total: Value,
    /// The clause for the array of all gangs' totals.
    pub array: Value,
}

impl<'m> Lowering<'m> {
    /// What this gang combines its copies of a variable into.
    pub fn gang_total(&mut self, variable: &PrivateVariable<'m>) -> Lowered<Value> {
        let gangs = self.kernel.sizes.gang_count();
        if gangs == 1 || self.owners.contains_key(&variable.original) {
            return Ok(variable.original);
        }
        let ty = self.type_of(variable.original);
        let is_whole = variable.bounds.is_empty() && self.kernel.is_from_host(variable.original);
        let Some(shaped) = ty.shaped().filter(|shaped| is_whole && shaped.fixed_sizes().is_some()) else {
            return unsupported("a reduction of a section, a view or a dynamic shape, among several gangs");
        };
        let (prologue, total) = self.with_context(self.kernel.entry_context(), |this| {
            this.detached(|this| this.make_copy(variable))
        })?;
        self.kernel.prologue.extend(prologue);

        let dims = std::iter::once(Dim::Fixed(gangs as u64)).chain(shaped.dims.iter().flatten().copied());
        let ty = Type::MemRef(Shaped::new(dims, shaped.element.clone()).into());
        let (on_host, array) = self.detached(|this| {
            let blank = this.emit(memref::Alloca::build(), ty);
            Ok(this.add_clause(acc::FirstprivateMapInitial::NAME, blank, &[]))
        })?;
        self.kernel.on_host.extend(on_host);
        self.kernel.partial_results.push(PartialResult { variable: variable.clone(), total, array });
        Ok(total)
    }

    /// For the end of a kernel.
    pub fn store_partial_results(&mut self) -> Lowered {
        let totals: Vec<_> = self.kernel.partial_results.iter().map(|it| (it.total, it.array)).collect();
        for (total, array) in totals {
            let rank = (0..3).fold(self.index(0), |rank, dimension| {
                let scaled = self.binary_with(arith::MulI::NAME, rank, self.kernel.sizes.gangs[dimension]);
                self.add(scaled, self.kernel.gang_id(dimension))
            });
            self.once(|this| this.copy_elements(&Slice::whole(total), &Slice::whole(array).at(rank)))?;
        }
        Ok(())
    }

    /// The code of the second kernel.
    pub fn combine_partial_results(&mut self, partial_results: &[PartialResult<'m>]) -> Lowered {
        partial_results.iter().try_for_each(|&PartialResult { ref variable, array, .. }| {
            let gangs = self.size_of(array, 0);
            self.count_to(gangs, |this, gang| {
                let copy = this.make_copy(variable)?;
                this.copy_elements(&Slice::whole(array).at(gang), &Slice::whole(copy))?;
                this.combine(variable, variable.original, copy)?;
                this.destroy(variable, copy)
            })
        })
    }
}
