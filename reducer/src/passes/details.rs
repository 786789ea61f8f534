//! What an op of any dialect may do without. Only its verifier knows, and asking that costs no test.

use mlir_hunt_ir::{Attribute, Op, Region, SEGMENT_SIZES};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::constants::VALUE;
use crate::interfaces::functions::{CALLEE, FUNCTION_TYPE, make_private};

/// Those that other changes keep right, or without which an op is another.
const ESSENTIAL: [&str; 4] = [SEGMENT_SIZES, FUNCTION_TYPE, VALUE, CALLEE];

pub fn drop_attributes(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops() {
        // The parser puts back a property that has its default.
        let is_default = |value: &Attribute| value.keywords().last() == Some("none");
        let optional =
            op.all_attributes().filter(|(name, value)| !ESSENTIAL.contains(name) && !is_default(value));
        edits.extend(optional.map(|(name, _)| vec![Change::drop_attribute(analysis.site(op), name)]));
    }
    let of_module = analysis.module.root.all_attributes();
    edits.extend(of_module.map(|(name, _)| vec![Change::DropModuleAttribute(name.to_owned())]));
    edits
}

pub fn drop_locations(analysis: &Analysis) -> Vec<Edit> {
    analysis
        .ops()
        .filter(|op| op.location.is_some())
        .map(|op| vec![Change::update(analysis.site(op), |op| op.location = None)])
        .collect()
}

/// An operand that may be one of any number, and a result that nothing uses beside others.
pub fn drop_operands_and_results(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops().filter(|op| !(Dialect::of(op).keeps_operands)(op)) {
        edits.extend(
            (0..op.operands.len()).map(|position| vec![Change::DropOperand(analysis.site(op), position)]),
        );
        let unused =
            op.results.iter().filter(|&&result| op.results.len() > 1 && analysis.users(result).is_empty());
        edits.extend(unused.map(|&result| vec![Change::DropValue(result)]));
    }
    edits
}

/// An op keeps a region with nothing in it, as a declaration or an `if` without `else` does.
pub fn empty_regions(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops() {
        let filled = op.regions.iter().enumerate().filter(|(_, region)| !region.blocks.is_empty());
        let emptied = |position| Change::update(analysis.site(op), move |op| empty_region(op, position));
        edits.extend(filled.map(|(position, _)| vec![emptied(position)]));
    }
    edits
}

fn empty_region(op: &mut Op, position: usize) {
    op.regions[position] = Region::default();
    if op.function_type().is_some() {
        make_private(op);
    }
}
