//! Branches and sequential loops.

use mlir_hunt_ir::{Region, Type, Value};
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::{arith, scf};

use super::{SCF_INTEGER_BOUNDS, SCF_UNSIGNED_BOUNDS, for_op, if_op};
use crate::Generator;
use crate::builder::width_of;

fn branch(g: &mut Generator, types: &[Type], may_branch: bool) -> Region {
    branch_ending_in(g, scf::Yield::NAME, types, may_branch)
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
    conditional_on(g, condition)
}

/// Two in a row on one condition, or on its negation, which canonicalisation merges.
pub fn adjacent_conditionals(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let first = g.condition();
    let second = if g.one_in(2) { first } else { g.compute_with(arith::XOrI::NAME, first, 1) };
    let order = if g.one_in(2) { [first, second] } else { [second, first] };
    order.into_iter().try_for_each(|condition| conditional_on(g, condition))
}

fn conditional_on(g: &mut Generator, condition: Value) -> Option<()> {
    let (regions, types) = then_and_else(g, scf::Yield::NAME);
    let results = g.emit(if_op(condition, regions), &types);
    g.define_all(&results)
}

/// The regions of an `if` of any dialect, and the types of its results.
pub fn then_and_else(g: &mut Generator, terminator: &str) -> ([Region; 2], Vec<Type>) {
    let types = g.result_types();
    let then = branch_ending_in(g, terminator, &types, false);
    let otherwise = if types.is_empty() && g.one_in(2) {
        Region::default()
    } else {
        branch_ending_in(g, terminator, &types, false)
    };
    ([then, otherwise], types)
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
            g.compute_with(arith::RemSI::NAME, any, 3)
        }
    };
    (cases, flag)
}

pub fn switch(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let ((cases, flag), types) = (cases_and_flag(g, &Type::Index), g.result_types());
    let default = branch(g, &types, false);
    let regions: Vec<Region> = cases.iter().map(|_| branch(g, &types, false)).collect();
    let op = scf::IndexSwitch::build().arg(flag).cases(cases).default_region(default).case_regions(regions);
    let results = g.emit(op, &types);
    g.define_all(&results)
}

pub fn execute_region(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let types = g.result_types();
    let body = branch(g, &types, true);
    let results = g.emit(scf::ExecuteRegion::build().body(body), &types);
    g.define_all(&results)
}

fn integer_counter(g: &mut Generator) -> Type {
    Type::int(g.pick(&[32, 64, 8, 16]))
}

pub fn counter_type(g: &mut Generator) -> Type {
    if g.tries(SCF_INTEGER_BOUNDS, 2) { integer_counter(g) } else { Type::Index }
}

pub fn for_loop(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let is_unsigned = g.tries(SCF_UNSIGNED_BOUNDS, 4);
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
                g.effect(scf::Yield::NAME, &yielded);
            })
        });
        for_op(bounds, &initial, body)
    });
    let results = g.emit(op.unsigned_cmp(is_unsigned), &types);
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
                    if direction > 0 { CmpIPredicate::Slt } else { CmpIPredicate::Sgt },
                    arguments[0],
                    end,
                );
                g.scope.values.extend([arguments[0], goes_on]);
                g.define_all(&arguments[1..]);
                if g.one_in(3) {
                    // Work that is done only if the loop goes on, as front ends emit it.
                    let regions = [(); 2].map(|()| branch(g, &after_types, false));
                    let results = g.emit(if_op(goes_on, regions), &after_types);
                    g.define_all(&results);
                } else if g.one_in(4) {
                    let also = g.condition();
                    goes_on = g.compute(arith::AndI::NAME, &[goes_on, also]);
                }
                let forwarded = g.fill_and_yield(&after_types);
                g.emit(
                    scf::Condition::build().condition(goes_on).args(&[&arguments[..1], &forwarded].concat()),
                    &[],
                );
            })
        });
        let arguments = g.fresh(&with_counter(&after_types));
        let after = g.region(&arguments, false, |g| {
            g.controlled(true, |g| {
                g.define_all(&arguments);
                let carried = g.fill_and_yield(&before_types);
                let next = g.compute_with(arith::AddI::NAME, arguments[0], range.step * direction);
                g.effect(scf::Yield::NAME, &[&[next], &carried[..]].concat());
            })
        });
        scf::While::build().inits(&[&[first], &initial[..]].concat()).before(before).after(after)
    });
    let results = g.emit(op, &with_counter(&after_types));
    g.define_all(&results)
}
