//! Replaces an op by a value that is there already.

use mlir_hunt_ir::{Attribute, Op, Type, Value};
use rustc_hash::FxHashMap;

use crate::analysis::Analysis;
use crate::edit::{Change, Edit};
use crate::interfaces::constants::{self, is_constant};

/// An op's result becomes one of its operands.
pub fn forward_operands(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops() {
        let Some(&result) = op.results.iter().find(|&&result| !analysis.users(result).is_empty()) else {
            continue;
        };
        // A view may stand for its source though their types differ: most users take any memref.
        let fits = |&&operand: &&Value| {
            analysis.have_one_type(result, operand)
                || [result, operand]
                    .iter()
                    .all(|&value| matches!(analysis.module.type_of(value), Type::MemRef(_)))
        };
        let operands = op
            .operands
            .iter()
            .filter(fits)
            .filter(|&&operand| !analysis.definer(operand).is_some_and(is_constant));
        edits.extend(
            operands.map(|&operand| vec![Change::erase(analysis.site(op)), Change::Replace(result, operand)]),
        );
    }
    edits
}

/// An op's results become earlier values of their types, and a constant an equal earlier one.
pub fn reuse_earlier_values(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    reuse_within(analysis, &analysis.module.root, &Earlier::default(), &mut edits);
    edits
}

/// The latest value of each type, and of each constant.
type Earlier<'m> = FxHashMap<(&'m Type, Option<&'m Attribute>), Value>;

fn reuse_within<'m>(analysis: &Analysis<'m>, parent: &'m Op, outer: &Earlier<'m>, edits: &mut Vec<Edit>) {
    for region in &parent.regions {
        let mut in_entry = if parent.symbol_name().is_some() { Earlier::default() } else { outer.clone() };
        for (position, block) in region.blocks.iter().enumerate() {
            // The entry block dominates the rest.
            let mut own = if position == 0 { None } else { Some(in_entry.clone()) };
            let earlier = own.as_mut().unwrap_or(&mut in_entry);
            earlier.extend(
                block.arguments.iter().map(|&argument| ((analysis.module.type_of(argument), None), argument)),
            );
            for op in &block.ops {
                let key = |value: Value| {
                    (analysis.module.type_of(value), constants::value(op).filter(|_| is_constant(op)))
                };
                let mut edit: Edit = op
                    .results
                    .iter()
                    .filter_map(|&result| Some(Change::Replace(result, *earlier.get(&key(result))?)))
                    .collect();
                if !edit.is_empty() {
                    edit.push(Change::erase(analysis.site(op)));
                    edits.push(edit);
                }
                reuse_within(analysis, op, earlier, edits);
                earlier.extend(op.results.iter().map(|&result| (key(result), result)));
            }
        }
    }
}
