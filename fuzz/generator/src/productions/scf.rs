//! Structured control flow.

use mlir_hunt_ir::{Attribute, Op, Region, Type, Value};

use crate::builder::{Predicate, width_of};
use crate::{Feature, Generator};

fn branch(g: &mut Generator, types: &[Type], may_branch: bool) -> Region {
    branch_ending_in(g, "scf.yield", types, may_branch)
}

fn branch_ending_in(g: &mut Generator, terminator: &str, types: &[Type], may_branch: bool) -> Region {
    g.region(&[], may_branch, |g| {
        g.controlled(true, |g| {
            let yielded = g.fill_and_yield(types);
            g.effect(terminator, &yielded);
        })
    })
}

pub fn conditional(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let condition = g.condition();
    conditional_on(g, Op::new("scf.if").with_operands(&[condition]))
}

/// Two in a row on one condition, or on its negation, which canonicalisation merges.
pub fn twin_conditionals(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let first = g.condition();
    let second = if g.one_in(2) { first } else { g.compute_with("arith.xori", first, 1) };
    let order = if g.one_in(2) { [first, second] } else { [second, first] };
    order
        .into_iter()
        .try_for_each(|condition| conditional_on(g, Op::new("scf.if").with_operands(&[condition])))
}

/// Gives an `if` of any dialect its regions.
pub fn conditional_on(g: &mut Generator, op: Op) -> Option<()> {
    let (types, terminator) = (g.result_types(), format!("{}.yield", op.dialect()));
    let then = branch_ending_in(g, &terminator, &types, false);
    let otherwise = if types.is_empty() && g.one_in(2) {
        Region::default()
    } else {
        branch_ending_in(g, &terminator, &types, false)
    };
    let results = g.emit(op.with_region(then).with_region(otherwise), &types);
    g.define_all(&results)
}

/// Distinct cases, and a flag that is often one of them.
pub fn cases_and_flag(g: &mut Generator, ty: &Type) -> (Vec<i64>, Value) {
    let mut cases = vec![0, 1, 2, -1];
    let far = g.interesting_bits(ty) as i64;
    // The verifier of `scf.index_switch` takes the two largest integers for duplicates, even alone.
    cases.extend(((3..i64::MAX - 1).contains(&far) && width_of(ty) == 64).then_some(far));
    let cases: Vec<i64> = (0..g.below(3)).map(|_| cases.swap_remove(g.below(cases.len()))).collect();
    let flag = match cases.first() {
        Some(&case) if g.one_in(3) => g.known(case, ty),
        _ if g.one_in(4) => g.value(ty),
        _ => {
            let any = g.value(ty);
            g.compute_with("arith.remsi", any, 3)
        }
    };
    (cases, flag)
}

pub fn switch(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let ((cases, flag), types) = (cases_and_flag(g, &Type::Index), g.result_types());
    let mut op = Op::new("scf.index_switch").with_operands(&[flag]);
    op.regions = (0..=cases.len()).map(|_| branch(g, &types, false)).collect();
    let results = g.emit(op.with_property("cases", Attribute::IntegerArray(cases, 64)), &types);
    g.define_all(&results)
}

pub fn execute_region(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let types = g.result_types();
    let body = branch(g, &types, true);
    let results = g.emit(Op::new("scf.execute_region").with_region(body), &types);
    g.define_all(&results)
}

fn integer_counter(g: &mut Generator) -> Type {
    Type::int(g.pick(&[32, 64, 8, 16]))
}

pub fn counter_type(g: &mut Generator) -> Type {
    if g.tries(Feature::ScfIntegerBounds, 2) { integer_counter(g) } else { Type::Index }
}

pub fn for_loop(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let is_unsigned = g.tries(Feature::ScfUnsignedBounds, 4);
    let (counter, types) = (if is_unsigned { integer_counter(g) } else { counter_type(g) }, g.result_types());
    let initial = g.values(&types);
    let op = g.in_context(|g| {
        let mut range = g.range(!is_unsigned);
        // Unsigned bounds are worth having where a signed comparison would differ.
        if is_unsigned && width_of(&counter) < 64 && !g.one_in(4) {
            let shift = (1 << (width_of(&counter) - 1)) - range.first - 1;
            (range.first, range.end) = (range.first + shift, range.end + shift);
        }
        let bounds = [range.first, range.end, range.step].map(|bound| g.known(bound, &counter));
        let arguments = g.fresh(&[std::slice::from_ref(&counter), &types].concat());
        let body = g.region(&arguments, false, |g| {
            g.controlled(true, |g| {
                g.define_counter(arguments[0], range);
                g.define_all(&arguments[1..]);
                let yielded = g.fill_and_yield(&types);
                g.effect("scf.yield", &yielded);
            })
        });
        Op::new("scf.for").with_operands(&bounds).with_operands(&initial).with_region(body)
    });
    let results =
        g.emit(if is_unsigned { op.with_property("unsignedCmp", Attribute::Unit) } else { op }, &types);
    g.define_all(&results)
}

/// Counts up or down. The first of the values that go round is the counter.
pub fn while_loop(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let (counter, before_types, after_types) = (counter_type(g), g.result_types(), g.result_types());
    let with_counter = |types: &[Type]| [std::slice::from_ref(&counter), types].concat();
    let initial = g.values(&before_types);
    let op = g.in_context(|g| {
        let (range, direction) = (g.range(true), g.pick(&[1, 1, -1]));
        g.context.repetitions += 1;
        let [first, end] = [range.first, range.end].map(|bound| g.known(bound * direction, &counter));
        let arguments = g.fresh(&with_counter(&before_types));
        let before = g.region(&arguments, false, |g| {
            g.controlled(true, |g| {
                let mut goes_on = g.compare(
                    if direction > 0 { Predicate::Slt } else { Predicate::Sgt } as i64,
                    arguments[0],
                    end,
                );
                g.scope.values.extend([arguments[0], goes_on]);
                g.define_all(&arguments[1..]);
                if g.one_in(3) {
                    // Work that is done only if the loop goes on, as front ends emit it.
                    let [then, otherwise] = [(); 2].map(|()| branch(g, &after_types, false));
                    let results = g.emit(
                        Op::new("scf.if").with_operands(&[goes_on]).with_region(then).with_region(otherwise),
                        &after_types,
                    );
                    g.define_all(&results);
                } else if g.one_in(4) {
                    let also = g.condition();
                    goes_on = g.compute("arith.andi", &[goes_on, also]);
                }
                let forwarded = g.fill_and_yield(&after_types);
                g.effect("scf.condition", &[&[goes_on, arguments[0]], &forwarded[..]].concat());
            })
        });
        let arguments = g.fresh(&with_counter(&after_types));
        let after = g.region(&arguments, false, |g| {
            g.controlled(true, |g| {
                g.define_all(&arguments);
                let carried = g.fill_and_yield(&before_types);
                let next = g.compute_with("arith.addi", arguments[0], range.step * direction);
                g.effect("scf.yield", &[&[next], &carried[..]].concat());
            })
        });
        Op::new("scf.while")
            .with_operands(&[first])
            .with_operands(&initial)
            .with_region(before)
            .with_region(after)
    });
    let results = g.emit(op, &with_counter(&after_types));
    g.define_all(&results)
}
