//! Scopes: what is visible, and what must happen when one ends.

use mlir_hunt_ir::{Attribute, Type, Value};

use crate::Generator;
use crate::buffer::Buffer;
use crate::dialect::{Boundary, dialects};
use crate::dialects::ScopeStates;
use crate::digest::can_carry;
use crate::feature::CORE_UNUSED_RESULTS;
use crate::genes::Gene;
use crate::operands::Range;

const MAX_DEPTH: usize = 4;

#[derive(Default)]
pub struct Scope {
    pub values: Vec<Value>,
    pub constants: Vec<(Attribute, Value)>,
    /// Induction variables, with their ranges.
    pub counters: Vec<(Value, Range)>,
    /// Values that need not be computed again, by what they are.
    pub cached: Vec<(&'static str, Value)>,
    pub buffers: Vec<Buffer>,
    /// This scope's own values that nothing has used yet.
    pub unused: Vec<Value>,
    /// The buffers whose contents this scope must observe, and whether to free them.
    pub owned: Vec<(Buffer, bool)>,
    /// Each dialect's own.
    pub of: ScopeStates,
}

impl<'u> Generator<'_, 'u> {
    /// Makes a value available to later ops, and sees to it that it is observed.
    pub fn define(&mut self, value: Value) -> Option<()> {
        self.scope.values.push(value);
        if !self.tries(CORE_UNUSED_RESULTS, 6) {
            self.scope.unused.push(value);
        }
        Some(())
    }

    pub fn define_all(&mut self, values: &[Value]) -> Option<()> {
        values.iter().try_for_each(|&value| self.define(value))
    }

    pub fn define_counter(&mut self, counter: Value, range: Range) {
        self.scope.counters.push((counter, range));
        self.define(counter);
    }

    pub fn may_nest(&self) -> Option<()> {
        (self.context.depth < MAX_DEPTH && self.emitted + 4 <= self.context.limit).then_some(())
    }

    /// A scope inside this one, with a share of its size.
    pub fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        const LARGEST_SHARE: usize = 60;
        let Scope { values, constants, counters, cached, buffers, unused, owned, of } = &mut self.scope;
        let lengths = [values.len(), constants.len(), counters.len(), cached.len(), buffers.len()];
        let (outer, leave) = ((std::mem::take(unused), std::mem::take(owned)), of.enter());
        let built = self.in_context(|g| {
            let room = g.context.limit.saturating_sub(g.emitted).min(LARGEST_SHARE);
            g.context.limit = g.emitted + g.below(room * 2 / 3 + 2);
            g.context.depth += 1;
            build(g)
        });
        let Scope { values, constants, counters, cached, buffers, unused, owned, of } = &mut self.scope;
        values.truncate(lengths[0]);
        constants.truncate(lengths[1]);
        counters.truncate(lengths[2]);
        cached.truncate(lengths[3]);
        buffers.truncate(lengths[4]);
        (*unused, *owned) = outer;
        leave(of);
        built
    }

    /// The scope of a function's body, which sees nothing of this one.
    pub fn isolated<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.scope);
        let built = self.nested(build);
        self.scope = outer;
        built
    }

    /// The scope of a branch or a loop's body. `is_region` if it is not just a block.
    pub fn controlled<T>(&mut self, is_region: bool, build: impl FnOnce(&mut Self) -> T) -> T {
        self.nested(|g| {
            g.context.is_uniform = false;
            g.cross(Boundary::ControlFlow { is_region });
            build(g)
        })
    }

    /// Adds ops until the scope has its size, then joins its tasks and observes its memory.
    pub fn fill(&mut self) {
        self.grow();
        self.finish_scope();
    }

    pub fn grow(&mut self) {
        let mut parts = self.gene.parts();
        self.grow_with(|_| parts.next());
    }

    /// Each statement has a gene of its own.
    pub fn grow_from_input(&mut self) {
        self.grow_with(|g| (!g.input.is_empty()).then(|| Gene::take(g.input)));
    }

    fn grow_with(&mut self, mut next_gene: impl FnMut(&mut Self) -> Option<Gene<'u>>) {
        /// In some places hardly any production fits.
        const MOST_FAILURES: usize = 100;
        let (outer, mut failures) = (self.gene.clone(), 0);
        while self.emitted < self.context.limit
            && failures < MOST_FAILURES
            && let Some(gene) = next_gene(self)
        {
            let before = self.emitted;
            self.gene = gene;
            self.produce_any();
            failures = if self.emitted == before { failures + 1 } else { 0 };
        }
        self.gene = outer;
    }

    pub fn finish_scope(&mut self) {
        dialects().for_each(|dialect| (dialect.finish_work)(self));
        dialects().for_each(|dialect| (dialect.observe)(self));
    }

    /// Fills the scope, and ends it with values of these types.
    pub fn fill_and_yield(&mut self, types: &[Type]) -> Vec<Value> {
        self.fill();
        self.choose_results(types)
    }

    /// The types that a region yields. Most often one of them can carry a digest of the rest of its work.
    pub fn result_types(&mut self) -> Vec<Type> {
        let mut types: Vec<Type> = (0..self.below(3)).map(|_| self.any_type()).collect();
        if types.len() == 2 && self.one_in(2) {
            types[1] = types[0].clone();
        }
        if !types.iter().any(can_carry) && (!self.can_sink() || !self.one_in(3)) {
            types.push(self.palette[0].clone());
        }
        types
    }
}
