//! Small loops and branches whose parts are related, as their rewrites look for them.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::{Keyword, arith, cf, scf};

use super::{for_op, if_op};
use crate::Generator;
use crate::base::Arithmetic;
use crate::dialects::cf::jump;
use crate::operands::Range;

const NUMBER: Type = Type::I32;

fn hidden_number(g: &mut Generator) -> Value {
    let number = g.within(-2..=5);
    g.hidden(number, &NUMBER)
}

/// One loop, two in a row or two in a nest, over ranges that are alike.
pub fn loops(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let ty = g.pick(&[Type::Index, Type::Index, NUMBER]);
    let first = g.pick(&[0, 0, 0, 1, -2, 3]);
    let range =
        Range { first, end: first + g.pick(&[0, 0, 1, 2, 3, 4, 5, 7, -2]), step: g.pick(&[1, 1, 1, 2, 3]) };
    let mut bound =
        |number, odds| if g.one_in(odds) { g.hidden(number, &ty) } else { g.literal(number, &ty) };
    let bounds = [bound(range.first, 4), bound(range.end, 2), bound(range.step, 6)];
    let (outside, mut carried) =
        (hidden_number(g), Vec::from_iter((0..g.within(1..=2)).map(|_| g.value(&NUMBER))));
    for _ in 0..g.pick(&[1, 1, 2]) {
        let is_nest = g.one_in(4);
        carried = one_loop(g, bounds, &carried, outside, is_nest);
    }
    g.define_all(&carried)
}

fn one_loop(
    g: &mut Generator,
    bounds: [Value; 3],
    initial: &[Value],
    outside: Value,
    is_nest: bool,
) -> Vec<Value> {
    let arguments = g.fresh(&g.types_of(&[&bounds[..1], initial].concat()));
    let (counter, carried) = (arguments[0], &arguments[1..]);
    let body = g.yielding(&arguments, |g| {
        if is_nest {
            let (mut inner, outside) = (bounds, g.resize(counter, &NUMBER, true));
            if g.one_in(3) {
                inner[g.below(2)] = counter;
            }
            return one_loop(g, inner, carried, outside, false);
        }
        let next = |position: usize| match g.below(10) {
            0 => carried[position],
            1 => outside,
            2 => initial[position],
            3 => carried[(position + 1) % carried.len()],
            4 => g.resize(counter, &NUMBER, true),
            5 => g.compute(arith::AddI::NAME, &[carried[position], outside]),
            6 => g.compute_with(arith::AddI::NAME, carried[position], 3),
            _ => {
                let term = term(g, bounds, counter, outside);
                g.mix(carried[position], term)
            }
        };
        (0..carried.len()).map(next).collect()
    });
    g.emit(for_op(bounds, initial, body), &g.types_of(initial))
}

/// What is invariant, a function of the counter alone, or nearly the same for the whole range.
fn term(g: &mut Generator, bounds: [Value; 3], counter: Value, outside: Value) -> Value {
    let number = g.within(2..=4);
    match g.below(5) {
        0 => g.compute_with(arith::MulI::NAME, outside, number),
        1 => {
            let (is_safe, dividend) =
                (g.compare_with(CmpIPredicate::Sgt, outside, 0), g.literal(100, &NUMBER));
            g.guarded(is_safe, &[outside], |g| vec![g.compute(arith::DivSI::NAME, &[dividend, outside])])[0]
        }
        2 => {
            let (constant, predicate) = (g.literal(number, &g.type_of(counter)), g.pick(CmpIPredicate::ALL));
            let limit = g.pick(&[bounds[0], bounds[1], constant]);
            let condition = g.compare(predicate, counter, limit);
            g.guarded(condition, &[outside], |g| vec![g.resize(counter, &NUMBER, true)])[0]
        }
        _ => {
            let name = g.pick(&[
                arith::MulI::NAME,
                arith::AddI::NAME,
                arith::RemSI::NAME,
                arith::RemUI::NAME,
                arith::DivSI::NAME,
            ]);
            let factor = g.pick(&[number, number, -number]);
            g.compute_with(name, counter, factor)
        }
    }
}

/// Tests of one number against one bound, nested or in a row, whose arms use the number and the conditions.
pub fn branches(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let (number, bound) = (hidden_number(g), g.within(0..=2));
    let mut tests = Tests { number, bound, conditions: Vec::new() };
    (0..g.within(1..=2)).try_for_each(|_| {
        let result =
            if g.cursor.may_branch && g.one_in(2) { tests.in_blocks(g) } else { tests.in_regions(g, 2) };
        g.define(result)
    })
}

struct Tests {
    number: Value,
    bound: i64,
    /// Those that are visible.
    conditions: Vec<Value>,
}

impl Tests {
    fn condition(&mut self, g: &mut Generator) -> Value {
        let condition = match g.pick_recent(self.conditions.clone()).map(|earlier| (earlier, g.below(4))) {
            Some((same, 0)) => same,
            Some((opposite, 1)) => g.compute_with(arith::XOrI::NAME, opposite, 1),
            _ => {
                let (predicate, offset) = (g.pick(CmpIPredicate::ALL), g.pick(&[0, 0, 0, 1, -1]));
                let predicate = if g.one_in(4) { CmpIPredicate::Eq } else { predicate };
                g.compare_with(predicate, self.number, self.bound + offset)
            }
        };
        self.conditions.push(condition);
        condition
    }

    fn leaf(&mut self, g: &mut Generator) -> Value {
        let constant = g.within(0..=3);
        match g.below(5) {
            0 => self.number,
            1 => g.literal(constant, &NUMBER),
            2 => g.compute_with(arith::AddI::NAME, self.number, constant + 1),
            _ => {
                let (condition, other) = (self.condition(g), g.literal(constant + 10, &NUMBER));
                self.conditions.pop();
                g.select(condition, self.number, other)
            }
        }
    }

    fn in_regions(&mut self, g: &mut Generator, depth: usize) -> Value {
        let (condition, visible) = (self.condition(g), self.conditions.len());
        let regions = [(); 2].map(|()| {
            let arm = g.region(&[], false, |g| {
                let result =
                    if depth > 1 && g.one_in(3) { self.in_regions(g, depth - 1) } else { self.leaf(g) };
                g.effect(scf::Yield::NAME, &[result]);
            });
            self.conditions.truncate(visible);
            arm
        });
        g.emit_one(if_op(condition, regions), &NUMBER)
    }

    /// A chain of tests, each of which may go straight to a block that another reaches too.
    fn in_blocks(&mut self, g: &mut Generator) -> Value {
        let ([first, second], result) = ([(); 2].map(|()| self.condition(g)), g.fresh(&[NUMBER]));
        let (handed, parameter) = ([(); 2].map(|()| self.leaf(g)), g.fresh(&[NUMBER]));
        let [retest, shared, other, join] =
            [&[][..], &parameter, &[], &result].map(|arguments| g.add_block(arguments));
        for (condition, handed, further) in [(first, handed[0], retest), (second, handed[1], other)] {
            let op = cf::CondBranch::build().condition(condition);
            let op = match g.one_in(2) {
                true => op.true_dest_operands(&[handed]).finish().with_successors(&[shared, further]),
                false => op.false_dest_operands(&[handed]).finish().with_successors(&[further, shared]),
            };
            g.emit(op, &[]);
            g.go_to_block(further);
        }
        for (block, parameter) in [(other, None), (shared, Some(parameter[0]))] {
            g.go_to_block(block);
            g.nested(|g| {
                let leaf = self.leaf(g);
                let value = parameter.map_or(leaf, |it| g.add(it, leaf));
                jump(g, join, &[value]);
            });
        }
        g.go_to_block(join);
        result[0]
    }
}
