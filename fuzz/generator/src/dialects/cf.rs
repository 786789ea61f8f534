//! Control flow between blocks.

use mlir_hunt_ir::{Attribute, Type, Value};
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::{arith, cf};

use crate::Generator;
use crate::builder::width_of;
use crate::dialect::Dialect;
use crate::dialects::scf::{cases_and_flag, counter_type};
use crate::production::{Production, anywhere};

features! {
    CF_BRANCHES = "cf-branches", 4 in 8;
    CF_LOOPS = "cf-loops", 4 in 8;
    CF_ASSERT = "cf-assert", 2 in 8;
}

const PRODUCTIONS: &[Production] = &[
    anywhere(CF_BRANCHES, 4, branch),
    anywhere(CF_LOOPS, 3, counted_loop),
    anywhere(CF_ASSERT, 1, true_assertion),
];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };

pub fn jump(g: &mut Generator, block: usize, arguments: &[Value]) {
    g.emit(cf::Branch::build().dest_operands(arguments).finish().with_successors(&[block]), &[]);
}

/// Goes to the first of `blocks`, with `arguments`, if the condition holds, and else to the second.
pub fn jump_if(g: &mut Generator, condition: Value, blocks: [usize; 2], arguments: &[Value]) {
    let op = cf::CondBranch::build().condition(condition).true_dest_operands(arguments);
    g.emit(op.finish().with_successors(&blocks), &[]);
}

/// A two-way branch or a switch. Each arm is a block of its own, or goes straight to the join.
fn branch(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.cursor.may_branch)?;
    let flag_type = g.pick(&[Type::I32, Type::I64]);
    let switch = g.one_in(3).then(|| cases_and_flag(g, &flag_type)).filter(|(cases, _)| !cases.is_empty());
    let types = g.result_types();
    let results = g.fresh(&types);
    let join = g.add_block(&results);
    let arm_count = switch.as_ref().map_or(2, |(cases, _)| cases.len() + 1);
    let (blocks, operands): (Vec<usize>, Vec<Vec<Value>>) = (0..arm_count)
        .map(|_| if g.one_in(3) { (join, g.values(&types)) } else { (g.add_block(&[]), Vec::new()) })
        .unzip();
    let op = match switch {
        None => cf::CondBranch::build()
            .condition(g.condition())
            .true_dest_operands(&operands[0])
            .false_dest_operands(&operands[1])
            .finish(),
        Some((cases, flag)) => {
            let mask = u64::MAX >> (64 - width_of(&flag_type));
            let values = Attribute::Dense(
                cases.iter().map(|&case| case as u64 & mask).collect(),
                Type::vector(cases.len() as u64, flag_type),
            );
            let lengths: Vec<i64> = operands[1..].iter().map(|operands| operands.len() as i64).collect();
            cf::Switch::build()
                .flag(flag)
                .default_operands(&operands[0])
                .case_operands(&operands[1..].concat())
                .case_values(values)
                .case_operand_segments(lengths)
                .finish()
        }
    };
    g.emit(op.with_successors(&blocks), &[]);
    for block in blocks.into_iter().filter(|&block| block != join) {
        g.go_to_block(block);
        g.controlled(false, |g| {
            let yielded = g.fill_and_yield(&types);
            jump(g, join, &yielded);
        });
    }
    g.go_to_block(join);
    g.define_all(&results)
}

fn counted_loop(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.cursor.may_branch)?;
    let (counter, types) = (counter_type(g), g.result_types());
    let (initial, arguments) =
        (g.values(&types), g.fresh(&[std::slice::from_ref(&counter), &types].concat()));
    let (header, body, exit) = (g.add_block(&arguments), g.add_block(&[]), g.add_block(&[]));
    g.in_context(|g| {
        let range = g.range(true);
        let [first, end] = [range.first, range.end].map(|bound| g.known(bound, &counter));
        jump(g, header, &[&[first], &initial[..]].concat());
        g.go_to_block(header);
        let goes_on = g.compare(CmpIPredicate::Slt, arguments[0], end);
        jump_if(g, goes_on, [body, exit], &[]);
        g.go_to_block(body);
        g.controlled(false, |g| {
            g.define_counter(arguments[0], range);
            g.define_all(&arguments[1..]);
            let carried = g.fill_and_yield(&types);
            let next = g.compute_with(arith::AddI::NAME, arguments[0], range.step);
            jump(g, header, &[&[next], &carried[..]].concat());
        });
    });
    g.go_to_block(exit);
    g.define_all(&arguments[1..])
}

pub fn assert(g: &mut Generator, condition: Value) -> Option<()> {
    g.emit(cf::Assert::build().arg(condition).msg("assertion"), &[]);
    Some(())
}

fn true_assertion(g: &mut Generator) -> Option<()> {
    let any = g.value(&g.palette[0].clone());
    let odd = g.compute_with(arith::OrI::NAME, any, 1);
    let is_not_zero = g.compare_with(CmpIPredicate::Ne, odd, 0);
    assert(g, is_not_zero)
}
