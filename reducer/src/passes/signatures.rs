//! Drops a parameter or a result of a function, and of all its calls.

use mlir_hunt_ir::Op;

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};
use crate::interfaces::functions::signature;
use crate::interfaces::regions::exits;

pub fn drop_parameters_and_results(analysis: &Analysis) -> Vec<Edit> {
    let mut edits = Vec::new();
    for function in analysis.ops().filter(|op| !(Dialect::of(op).keeps_signature)(op)) {
        let (Some(signature), Some(entry)) = (signature(function), function.blocks().next()) else {
            continue;
        };
        let calls = analysis.callers(function);
        for (position, &parameter) in entry.arguments.iter().enumerate().take(signature.inputs.len()) {
            let operands = calls
                .iter()
                .filter(|call| position < call.operands.len())
                .map(|call| Change::DropOperand(analysis.site(call), position));
            edits.push(operands.chain([Change::DropValue(parameter)]).collect());
        }
        for position in 0..signature.results.len() {
            let mut edit = vec![Change::DropFunctionResult(analysis.site(function), position)];
            edit.extend(
                calls
                    .iter()
                    .filter_map(|call| call.results.get(position))
                    .map(|&result| Change::DropValue(result)),
            );
            // Its first results, such as a token, need not be among what it returns.
            let returned = |exit: &Op| (position + exit.operands.len()).checked_sub(signature.results.len());
            edit.extend(
                exits(function)
                    .filter_map(|exit| Some(Change::DropOperand(analysis.site(exit), returned(exit)?))),
            );
            edits.push(edit);
        }
    }
    edits
}
