//! Control flow between blocks.

use mlir_hunt_ir::{Attribute, Op, Type, Value};

use super::scf::{cases_and_flag, counter_type};
use crate::Generator;
use crate::builder::Predicate;

fn jump(g: &mut Generator, block: usize, arguments: &[Value]) {
    g.emit(Op::new("cf.br").with_operands(arguments).with_successors(&[block]), &[]);
}

/// A two-way branch or a switch. Each arm is a block of its own, or goes straight to the join.
pub fn branch(g: &mut Generator) -> Option<()> {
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
        None => Op::new("cf.cond_br").with_segments(&[&[g.condition()], &operands[0], &operands[1]]),
        Some((cases, flag)) => {
            let mask = u64::MAX >> (64 - crate::builder::width_of(&flag_type));
            let values = Attribute::Dense(
                cases.iter().map(|&case| case as u64 & mask).collect(),
                Type::vector(cases.len() as u64, flag_type),
            );
            let lengths = Attribute::IntegerArray(
                operands[1..].iter().map(|operands| operands.len() as i64).collect(),
                32,
            );
            let op = Op::new("cf.switch").with_segments(&[&[flag], &operands[0], &operands[1..].concat()]);
            op.with_property("case_values", values).with_property("case_operand_segments", lengths)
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

pub fn counted_loop(g: &mut Generator) -> Option<()> {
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
        let goes_on = g.compare(Predicate::Slt as i64, arguments[0], end);
        g.emit(
            Op::new("cf.cond_br").with_segments(&[&[goes_on], &[], &[]]).with_successors(&[body, exit]),
            &[],
        );
        g.go_to_block(body);
        g.controlled(false, |g| {
            g.define_counter(arguments[0], range);
            g.define_all(&arguments[1..]);
            let carried = g.fill_and_yield(&types);
            let next = g.compute_with("arith.addi", arguments[0], range.step);
            jump(g, header, &[&[next], &carried[..]].concat());
        });
    });
    g.go_to_block(exit);
    g.define_all(&arguments[1..])
}

pub fn assert(g: &mut Generator, condition: Value) -> Option<()> {
    g.emit(
        Op::new("cf.assert").with_operands(&[condition]).with_property("msg", Attribute::string("assertion")),
        &[],
    );
    Some(())
}

pub fn true_assertion(g: &mut Generator) -> Option<()> {
    let any = g.value(&g.palette[0].clone());
    let odd = g.compute_with("arith.ori", any, 1);
    let is_not_zero = g.compare_with(Predicate::Ne, odd, 0);
    assert(g, is_not_zero)
}
