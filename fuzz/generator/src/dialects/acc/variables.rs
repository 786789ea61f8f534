//! The host's variables, and what the generator knows of their two copies.

use std::ops::Range;

use mlir_hunt_ir::{Op, Type, Value};

use super::directives::Condition;
use super::{ACC_GLOBALS, ACC_SECTIONS};
use crate::Generator;
use crate::base::Loops;
use crate::dialects::memref::{allocation, fixed_type, get_global};

/// Indices into the outermost dimension. A scalar has one.
pub type Rows = Range<i64>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
}

pub struct Variable {
    pub sizes: Vec<i64>,
    pub element: Type,
    /// For each row, the side whose copy alone is valid.
    newer: Vec<Option<Side>>,
    /// Empty if it is absent.
    pub present: Rows,
    /// The dynamic and the structured count.
    pub counts: [u32; 2],
    /// The queue that used it last, unless the host has waited for that.
    pub queue: Option<i64>,
    pub global: Option<String>,
    pub is_declared: bool,
    is_on_heap: bool,
}

/// A variable as one function sees it.
#[derive(Clone)]
pub struct Name {
    pub id: usize,
    pub value: Value,
    /// What a visible data clause names of it. Empty if that is under a false `if`.
    pub visible: Option<Rows>,
}

impl Variable {
    pub fn all_rows(&self) -> Rows {
        0..self.sizes.first().copied().unwrap_or(1)
    }

    /// The indices that each dimension has in these rows.
    pub fn dims(&self, rows: &Rows) -> Vec<Range<i64>> {
        self.sizes
            .iter()
            .enumerate()
            .map(|(position, &size)| if position == 0 { rows.clone() } else { 0..size })
            .collect()
    }

    pub fn set_newer(&mut self, rows: &Rows, side: Option<Side>) {
        self.newer[rows.start as usize..rows.end as usize].fill(side);
    }

    /// The first run of these rows that is valid only on `side`.
    pub fn first_newer(&self, rows: &Rows, side: Side) -> Option<Rows> {
        let is_newer = |row: &i64| self.newer[*row as usize] == Some(side);
        let start = rows.clone().find(is_newer)?;
        Some(start..(start..rows.end).find(|row| !is_newer(row)).unwrap_or(rows.end))
    }

    /// `newer` holds of the rows if they were absent.
    pub fn acquire(&mut self, rows: &Rows, is_structured: bool, newer: Option<Side>) {
        if self.present.is_empty() {
            self.present = rows.clone();
            self.set_newer(rows, newer);
        }
        self.counts[usize::from(is_structured)] += 1;
    }

    /// The counts after an exit action.
    pub fn counts_after(&self, is_structured: bool, is_final: bool) -> [u32; 2] {
        let [dynamic, structured] = self.counts;
        match (is_structured, is_final) {
            (true, _) => [dynamic, structured.saturating_sub(1)],
            (_, true) => [0, structured],
            _ => [dynamic.saturating_sub(1), structured],
        }
    }

    pub fn release(&mut self, is_structured: bool, is_final: bool) {
        self.counts = self.counts_after(is_structured, is_final);
        if self.counts == [0, 0] {
            self.present = 0..0;
            self.newer.fill(Some(Side::Host));
        }
    }
}

impl Generator<'_, '_> {
    pub(super) fn variable(&mut self, name: &Name) -> &mut Variable {
        &mut self.state.acc.variables[name.id]
    }

    /// Emits `visit` for each combination of indices.
    pub(super) fn for_each_index(
        &mut self,
        dims: &[Range<i64>],
        outer: &[Value],
        visit: &mut dyn FnMut(&mut Self, &[Value]),
    ) {
        let Some((range, inner)) = dims.split_first() else { return visit(self, outer) };
        let bounds = [range.start, range.end, 1].map(|bound| self.literal(bound, &Type::Index));
        self.emit_loop(bounds, &[], |g, counter, _| {
            g.for_each_index(inner, &[outer, &[counter]].concat(), visit);
            Vec::new()
        });
    }

    /// Gives each of these elements of a memref a value, and no two neighbours the same.
    pub(super) fn fill_elements(&mut self, memref: Value, dims: &[Range<i64>]) {
        let element = self.type_of(memref).element().clone();
        let base = self.value(&element);
        self.for_each_index(dims, &[], &mut |g, indices| {
            let value = indices.iter().fold(base, |value, &index| g.blend(value, index));
            g.store(value, memref, indices);
        });
    }

    /// `marked` may add to the op that makes it, or gets it.
    pub(super) fn new_variable(&mut self, is_global: bool, marked: impl FnOnce(Op) -> Op) -> Name {
        let element = if self.one_in(2) { None } else { self.type_where(|ty| ty.shaped().is_none()) };
        let element = element.unwrap_or_else(|| self.pick(&[Type::I32, Type::I64]));
        let sizes: Vec<i64> =
            (0..self.pick(&[1, 0, 1, 0, 2])).map(|_| self.pick(&[4, 7, 2, 3, 10])).collect();
        let (global, is_on_heap) =
            (is_global.then(|| self.fresh_symbol("variable")), !is_global && self.one_in(2));
        let value = if let Some(name) = &global {
            let ty = fixed_type(&sizes, &element, None);
            let elements = (0..sizes.iter().product()).map(|_| self.interesting_bits(&element)).collect();
            self.add_global(name, &ty, elements, false);
            self.emit_one(marked(get_global(name)), &ty)
        } else {
            let (ty, dynamic) = self.allocation_type(&sizes, &element);
            let value = self.emit_one(marked(allocation(!is_on_heap, &dynamic)), &ty);
            self.fill_elements(value, &sizes.iter().map(|&size| 0..size).collect::<Vec<_>>());
            value
        };
        let newer = vec![Some(Side::Host); sizes.first().copied().unwrap_or(1) as usize];
        let (present, counts, queue, is_declared) = Default::default();
        self.state.acc.variables.push(Variable {
            sizes,
            element,
            newer,
            present,
            counts,
            queue,
            global,
            is_declared,
            is_on_heap,
        });
        let name = Name { id: self.state.acc.variables.len() - 1, value, visible: None };
        self.scope.of.acc.names.push(name.clone());
        name
    }

    /// Up to `most` different variables. One is made if there are few, since each costs ops to fill and to observe.
    pub(super) fn some_variables(&mut self, most: usize) -> Vec<Name> {
        let known = self.scope.of.acc.names.len();
        if known == 0 || self.one_in(1 + known * known) {
            let is_global = self.context.depth == 0 && self.tries(ACC_GLOBALS, 2);
            self.new_variable(is_global, |op| op);
        }
        let mut names = self.scope.of.acc.names.clone();
        let count = (1 + self.below(most)).min(names.len());
        (0..count).map(|_| names.remove(names.len() - 1 - self.below(names.len()))).collect()
    }

    /// Rows that a clause may name: within what is present, if anything is.
    pub(super) fn some_rows(&mut self, name: &Name) -> Rows {
        let variable = self.variable(name);
        let all = if variable.present.is_empty() { variable.all_rows() } else { variable.present.clone() };
        if all.end - all.start < 2 || !self.tries(ACC_SECTIONS, 2) {
            return all;
        }
        let start = self.within(all.start..=all.end - 1);
        start..self.within(start + 1..=all.end)
    }

    /// Makes these rows valid on one side. For the host, it also waits.
    pub(super) fn make_valid(&mut self, name: &Name, rows: &Rows, side: Side) {
        let other = if side == Side::Host { Side::Device } else { Side::Host };
        while let Some(run) = self.variable(name).first_newer(rows, other) {
            self.update(name, &run, side, Condition::MustHold);
        }
        if side == Side::Host {
            self.order_before(name, None);
        }
    }

    /// Its value here, or for a global sometimes a new one.
    pub(super) fn value_of(&mut self, name: &Name) -> Value {
        match self.variable(name).global.clone().filter(|_| self.one_in(2)) {
            Some(global) => self.emit_one(get_global(&global), &self.type_of(name.value)),
            None => name.value,
        }
    }

    /// For the end of a scope: brings its variables home, observes them and frees them.
    pub(super) fn finish_acc_work(&mut self) {
        for name in self.scope.of.acc.names.split_off(self.scope.of.acc.first_own) {
            self.finish_variable(&name);
        }
    }

    /// A variable of which some part is on the device.
    pub(super) fn pick_present(&mut self) -> Option<Name> {
        let names = &self.scope.of.acc.names;
        let present = names.iter().filter(|name| !self.state.acc.variables[name.id].present.is_empty());
        self.pick_recent(present.cloned().collect())
    }

    pub(super) fn finish_variable(&mut self, name: &Name) {
        while self.variable(name).counts[0] > 0 {
            self.exit_data(std::slice::from_ref(name), Condition::MustHold);
        }
        let Variable { sizes, is_on_heap, .. } = self.variable(name);
        let (sizes, is_on_heap, rows) = (sizes.clone(), *is_on_heap, self.variable(name).all_rows());
        self.make_valid(name, &rows, Side::Host);
        let buffer = self.describe(name.value, &sizes, !is_on_heap);
        self.scope.owned.push((buffer, is_on_heap));
    }
}

/// The host reads or writes one element.
pub fn access(g: &mut Generator) -> Option<()> {
    let name = g.pick_recent(g.scope.of.acc.names.clone())?;
    let last = g.variable(&name).all_rows().end - 1;
    let row = g.within(0..=last);
    let (rows, element) = (row..row + 1, g.variable(&name).element.clone());
    g.make_valid(&name, &rows, Side::Host);
    let dims = g.variable(&name).dims(&rows);
    let indices: Vec<Value> = dims.iter().map(|dim| g.index_within(dim)).collect();
    let old = g.load(name.value, &indices);
    if g.one_in(3) {
        return g.define(old);
    }
    let term = g.value(&element);
    let new = g.blend(old, term);
    g.store(new, name.value, &indices);
    g.variable(&name).set_newer(&rows, Some(Side::Host));
    Some(())
}
