//! A fault in a few ops of arithmetic needs none of the loops, calls and kernels around them. So this makes a program
//! of such ops alone, which loads the inputs that they last had and prints their result.

use mlir_hunt_ir::{Block, FunctionType, Op};
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::func::{Func, Return};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::dialects::vector::print;
use crate::edit::{Change, Edit, StandIns};
use crate::interfaces::constants::{is_constant, is_number};

/// Few patterns look further up.
const MAX_DEPTH: usize = 3;
const MAIN: &str = "main";

pub fn excerpt_arithmetic(analysis: &Analysis) -> Vec<Edit> {
    let Some(main) = analysis.module.symbol(MAIN).filter(|main| main.isa::<Func>()) else {
        return Vec::new();
    };
    let mut edits = Vec::new();
    for stand_ins in [StandIns::BoundedConstants, StandIns::HiddenConstants] {
        for last in analysis.ops().filter(|op| is_arithmetic(analysis, op) && !is_constant(op)) {
            for depth in 1..=MAX_DEPTH {
                let others = analysis.module.body().iter().filter(|op| !std::ptr::eq(*op, main));
                let mut edit: Edit = others.map(|op| Change::erase(analysis.site(op))).collect();
                edit.push(Change::Splice(analysis.site(main), vec![printing(analysis, last, depth)]));
                edit.push(Change::Supply(stand_ins));
                edits.push(edit);
            }
        }
    }
    edits
}

fn is_arithmetic(analysis: &Analysis, op: &Op) -> bool {
    Dialect::of(op).is_arithmetic
        && op.regions.is_empty()
        && !op.results.is_empty()
        && op.operands.iter().chain(&op.results).all(|&value| is_number(analysis.module.type_of(value)))
}

/// A `@main` of `last` and what it is computed from.
fn printing(analysis: &Analysis, last: &Op, depth: usize) -> Op {
    let mut ops = Vec::new();
    gather(analysis, last, depth, &mut ops);
    let prints = last.results.iter().copied().map(print);
    let ops = ops.into_iter().cloned().chain(prints).chain([Return::build().finish()]).collect();
    let body = Block { arguments: Vec::new(), ops };
    Func::build().signature(FunctionType::default()).sym_name(MAIN).body(body).finish()
}

fn gather<'m>(analysis: &Analysis<'m>, op: &'m Op, depth: usize, ops: &mut Vec<&'m Op>) {
    for definer in op.operands.iter().filter_map(|&operand| analysis.definer(operand)) {
        if is_constant(definer) || depth > 1 && is_arithmetic(analysis, definer) {
            gather(analysis, definer, depth.saturating_sub(1), ops);
        }
    }
    if !ops.iter().any(|other| std::ptr::eq(*other, op)) {
        ops.push(op);
    }
}
