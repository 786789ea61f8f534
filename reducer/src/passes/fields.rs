//! Drops a field of a struct or tuple, wherever that type shows.

use itertools::Itertools;
use mlir_hunt_ir::{Leaf, Type};
use rustc_hash::FxHashMap;

use super::types::types_in;
use crate::analysis::Analysis;
use crate::edit::{Change, Edit};
use crate::interfaces::constants::{VALUE, is_constant};
use crate::interfaces::fields::{Access, Struct};

pub fn drop_fields(analysis: &Analysis) -> Vec<Edit> {
    let mut texts = Vec::new();
    for ty in types_in(analysis.module).unique() {
        ty.visit_leaves(&mut |leaf| {
            texts.extend(if let Leaf::Text(text) = leaf { Some(text) } else { None })
        });
    }
    let structs = texts.into_iter().flat_map(Struct::all_in).unique_by(|it| it.text);
    let fields = structs.flat_map(|it| (0..it.fields().len()).map(move |field| (it.text.to_owned(), field)));
    let mut uses = changes_to_uses(analysis);
    let edit = |key: (String, usize)| {
        let mut edit = uses.remove(&key).unwrap_or_default();
        edit.push(Change::DropField(key.0, key.1));
        edit
    };
    fields.map(edit).collect()
}

/// By struct and field. An op that reaches into the field goes, and a constant loses its entry.
fn changes_to_uses(analysis: &Analysis) -> FxHashMap<(String, usize), Edit> {
    let mut changes = FxHashMap::<_, Edit>::default();
    for op in analysis.ops() {
        let (site, &[result]) = (analysis.site(op), &op.results[..]) else { continue };
        if let Some(access) = Access::of(op, analysis.module) {
            let source = op.operands.first().filter(|&&it| analysis.have_one_type(it, result));
            for (text, _, field) in access.steps(op) {
                let edit = changes.entry((text.to_owned(), field)).or_default();
                edit.push(Change::erase(site));
                edit.extend(source.map(|&source| Change::Replace(result, source)));
            }
        } else if is_constant(op)
            && let Type::Opaque(ty) = analysis.module.type_of(result)
            && let Some(ty) = Struct::of(ty)
        {
            for field in 0..ty.fields().len() {
                let entry = Change::DropEntry(site, VALUE.to_owned(), field);
                changes.entry((ty.text.to_owned(), field)).or_default().push(entry);
            }
        }
    }
    changes
}
