//! A fault in a few ops of arithmetic needs none of the loops, calls and kernels around them. So this makes a program
//! of such ops alone, which loads the inputs that they last had and prints their result.

use mlir_hunt_ir::{Attribute, Block, FunctionType, Op, Type, Value};

use crate::edit::{Change, Edit};
use crate::spelling::is_constant;
use crate::stand_ins::StandIns;
use crate::survey::Survey;

/// Few patterns look further up.
const MAX_DEPTH: usize = 3;

pub fn excerpt_arithmetic(survey: &Survey) -> Vec<Edit> {
    let Some(main) = survey.module.symbol("main").filter(|main| main.is("func.func")) else {
        return Vec::new();
    };
    let mut edits = Vec::new();
    for stand_ins in [StandIns::BoundedConstants, StandIns::HiddenConstants] {
        for last in survey.ops().filter(|op| is_arithmetic(survey, op) && !is_constant(op)) {
            for depth in 1..=MAX_DEPTH {
                let others = survey.module.body().iter().filter(|op| !std::ptr::eq(*op, main));
                let mut edit: Edit = others.map(|op| Change::erase(survey.site(op))).collect();
                edit.push(Change::Splice(survey.site(main), vec![printing(survey, last, depth)]));
                edit.push(Change::Supply(stand_ins));
                edits.push(edit);
            }
        }
    }
    edits
}

fn is_arithmetic(survey: &Survey, op: &Op) -> bool {
    let is_number = |value: &Value| {
        matches!(
            survey.module.type_of(*value),
            Type::Integer(..) | Type::Index | Type::Float(_) | Type::Vector(_)
        )
    };
    matches!(op.dialect(), "arith" | "index" | "math" | "affine" | "vector")
        && op.regions.is_empty()
        && !op.results.is_empty()
        && op.operands.iter().chain(&op.results).all(is_number)
}

/// A `@main` of `last` and what it is computed from.
fn printing(survey: &Survey, last: &Op, depth: usize) -> Op {
    let mut ops = Vec::new();
    gather(survey, last, depth, &mut ops);
    let prints = last.results.iter().map(|&result| Op::new("vector.print").with_operands(&[result]));
    let ops = ops.into_iter().cloned().chain(prints).chain([Op::new("func.return")]).collect();
    Op::new("func.func")
        .with_property("function_type", Attribute::Type(Type::Function(FunctionType::default().into())))
        .with_property("sym_name", Attribute::string("main"))
        .with_region(Block { arguments: Vec::new(), ops })
}

fn gather<'m>(survey: &Survey<'m>, op: &'m Op, depth: usize, ops: &mut Vec<&'m Op>) {
    for definer in op.operands.iter().filter_map(|&operand| survey.definer(operand)) {
        if is_constant(definer) || depth > 1 && is_arithmetic(survey, definer) {
            gather(survey, definer, depth.saturating_sub(1), ops);
        }
    }
    if !ops.iter().any(|other| std::ptr::eq(*other, op)) {
        ops.push(op);
    }
}
