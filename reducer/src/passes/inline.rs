//! Moves the body of a function that is called once to its call.

use mlir_hunt_ir::Op;

use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit};

pub fn inline_calls(analysis: &Analysis) -> Vec<Edit> {
    let is_nested = |call: &&Op| analysis.parent(call).is_some_and(|parent| parent.function_type().is_none());
    let may_go =
        |function: &&Op| !analysis.keeps_nested_calls || !analysis.callers(function).iter().any(is_nested);
    analysis.ops().filter(may_go).filter_map(|function| inline(analysis, function)).collect()
}

fn inline(analysis: &Analysis, function: &Op) -> Option<Edit> {
    let (&[call], [region]) = (analysis.callers(function), &function.regions[..]) else { return None };
    let mut body = region.clone();
    let parameters = std::mem::take(&mut body.blocks.first_mut()?.arguments);
    // The hoisting pass unwraps it, if that can be done.
    let wrapper = (Dialect::of(function).inlined_call)(function, call, body)?;
    let mut edit = vec![Change::erase(analysis.site(function))];
    edit.extend(parameters.into_iter().zip(&call.operands).map(|(old, &new)| Change::Replace(old, new)));
    edit.push(Change::Splice(analysis.site(call), vec![wrapper.with_results(&call.results)]));
    Some(edit)
}
