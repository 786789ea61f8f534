//! Nests of loops in a row over a few arrays of their own, with dependences of every direction within and between them.

use mlir_hunt_ir::AffineExpr::{self, Constant, Dim};
use mlir_hunt_ir::AffineOperator::{Add, Mul};
use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::{affine, arith};

use super::{NEST_OBSTACLES, map, obstacles};
use crate::Generator;
use crate::base::{Arithmetic, Loops};
use crate::buffer::Buffer;
use crate::dialects::memref::MEMREF_GLOBALS;
use crate::dialects::scf::{parallel_op, reduce_op};
use crate::feature::CORE_EMPTY_RANGES;
use crate::operands::Range;

/// Of each dimension of an array.
pub const SIZE: i64 = 6;
/// A nest does some hundred accesses.
const MAX_REPETITIONS: i64 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Affine,
    Sequential,
    /// No iteration touches what another writes.
    Parallel,
}

/// `counter * factor + offset`.
#[derive(Clone, Copy)]
pub struct Subscript {
    counter: usize,
    factor: i64,
    pub offset: i64,
}

#[derive(Clone)]
pub struct Element {
    pub array: Buffer,
    pub subscripts: Vec<Subscript>,
}

pub struct Nest<'a> {
    pub kind: Kind,
    pub arrays: &'a [Buffer],
    ranges: &'a [Range],
    /// Those of the loops that are open.
    pub counters: Vec<Value>,
    /// What the statement before has written, in this nest or in the last.
    pub written: &'a mut Option<Element>,
}

pub fn neighbours(g: &mut Generator, kind: Kind) -> Option<()> {
    g.may_nest().filter(|()| g.context.repetitions <= MAX_REPETITIONS)?;
    let (rank, element) = (g.pick(&[1, 1, 2, 2]), g.pick(&[Type::I32, Type::I32, Type::I64]));
    let arrays = Vec::from_iter((0..g.pick(&[1, 2, 2, 3])).map(|nth| array(g, rank, &element, nth > 0)));
    let depth = if kind == Kind::Parallel { rank } else { g.pick(&[rank, rank, rank, rank + 1, rank - 1]) };
    let (mut ranges, mut written) = (Vec::from_iter((0..depth).map(|_| range(g))), None);
    for _ in 0..g.pick(&[1, 2, 2, 2, 3]) {
        let mut nest =
            Nest { kind, arrays: &arrays, ranges: &ranges, counters: Vec::new(), written: &mut written };
        nest.loops(g);
        if depth > 0 && g.one_in(5) {
            let changed = g.below(depth);
            (ranges[changed], written) = (range(g), None);
        }
    }
    Some(())
}

/// Its elements differ, so that reading the wrong one shows.
fn array(g: &mut Generator, rank: usize, element: &Type, may_be_temporary: bool) -> Buffer {
    let sizes = vec![SIZE; rank];
    if g.may_own_global() && g.tries(MEMREF_GLOBALS, 2) {
        let table = g.table(&sizes, element, false);
        let global = g.describe(table, &sizes, false);
        return g.own(global, false);
    }
    let (table, array) = (g.table(&sizes, element, true), g.blank_buffer(&sizes, element));
    g.copy(table, array.value);
    if may_be_temporary && g.one_in(4) {
        g.scope.owned.pop();
    }
    array
}

fn range(g: &mut Generator) -> Range {
    let first = g.pick(&[0, 1, 1, 2]);
    let end = if g.tries(CORE_EMPTY_RANGES, 12) { first } else { SIZE - g.pick(&[0, 1, 1, 2, 3]) };
    Range { first, end, step: g.pick(&[1, 1, 1, 1, 2]) }
}

impl Subscript {
    fn expression(self) -> AffineExpr {
        match self.factor {
            0 => Constant(self.offset),
            1 if self.offset == 0 => Dim(self.counter),
            1 => Dim(self.counter).apply(Add, Constant(self.offset)),
            factor => Dim(self.counter).apply(Mul, Constant(factor)).apply(Add, Constant(self.offset)),
        }
    }
}

impl Nest<'_> {
    fn loops(&mut self, g: &mut Generator) {
        let Some(&range) = self.ranges.get(self.counters.len()) else { return self.body(g) };
        let (kind, ranges) = (self.kind, self.ranges);
        let mut inner = |g: &mut Generator, counters: &[Value]| {
            self.counters.extend(counters);
            self.loops(g);
            self.counters.truncate(self.counters.len() - counters.len());
        };
        let bounds =
            |g: &mut Generator, it: Range| [it.first, it.end, it.step].map(|it| g.literal(it, &Type::Index));
        match kind {
            Kind::Affine => {
                let counter = g.fresh(&[Type::Index]);
                let body = g.region(&counter, false, |g| {
                    inner(g, &counter);
                    g.effect(affine::Yield::NAME, &[]);
                });
                let [lower, upper] = [range.first, range.end].map(|it| map(0, 0, vec![Constant(it)]));
                g.emit(
                    affine::For::build()
                        .lower_bound_map(lower)
                        .upper_bound_map(upper)
                        .step(range.step)
                        .body(body),
                    &[],
                );
            }
            Kind::Sequential => {
                let bounds = bounds(g, range);
                g.emit_loop(bounds, &[], |g, counter, _| {
                    inner(g, &[counter]);
                    Vec::new()
                });
            }
            Kind::Parallel => {
                let all = Vec::from_iter(ranges.iter().map(|&range| bounds(g, range)));
                let counters = g.fresh(&vec![Type::Index; all.len()]);
                let body = g.region(&counters, false, |g| {
                    inner(g, &counters);
                    let terminator = reduce_op(g, &[]);
                    g.emit(terminator, &[]);
                });
                g.emit(
                    parallel_op(&[0, 1, 2].map(|part| all.iter().map(|it| it[part]).collect()), &[], body),
                    &[],
                );
            }
        }
    }

    fn body(&mut self, g: &mut Generator) {
        let count = match self.kind {
            Kind::Parallel => 1,
            _ if self.ranges.is_empty() => 3,
            _ => g.pick(&[1, 1, 1, 2, 3]),
        };
        for _ in 0..count {
            let has_obstacle = self.kind != Kind::Parallel && g.tries(NEST_OBSTACLES, 3);
            let is_before = g.one_in(2);
            for is_obstacle in [is_before, !is_before] {
                match is_obstacle {
                    true if has_obstacle => obstacles::any(g, self),
                    true => {}
                    false => self.statement(g),
                }
            }
        }
    }

    /// One element becomes a function of one or two others.
    pub fn statement(&mut self, g: &mut Generator) {
        let earlier = self.written.clone();
        let target = match earlier.clone().filter(|_| self.kind != Kind::Parallel && g.one_in(5)) {
            Some(again) => again,
            None => self.element(g, self.kind == Kind::Parallel),
        };
        let mut value = self.leaf(g, &target.array.element);
        for nth in 0..g.pick(&[0, 1, 1, 1, 2]) {
            let mut source = match earlier.clone().filter(|_| nth == 0 && !g.one_in(4)) {
                Some(produced) if g.one_in(2) => produced,
                Some(produced) => Element { array: produced.array, ..self.element(g, false) },
                None => self.element(g, false),
            };
            if self.kind == Kind::Parallel && source.array.root == target.array.root {
                source = target.clone();
            }
            let (name, loaded) =
                (g.pick(&[arith::AddI::NAME, arith::SubI::NAME, arith::XOrI::NAME]), self.load(g, &source));
            value = g.compute(name, &[loaded, value]);
        }
        self.store(g, value, &target);
        *self.written = Some(target);
    }

    pub fn leaf(&self, g: &mut Generator, ty: &Type) -> Value {
        if self.counters.is_empty() || g.one_in(2) {
            let number = g.within(1..=99);
            return g.literal(number, ty);
        }
        let counter = g.pick(&self.counters);
        g.resize(counter, ty, true)
    }

    /// With `is_own`, no two iterations have the same.
    pub fn element(&self, g: &mut Generator, is_own: bool) -> Element {
        let (array, depth) = (g.pick(self.arrays), self.counters.len());
        let turn = if g.one_in(6) { g.below(depth) } else { 0 };
        let subscript = |dim: usize| {
            if depth == 0 || !is_own && g.one_in(8) {
                return Subscript { counter: 0, factor: 0, offset: g.pick(&[0, 0, 1, 2]) };
            }
            let counter = (dim + turn) % depth;
            let Range { first, end, .. } = self.ranges[counter];
            match g.below(10) {
                0 => Subscript { counter, factor: -1, offset: SIZE - 1 },
                1..=4 => Subscript { counter, factor: 1, offset: g.within(-first..=(SIZE - end).min(2)) },
                _ => Subscript { counter, factor: 1, offset: 0 },
            }
        };
        Element { subscripts: (0..array.sizes.len()).map(subscript).collect(), array }
    }

    /// The largest value of a subscript.
    pub fn greatest(&self, Subscript { counter, factor, offset }: Subscript) -> i64 {
        self.ranges.get(counter).map_or(0, |it| (factor * it.first).max(factor * (it.end - 1))) + offset
    }

    pub fn map_of(&self, element: &Element) -> mlir_hunt_ir::AffineMap {
        map(self.counters.len(), 0, element.subscripts.iter().map(|it| it.expression()).collect())
    }

    /// For an op that is not affine.
    pub fn indices_of(&self, g: &mut Generator, element: &Element) -> Vec<Value> {
        let index = |&Subscript { counter, factor, offset }: &Subscript| match (factor, offset) {
            (0, _) => g.literal(offset, &Type::Index),
            (1, 0) => self.counters[counter],
            (1, _) => g.compute_with(arith::AddI::NAME, self.counters[counter], offset),
            _ => {
                let last = g.literal(offset, &Type::Index);
                g.compute(arith::SubI::NAME, &[last, self.counters[counter]])
            }
        };
        element.subscripts.iter().map(index).collect()
    }

    pub fn load(&self, g: &mut Generator, source: &Element) -> Value {
        if self.kind == Kind::Affine {
            let op = affine::Load::build().memref(source.array.value).indices(&self.counters);
            return g.emit_one(op.map(self.map_of(source)), &source.array.element);
        }
        let indices = self.indices_of(g, source);
        g.load(source.array.value, &indices)
    }

    pub fn store(&self, g: &mut Generator, value: Value, target: &Element) {
        if self.kind == Kind::Affine {
            let op = affine::Store::build().value(value).memref(target.array.value).indices(&self.counters);
            g.emit(op.map(self.map_of(target)), &[]);
        } else {
            let indices = self.indices_of(g, target);
            g.store(value, target.array.value, &indices);
        }
    }
}
