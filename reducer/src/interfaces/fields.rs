//! The fields of structs and tuples, which the IR has as text.
//!
//! A struct is known by its text from its keyword on, since within another type it may go without its dialect's prefix.

use std::collections::BTreeSet;
use std::ops::Range;

use itertools::Itertools;
use mlir_hunt_ir::{Attribute, Module, Op, Type};
use rustc_hash::FxHashMap;

use super::lists::remove_all;
use crate::dialect::Dialect;

const KEYWORDS: [&str; 2] = ["struct<", "tuple<"];

/// The positions of some fields, by their struct.
pub type Fields<'a> = FxHashMap<&'a str, BTreeSet<usize>>;

/// How an op reaches into a struct or an array.
pub struct Access {
    pub aggregate: Type,
    /// The array of integers that has a position for each level.
    pub attribute: &'static str,
    /// How many of those come before the first level.
    pub skipped: usize,
}

pub struct Struct<'t> {
    pub text: &'t str,
    /// Where it begins in the text that it was found in.
    start: usize,
    /// Where the fields lie in its own text.
    list: Range<usize>,
}

/// Each byte that is outside strings and brackets, with its offset. Those include the outermost brackets, and the
/// first that closes nothing is the last.
fn top_level(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let (mut depth, mut is_quoted, mut previous) = (0, false, 0);
    let scan = move |(offset, byte)| {
        let (before, last) = (depth, std::mem::replace(&mut previous, byte));
        match byte {
            b'"' if last != b'\\' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'>' if last == b'-' => return Some(None),
            b'<' | b'(' | b'[' | b'{' => depth += 1,
            b'>' | b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        (before >= 0).then(|| (!is_quoted && before.min(depth) <= 0).then_some((offset, byte)))
    };
    text.bytes().enumerate().map_while(scan).flatten()
}

impl<'t> Struct<'t> {
    /// All that are in a text, outer ones first.
    pub fn all_in(text: &'t str) -> impl Iterator<Item = Self> {
        let starts = KEYWORDS.into_iter().flat_map(|keyword| text.match_indices(keyword)).sorted();
        starts.filter_map(|(start, keyword)| Self::at(text, start, keyword.len()))
    }

    /// The struct that this type is.
    pub fn of(ty: &'t str) -> Option<Self> {
        let head = &ty[..=ty.find('<')?];
        let keyword = KEYWORDS.into_iter().find(|keyword| head.ends_with(keyword))?;
        Self::at(ty, head.len() - keyword.len(), keyword.len())
    }

    /// Its fields are all that is in its angle brackets, or what is in parentheses at the end of that.
    fn at(text: &'t str, start: usize, body: usize) -> Option<Self> {
        let bytes =
            top_level(&text[start + body..]).map(|(offset, byte)| (body + offset, byte)).collect_vec();
        let (list, end) = match bytes[..] {
            [.., (open, b'('), (close, b')'), (end, b'>')] => (open + 1..close, end),
            [.., (end, b'>')] => (body..end, end),
            _ => return None,
        };
        let text = &text[start..=start + end];
        // One that has only a name is defined elsewhere.
        (!text[list.clone()].starts_with('"')).then_some(Self { text, start, list })
    }

    pub fn fields(&self) -> Vec<&'t str> {
        let list = &self.text[self.list.clone()];
        let ends = top_level(list).filter(|&(_, byte)| byte == b',').map(|(offset, _)| offset + 1);
        let bounds = [0].into_iter().chain(ends).chain([list.len() + 1]).tuple_windows();
        bounds.map(|(start, end)| list[start..end - 1].trim()).filter(|field| !field.is_empty()).collect()
    }
}

impl Access {
    pub fn of(op: &Op, module: &Module) -> Option<Self> {
        (Dialect::of(op).field_access)(module, op)
    }

    /// Each struct on the way, with the place of its entry in the attribute, and the position of the field.
    pub fn steps(&self, op: &Op) -> Vec<(&str, usize, usize)> {
        let positions = op.attribute(self.attribute).and_then(Attribute::as_integers).unwrap_or_default();
        let mut ty = if let Type::Opaque(text) = &self.aggregate { &**text } else { "" };
        let mut steps = Vec::new();
        for (entry, &position) in positions.iter().enumerate().skip(self.skipped) {
            ty = match Struct::of(ty) {
                Some(outer) => {
                    steps.push((outer.text, entry, position as usize));
                    outer.fields().get(position as usize).copied().unwrap_or_default()
                }
                None => ty.split_once(" x ").unwrap_or_default().1,
            };
        }
        steps
    }
}

/// From all types, and renumbers the accesses to the other fields.
pub fn remove_fields(module: &mut Module, removed: &Fields) {
    let mut root = std::mem::replace(&mut module.root, Op::new(""));
    root.walk_mut(&mut |op| {
        let Some(access) = Access::of(op, module) else { return };
        for (text, entry, field) in access.steps(op) {
            if let Some(Attribute::IntegerArray(positions, _)) = op.attribute_mut(access.attribute) {
                positions[entry] -= removed.get(text).map_or(0, |it| it.range(..field).count()) as i64;
            }
        }
    });
    module.root = root;
    module.rewrite_text(&|text| Struct::all_in(text).next().map(|_| without(text, removed)));
}

fn without(mut text: &str, removed: &Fields) -> String {
    let mut done = String::new();
    while let Some(next) = Struct::all_in(text).next() {
        let mut fields = next.fields();
        remove_all(&mut fields, removed.get(next.text).unwrap_or(&BTreeSet::new()));
        done += &text[..next.start + next.list.start];
        done += &fields.into_iter().map(|field| without(field, removed)).join(", ");
        text = &text[next.start + next.list.end..];
    }
    done + text
}
