//! A loop or a call is often needed only because folding cannot see through it. A load says that more plainly.

use super::{branches, erase, hoist};
use crate::edit::{Change, Edit};
use crate::survey::Survey;

pub fn hide_values(survey: &Survey) -> Vec<Edit> {
    let mut edits = [hoist::hoist_bodies, branches::drop_block_arguments, erase::any_ops]
        .into_iter()
        .flat_map(|pass| pass(survey))
        .collect::<Vec<Edit>>();
    edits.iter_mut().for_each(|edit| edit.push(Change::HideConstants));
    edits
}
