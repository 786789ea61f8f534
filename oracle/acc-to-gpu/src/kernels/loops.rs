//! An `acc.loop` becomes one `scf.for` over the numbers of its iterations, of which each gang and thread takes its share.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::acc::{self, Level, Sharing};
use mlir_hunt_ops::arith::{self, CmpIPredicate};

use super::threads::Executor;
use super::{Context, Lowering};
use crate::builder::Build;
use crate::source::malformed;
use crate::{Lowered, unsupported};

/// The values that one induction variable takes.
struct Induction {
    first: Value,
    step: Value,
    trip_count: Value,
    ty: Type,
}

impl<'m> Lowering<'m> {
    fn induction(&mut self, op: acc::Loop, position: usize, variable: Value) -> Lowered<Induction> {
        let bounds = [op.lower_bound(), op.upper_bound(), op.step()].map(|bounds| bounds.get(position));
        let [Some(first), Some(last), Some(step)] = bounds else { return Err(malformed(&op)) };
        let [first, last, step] = [first, last, step].map(|&bound| {
            let bound = self.mapped(bound);
            self.cast(bound, Type::Index)
        });
        let is_inclusive =
            op.inclusive_upperbound().and_then(|flags| flags.get(position)).is_some_and(|&it| it != 0);
        let zero = self.index(0);
        let (descends, distance) = (self.compare(CmpIPredicate::Slt, step, zero), self.subtract(last, first));
        let [length, stride] = [distance, step].map(|signed| {
            let negated = self.subtract(zero, signed);
            self.select(descends, negated, signed)
        });
        let length = self.binary_with(arith::AddI::NAME, length, i64::from(is_inclusive) - 1);
        let rounded_up = self.add(length, stride);
        let rounded_up = self.binary(arith::MaxSI::NAME, rounded_up, zero);
        let trip_count = self.binary(arith::DivUI::NAME, rounded_up, stride);
        Ok(Induction { first, step, trip_count, ty: self.source.type_of(variable).clone() })
    }

    /// Runs every iteration whose number is `first` plus a multiple of `stride`.
    fn iterate(&mut self, op: acc::Loop<'m>, first: Value, stride: i64) -> Lowered {
        let variables = op.body().blocks.first().into_iter().flat_map(|entry| &entry.arguments).enumerate();
        let inductions: Vec<Induction> = variables
            .map(|(position, &variable)| self.induction(op, position, variable))
            .collect::<Lowered<_>>()?;
        let total = inductions.iter().fold(self.index(1), |total, it| self.multiply(total, it.trip_count));
        let stride = self.index(stride);
        self.for_loop([first, total, stride], |this, mut number| {
            let mut values = Vec::new();
            for induction in inductions.iter().rev() {
                let nth = this.binary(arith::RemUI::NAME, number, induction.trip_count);
                number = this.binary(arith::DivUI::NAME, number, induction.trip_count);
                let distance = this.multiply(nth, induction.step);
                let value = this.add(induction.first, distance);
                values.insert(0, this.cast(value, induction.ty.clone()));
            }
            this.inline(op.body(), &values).map(drop)
        })
    }

    pub fn lower_loop(&mut self, op: acc::Loop<'m>) -> Lowered {
        let Some(sharing) =
            Sharing::of(&op, |dimension| self.constant(dimension)).filter(|_| op.results.is_empty())
        else {
            return unsupported(
                "an `acc.loop` with results, or with a dimension of gangs that is not a constant",
            );
        };
        if !self.context.is_offloaded {
            let first = self.index(0);
            return self.iterate(op, first, 1);
        }
        let (variables, outer) = (self.private_variables(&op)?, self.context.level);
        let dimension = sharing.gangs(&op, outer, self.context.call_depth > 0);
        let (gang, gangs) = match dimension {
            Some(dimension) => (self.kernel.gang_id(dimension), self.kernel.sizes.gangs[dimension]),
            None => (self.index(0), 1),
        };
        let level = sharing.levels.last().copied().or(dimension.map(Level::Gang)).or(outer);
        let is_threaded =
            sharing.is_independent && sharing.levels.last().is_some_and(|&level| level <= Level::Worker);
        self.with_context(Context { level, ..self.context }, |this| {
            if !is_threaded || this.context.executor != Executor::Block {
                return this.with_copies(&variables, |this| this.iterate(op, gang, gangs));
            }
            let threads = this.kernel.sizes.threads;
            let first = this.binary_with(arith::MulI::NAME, gang, threads);
            let first = this.add(first, this.kernel.thread_id());
            this.barrier();
            this.with_copies_per_thread(&variables, |this| this.iterate(op, first, gangs * threads))?;
            this.barrier();
            Ok(())
        })
    }
}
