//! Small functions as interprocedural passes look for them: recursive, nearly alike, or given the same constant by nearly all
//! of their callers.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::{arith, func};

use super::{call_op, declare};
use crate::Generator;
use crate::base::Globals;
use crate::dialects::memref::{fixed_type, get_global};
use crate::dialects::scf::if_op;

const NUMBER: Type = Type::I32;
const OPS: [&str; 4] = [arith::SubI::NAME, arith::AddI::NAME, arith::MulI::NAME, arith::XOrI::NAME];

/// A function of a depth and two numbers.
#[derive(Clone)]
struct Plan {
    op: &'static str,
    /// The positions of the parameters that the op takes.
    operands: [usize; 2],
    constant: i64,
    recursion: Option<Recursion>,
    /// A global that it adds to.
    counter: Option<String>,
    /// Whether it only reads that.
    is_reader: bool,
}

/// What a recursive call hands on.
#[derive(Clone, Copy)]
enum Recursion {
    Same,
    Swapped,
    Result,
}

pub fn family(g: &mut Generator) -> Option<()> {
    g.may_nest()?;
    let recursion = g.one_in(2).then(|| g.pick(&[Recursion::Same, Recursion::Swapped, Recursion::Result]));
    let operands = g.pick(&[[1, 2], [2, 1], [1, 1], [2, 2]]);
    // No other production sees it, so it needs no claim.
    let counter = (g.may_own_global() && g.one_in(3)).then(|| g.fresh_symbol("counter"));
    counter.iter().for_each(|name| g.add_scalar_global(name, 1, &NUMBER));
    let mut plan =
        Plan { op: g.pick(&OPS), operands, constant: g.within(0..=3), recursion, counter, is_reader: false };
    let reader =
        (plan.counter.is_some() && g.one_in(2)).then(|| write(g, &Plan { is_reader: true, ..plan.clone() }));
    for _ in 0..g.within(1..=2) {
        let (name, usual) = (write(g, &plan), [g.within(0..=3), g.within(-3..=9), g.within(-3..=9)]);
        for _ in 0..g.within(1..=3) {
            let arguments = usual.map(|usual| match g.below(8) {
                0 => g.hidden(usual, &NUMBER),
                1 => g.literal(usual + 1, &NUMBER),
                _ => g.literal(usual, &NUMBER),
            });
            let read = |g: &mut Generator| {
                let value = g.emit_one(call_op(reader.as_ref()?, &arguments), &NUMBER);
                g.define(value)
            };
            read(g);
            let result = g.emit_one(call_op(&name, &arguments), &NUMBER);
            if plan.counter.is_none() || g.one_in(2) {
                g.define(result);
            }
            read(g);
        }
        match g.below(4) {
            0 => plan.operands.reverse(),
            1 => plan.constant += 1,
            2 => plan.op = g.pick(&OPS),
            _ => {}
        }
    }
    let count = plan.counter.map(|name| g.load_global(&name, &NUMBER));
    g.scope.unused.extend(count);
    Some(())
}

fn write(g: &mut Generator, plan: &Plan) -> String {
    let (name, parameters) = (g.fresh_symbol("function"), g.fresh(&[NUMBER; 3]));
    let body = g.region(&parameters, false, |g| {
        g.isolated(|g| {
            let combined = g.compute(plan.op, &plan.operands.map(|position| parameters[position]));
            let own = g.compute_with(arith::AddI::NAME, combined, plan.constant);
            if let Some(counter) = &plan.counter {
                let global = g.emit_one(get_global(counter), &fixed_type(&[], &NUMBER, None));
                let old = g.load(global, &[]);
                let new = g.mix(old, own);
                if plan.is_reader {
                    return g.effect(func::Return::NAME, &[new]);
                }
                g.store(new, global, &[]);
            }
            let result = plan.recursion.map_or(own, |how| recurse(g, &name, &parameters, own, how));
            g.effect(func::Return::NAME, &[result]);
        })
    });
    declare(g, &name, body, &[NUMBER]);
    name
}

fn recurse(g: &mut Generator, name: &str, parameters: &[Value], own: Value, how: Recursion) -> Value {
    let goes_on = g.compare_with(CmpIPredicate::Sgt, parameters[0], 0);
    let deeper = g.yielding(&[], |g| {
        let depth = g.compute_with(arith::SubI::NAME, parameters[0], 1);
        let arguments = match how {
            Recursion::Same => [depth, parameters[1], parameters[2]],
            Recursion::Swapped => [depth, parameters[2], parameters[1]],
            Recursion::Result => [depth, own, parameters[2]],
        };
        let inner = g.emit_one(call_op(name, &arguments), &NUMBER);
        vec![if g.one_in(2) { inner } else { g.compute(arith::AddI::NAME, &[inner, own]) }]
    });
    let last = g.yielding(&[], |_| vec![own]);
    g.emit_one(if_op(goes_on, [deeper, last]), &NUMBER)
}
