//! Simplifies control flow between blocks.

use std::iter::repeat;

use mlir_hunt_ir::{Block, Op, Type};

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit, StandIns};
use crate::interfaces::branches::{jump, successor_operands};
use crate::interfaces::functions::signature;
use crate::interfaces::regions::exits;

/// Puts `op` in place of `branch`, with stand-ins of these types for operands.
fn replace_branch(analysis: &Analysis, branch: &Op, op: Op, types: Vec<Type>) -> Edit {
    let build = move |operands: &[_]| {
        let mut op = op.clone();
        op.operands = operands.to_vec();
        op
    };
    vec![Change::build(analysis.site(branch), types, build), Change::Supply(StandIns::ConstantsOrArguments)]
}

pub fn erase_unreachable_blocks(analysis: &Analysis) -> Vec<Edit> {
    let erase = |block: &Block| block.ops.iter().map(|op| Change::erase(analysis.site(op))).collect();
    analysis.module.unreachable_blocks().map(erase).collect()
}

/// Always takes one way.
pub fn fold_branches(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for branch in analysis.ops().filter(|op| op.successors.len() > 1) {
        for (&block, arguments) in
            branch.successors.iter().zip(successor_operands(branch).into_iter().chain(repeat(0..0)))
        {
            let jump = jump(branch, block).with_operands(branch.operands.get(arguments).unwrap_or_default());
            edits.push(vec![Change::Splice(analysis.site(branch), vec![jump])]);
        }
    }
    edits
}

/// Runs the body of a loop once. Folding either of its branches alone would skip it, or never end.
pub fn cut_back_edges(analysis: &Analysis) -> Vec<Edit> {
    let go = |branch: &Op, block| Change::Splice(analysis.site(branch), vec![jump(branch, block)]);
    let mut edits = Vec::new();
    for region in analysis.ops().flat_map(|op| &op.regions) {
        for (position, block) in region.blocks.iter().enumerate() {
            let Some(back) =
                block.ops.last().filter(|last| matches!(last.successors[..], [header] if header < position))
            else {
                continue;
            };
            let Some(test) =
                region.blocks[back.successors[0]].ops.last().filter(|test| test.operands.len() == 1)
            else {
                continue;
            };
            if let [body, exit] = test.successors[..] {
                edits.push(vec![go(test, body), go(back, exit)]);
            }
        }
    }
    edits
}

/// Leaves the region in place of a branch.
pub fn return_early(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for op in analysis.ops().filter(|op| op.regions.iter().any(|region| region.blocks.len() > 1)) {
        let (exit, types) = match (Dialect::of(op).function_return.zip(signature(op)), exits(op).last()) {
            (Some((name, signature)), _) => (Op::new(name), signature.results),
            (None, Some(exit)) => (exit.clone(), analysis.types_of(&exit.operands)),
            (None, None) => continue,
        };
        let branches =
            op.blocks().filter_map(|block| block.ops.last()).filter(|it| !it.successors.is_empty());
        edits.extend(branches.map(|branch| replace_branch(analysis, branch, exit.clone(), types.clone())));
    }
    edits
}

/// Jumps from the entry straight to a later block.
pub fn skip_ahead(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for region in analysis.ops().flat_map(|op| &op.regions) {
        let Some(branch) = region.blocks.first().and_then(|entry| entry.ops.last()) else { continue };
        edits.extend(region.blocks.iter().enumerate().skip(1).map(|(position, block)| {
            replace_branch(analysis, branch, jump(branch, position), analysis.types_of(&block.arguments))
        }));
    }
    edits
}

pub fn merge_blocks(analysis: &Analysis) -> Vec<Edit> {
    let has_several = |op: &&Op| op.regions.iter().any(|region| region.blocks.len() > 1);
    analysis.ops().filter(has_several).map(|op| vec![Change::MergeBlocks(analysis.site(op))]).collect()
}

pub fn drop_block_arguments(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for region in analysis.ops().flat_map(|op| &op.regions) {
        let mut by_block: Vec<Vec<Edit>> = region
            .blocks
            .iter()
            .map(|block| block.arguments.iter().map(|&argument| vec![Change::DropValue(argument)]).collect())
            .collect();
        for branch in region.blocks.iter().filter_map(|block| block.ops.last()) {
            for (&block, arguments) in branch.successors.iter().zip(successor_operands(branch)) {
                by_block[block].iter_mut().zip(arguments).for_each(|(edit, position)| {
                    edit.push(Change::DropOperand(analysis.site(branch), position))
                });
            }
        }
        edits.extend(by_block.into_iter().skip(1).flatten());
    }
    edits
}
