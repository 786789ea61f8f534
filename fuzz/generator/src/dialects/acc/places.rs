//! The memory that code in a compute construct can use.

use std::ops::Range;

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::{acc, arith};

use super::recipes::Operator;
use crate::Generator;
use crate::base::Arithmetic;
use crate::builder::is_float;
use crate::ordering::{Mode, Root};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Input,
    Mutable,
    /// The private copy of a reduction, which is only ever combined with more.
    Accumulator(Operator),
    /// A scalar without a data clause, which only the loop of a combined construct may reduce into.
    Reduced,
}

/// A variable, a private copy, or the part of either that one iteration owns.
#[derive(Clone)]
pub struct Place {
    pub value: Value,
    /// The outer indices that are settled, and the ranges of the rest.
    pub prefix: Vec<Value>,
    pub dims: Vec<Range<i64>>,
    pub root: Root,
    pub role: Role,
    /// Whether all gangs have the same memory for it.
    pub is_shared: bool,
    /// Whether what is written to it reaches the output.
    pub is_observed: bool,
    /// Whether it is a scalar that is firstprivate by the implicit rules, which a reduction would make doubtful.
    pub is_by_value: bool,
    /// The context's, where it was made.
    pub repetitions: i64,
}

impl Generator<'_, '_> {
    pub(super) fn new_place(&mut self, value: Value, dims: Vec<Range<i64>>, role: Role) -> Place {
        let (root, repetitions) = (self.new_root(), self.context.repetitions);
        Place {
            value,
            prefix: Vec::new(),
            dims,
            root,
            role,
            is_shared: false,
            is_by_value: false,
            is_observed: role != Role::Input,
            repetitions,
        }
    }

    pub(super) fn is_redundant(&self) -> bool {
        self.context.of.acc.team.is_some_and(|team| team.redundant_dimensions > 0)
    }

    pub(super) fn may_write(&self, place: &Place) -> bool {
        let is_counted_once = matches!(place.role, Role::Accumulator(_)) && !self.is_redundant();
        (place.role == Role::Mutable || is_counted_once) && self.may_access(place.root, Mode::Write)
    }

    pub(super) fn may_read(&self, place: &Place) -> bool {
        matches!(place.role, Role::Input | Role::Mutable) && self.may_access(place.root, Mode::Read)
    }

    pub(super) fn place_where(&mut self, fits: impl Fn(&Self, &Place) -> bool) -> Option<Place> {
        let fitting = self.scope.of.acc.places.iter().filter(|place| fits(self, place)).cloned().collect();
        self.pick_recent(fitting)
    }

    pub(super) fn element_type(&self, place: &Place) -> Type {
        self.module.type_of(place.value).element().clone()
    }

    pub(super) fn index_within(&mut self, range: &Range<i64>) -> Value {
        let index = self.index_below(range.end - range.start);
        if range.start == 0 { index } else { self.compute_with(arith::AddI::NAME, index, range.start) }
    }

    /// The indices of some element.
    fn element_in(&mut self, place: &Place) -> Vec<Value> {
        let indices: Vec<Value> = place.dims.iter().map(|dim| self.index_within(dim)).collect();
        [&place.prefix[..], &indices].concat()
    }

    /// A value of the first one's type that depends on both.
    pub(super) fn blend(&mut self, value: Value, other: Value) -> Value {
        let ty = self.type_of(value);
        let other = self.adapt(other, &ty);
        if is_float(&ty) {
            return self.compute(arith::AddF::NAME, &[value, other]);
        }
        let scaled = self.compute_with(arith::MulI::NAME, value, 3);
        self.compute(arith::AddI::NAME, &[scaled, other])
    }

    /// From an integer, or a value of this type.
    pub(super) fn adapt(&mut self, value: Value, ty: &Type) -> Value {
        if !is_float(ty) || self.type_of(value) == *ty {
            return self.resize(value, ty, false);
        }
        let small = self.resize(value, &Type::int(8), false);
        self.convert(arith::UIToFP::NAME, &[small], ty)
    }

    /// Works `term` into some element of a place that may be written.
    pub(super) fn accumulate(&mut self, place: &Place, term: Value) {
        self.record_access(place.root, Mode::Write);
        let (at, element) = (self.element_in(place), self.element_type(place));
        let old = self.load(place.value, &at);
        let new = match place.role {
            Role::Accumulator(operator) => {
                let term = self.adapt(term, &element);
                self.compute(operator.op, &[old, term])
            }
            _ => self.blend(old, term),
        };
        self.store(new, place.value, &at);
    }

    /// Ends the work of a region or an iteration: what nothing has used goes where the host will see it.
    pub(super) fn store_digest(&mut self) {
        let places = self.scope.of.acc.places.clone();
        let outputs: Vec<&Place> =
            places.iter().filter(|place| place.is_observed && self.may_write(place)).collect();
        if outputs.is_empty() && (self.scope.unused.is_empty() || super::atomics::counter(self).is_none()) {
            return;
        }
        let digest = self.choose_results(&[self.palette[0].clone()])[0];
        outputs.iter().rev().take(2).for_each(|place| self.accumulate(place, digest));
        if outputs.is_empty() {
            super::atomics::count(self, digest);
        }
    }
}

pub fn load(g: &mut Generator) -> Option<()> {
    let place = g.place_where(Generator::may_read)?;
    g.record_access(place.root, Mode::Read);
    let at = g.element_in(&place);
    let loaded = g.load(place.value, &at);
    g.define(loaded)
}

pub fn store(g: &mut Generator) -> Option<()> {
    let place = g.place_where(Generator::may_write)?;
    let value = g.value(&g.element_type(&place));
    if place.role == Role::Mutable && g.one_in(2) {
        g.record_access(place.root, Mode::Write);
        let at = g.element_in(&place);
        g.store(value, place.value, &at);
    } else {
        g.accumulate(&place, value);
    }
    Some(())
}

/// One element becomes a constant, or one that is read from another place.
pub fn assign(g: &mut Generator) -> Option<()> {
    let target = g.place_where(|g, it| it.role == Role::Mutable && g.may_write(it))?;
    let element = g.element_type(&target);
    let is_other =
        |g: &Generator, it: &Place| g.may_read(it) && it.root != target.root && g.element_type(it) == element;
    let first_of = |g: &mut Generator, place: &Place| {
        let indices = place.dims.iter().map(|dim| g.literal(dim.start, &Type::Index));
        place.prefix.iter().copied().chain(indices).collect::<Vec<_>>()
    };
    let value = match g.place_where(is_other) {
        Some(source) => {
            g.record_access(source.root, Mode::Read);
            let at = first_of(g, &source);
            g.load(source.value, &at)
        }
        None => g.new_input(&element),
    };
    g.record_access(target.root, Mode::Write);
    let at = first_of(g, &target);
    g.store(value, target.value, &at);
    Some(())
}

/// `cache`, for all of an array that this loop only reads.
pub fn cache(g: &mut Generator) -> Option<()> {
    g.context.of.acc.team?.level?;
    let place = g.place_where(|g, place| {
        g.may_read(place) && !g.may_write(place) && place.prefix.is_empty() && !place.dims.is_empty()
    })?;
    let bounds: Vec<Value> = place.dims.iter().rev().map(|dim| g.one_bound(dim)).collect();
    let value = g.entry_op(acc::Cache::NAME, place.value, |op| op.bounds(&bounds));
    g.scope.of.acc.places.push(Place { value, role: Role::Input, ..place });
    Some(())
}

/// A read of a constant table, which the device must be given somehow.
pub fn look_up(g: &mut Generator) -> Option<()> {
    let element = g.type_where(|ty| ty.shaped().is_none())?;
    let (table, index) = (g.table(&[3], &element, true), g.index_below(3));
    let loaded = g.load(table, &[index]);
    g.define(loaded)
}
