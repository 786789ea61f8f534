//! Makes one op, or all of them, synchronous, or drops one dependency.

use mlir_hunt_ir::{Module, Value};

use super::{NAMESPACE, is_own};
use crate::analysis::Analysis;
use crate::edit::{Change, Edit};

/// The dialect's other handles count too.
pub fn is_token(module: &Module, value: Value) -> bool {
    module.type_of(value).is_of_dialect(NAMESPACE)
}

pub fn drop_tokens(analysis: &Analysis) -> Vec<Edit> {
    let (mut edits, mut all) = (Vec::new(), Vec::new());
    for op in analysis.ops().filter(|op| is_own(op)) {
        let dependencies = op.operands.iter().enumerate().filter(|&(_, &it)| is_token(analysis.module, it));
        edits
            .extend(dependencies.map(|(position, _)| vec![Change::DropOperand(analysis.site(op), position)]));
        for &token in op.results.iter().filter(|&&result| is_token(analysis.module, result)) {
            edits.push(vec![Change::DropValue(token)]);
            all.push(Change::DropValue(token));
        }
    }
    edits.extend((!all.is_empty()).then_some(all));
    edits
}
