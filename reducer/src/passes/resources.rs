//! The blobs under `dialect_resources`. One that loses its last use goes with that.

use mlir_hunt_ir::{Attribute, Leaf};

use crate::analysis::Analysis;
use crate::edit::{Change, Edit};
use crate::interfaces::constants::splat_of_ones;

const USE: &str = "dense_resource<";

pub fn drop_unused_blobs(analysis: &Analysis) -> Vec<Edit> {
    analysis.module.unused_blobs().into_iter().map(|key| vec![Change::DropBlob(key.to_owned())]).collect()
}

/// The uses that [`splat_data`](super::constants::splat_data) leaves: those within other attributes, and those whose
/// elements the IR has as text.
pub fn splat_blobs(analysis: &Analysis) -> Vec<Edit> {
    let has_use = |attribute: &Attribute| {
        let mut is_found = false;
        attribute
            .visit_leaves(&mut |leaf| is_found |= matches!(leaf, Leaf::Text(text) if text.contains(USE)));
        is_found
    };
    let mut edits = Vec::new();
    for op in analysis.ops() {
        for (name, attribute) in
            op.all_attributes().filter(|(_, it)| has_use(it) && splat_of_ones(it).is_none())
        {
            let mut splat = attribute.clone();
            splat.rewrite_text(&with_splats);
            edits.push(vec![Change::set_attribute(analysis.site(op), name, splat)]);
        }
    }
    edits
}

fn with_splats(text: &str) -> Option<String> {
    let mut parts = text.split(USE);
    let mut new = parts.next()?.to_owned();
    for part in parts {
        let ty = part.split_once("> : ")?.1;
        let element =
            ty.split_once('<')?.1.trim_start_matches(|next: char| next == 'x' || next.is_ascii_digit());
        let scalar = element.strip_prefix("complex<");
        let one = if scalar.unwrap_or(element).starts_with(['f', 'b', 't']) { "1.0" } else { "1" };
        let value = if scalar.is_some() { format!("({one}, {one})") } else { one.to_owned() };
        new += &format!("dense<{value}> : {ty}");
    }
    Some(new)
}
