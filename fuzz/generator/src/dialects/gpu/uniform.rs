//! Control flow that all threads of a block take together, so that it can hold barriers and collectives.

use mlir_hunt_ir::{Region, Type, Value};
use mlir_hunt_ops::arith::{self, CmpIPredicate};

use crate::Generator;
use crate::dialects::scf::{for_op, if_op};

fn uniform_region(
    g: &mut Generator,
    arguments: &[Value],
    types: &[Type],
    prologue: impl FnOnce(&mut Generator),
) -> Region {
    g.yielding(arguments, |g| {
        g.nested(|g| {
            prologue(g);
            g.context.limit += 4;
            g.in_uniform_control_flow(!arguments.is_empty(), |g| g.fill_and_yield(types))
        })
    })
}

/// Zero or one, and the same throughout the block.
fn parity(g: &mut Generator) -> Value {
    let block = g.block_rank();
    g.compute_with(arith::AndI::NAME, block, 1)
}

pub fn uniform_loop(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.context.is_uniform)?;
    let types = g.result_types();
    let initial = g.values(&types);
    let op = g.in_context(|g| {
        let range = g.range(true);
        let [first, mut end, step] =
            [range.first, range.end, range.step].map(|bound| g.literal(bound, &Type::Index));
        if g.one_in(3) {
            let less = parity(g);
            end = g.compute(arith::SubI::NAME, &[end, less]);
        }
        let arguments = g.fresh(&[&[Type::Index], &types[..]].concat());
        let body = uniform_region(g, &arguments, &types, |g| {
            g.define_counter(arguments[0], range);
            g.define_all(&arguments[1..]);
        });
        for_op([first, end, step], &initial, body)
    });
    let results = g.emit(op, &types);
    g.define_all(&results)
}

pub fn uniform_branch(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.context.is_uniform)?;
    let (parity, types) = (parity(g), g.result_types());
    let wanted = g.within(0..=1);
    let condition = g.compare_with(CmpIPredicate::Eq, parity, wanted);
    let regions = [(); 2].map(|()| uniform_region(g, &[], &types, |_| {}));
    let results = g.emit(if_op(condition, regions), &types);
    g.define_all(&results)
}
