//! A loop, a branch or a call is often needed only because folding cannot see through it. A load says that more
//! plainly. So this tries the edits of other passes again, with the constants that they bring loaded from globals.

use mlir_hunt_ir::Op;

use super::Phase;
use crate::analysis::Analysis;
use crate::dialect::Dialect;
use crate::edit::{Change, Edit, StandIns};
use crate::interfaces::constants::is_constant;

pub fn hide_values(analysis: &Analysis) -> Vec<Edit> {
    // Hiding a dialect's own constant would bring other dialects into its code.
    let may_hide = |op: &&Op| is_constant(op) && Dialect::of(op).is_fallback;
    let hidden = |mut edit: Edit| {
        // A constant that takes a value's place is erased, so that it comes back hidden too.
        let stand_ins = edit.iter().filter_map(|change| {
            if let Change::Replace(_, new) = change { analysis.definer(*new) } else { None }
        });
        let erasures: Edit = stand_ins.filter(may_hide).map(|op| Change::erase(analysis.site(op))).collect();
        edit.extend(erasures.into_iter().chain([Change::Supply(StandIns::HiddenConstants)]));
        edit
    };
    Phase::Hide.passes().flat_map(|pass| (pass.edits)(analysis)).map(hidden).collect()
}
