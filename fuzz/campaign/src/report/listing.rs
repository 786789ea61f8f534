//! Text for the page: IR in coloured tokens, and the lines in which two texts differ.

use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The finding's folder has all.
const MOST_LINES: usize = 250;
/// A serialised kernel is one line.
const LONGEST_LINE: usize = 400;

/// Each with its class in the style sheet.
const TOKENS: [(&str, &str); 6] = [
    ("c", r"//.*"),
    ("o", r#""?\b[a-z_]+\.[a-z_.0-9]+\b"?|\b(?:module|return)\b"#),
    ("s", r#""(?:[^"\\]|\\.)*"|@[\w$.]+"#),
    ("v", r"[%^][\w$.#-]+"),
    ("t", r"[!#][\w.]+|\b(?:[su]?i\d+|b?f\d+|index|memref|vector|tensor)\b"),
    ("n", r"-?\b\d[\w.+]*|\b(?:true|false)\b"),
];

#[derive(Default, Serialize)]
pub struct Listing {
    lines: Vec<Line>,
    lines_left_out: usize,
}

#[derive(Serialize)]
struct Line {
    is_changed: bool,
    /// Classes and texts.
    tokens: Vec<(&'static str, String)>,
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are tested")
}

fn tokens(line: &str) -> Vec<(&'static str, String)> {
    static TOKEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(&TOKENS.map(|(_, form)| format!("({form})")).join("|")));
    let (mut tokens, mut end) = (Vec::new(), 0);
    for groups in TOKEN.captures_iter(line) {
        let Some((&(class, _), Some(found))) =
            TOKENS.iter().zip(groups.iter().skip(1)).find(|(_, it)| it.is_some())
        else {
            continue;
        };
        tokens.extend([("", line[end..found.start()].to_owned()), (class, found.as_str().to_owned())]);
        end = found.end();
    }
    tokens.push(("", line[end..].to_owned()));
    tokens
}

impl Listing {
    pub fn of_ir(text: &str) -> Self {
        Self::new(text, tokens)
    }

    pub fn of_output(text: &str) -> Self {
        Self::new(text, |line| vec![("", line.to_owned())])
    }

    fn new(text: &str, split: fn(&str) -> Vec<(&'static str, String)>) -> Self {
        let line = |text: &str| {
            let cut = text.char_indices().nth(LONGEST_LINE).map(|(end, _)| format!("{}…", &text[..end]));
            Line { is_changed: false, tokens: split(cut.as_deref().unwrap_or(text)) }
        };
        let lines = text.trim_end().lines();
        Self {
            lines_left_out: lines.clone().skip(MOST_LINES).count(),
            lines: lines.take(MOST_LINES).map(line).collect(),
        }
    }

    /// Marks the lines that the other lacks. A pass renames values and indents, and that is no change.
    pub fn compare(mut pair: [Self; 2]) -> [Self; 2] {
        let essence = |line: &Line| {
            let tokens = line.tokens.iter().filter(|(class, _)| *class != "v");
            tokens.map(|(_, text)| text.trim()).collect::<String>()
        };
        let [first, second] =
            pair.each_ref().map(|listing| listing.lines.iter().map(essence).collect::<Vec<_>>());
        for change in capture_diff_slices(Algorithm::Patience, &first, &second) {
            let (tag, old, new) = change.as_tag_tuple();
            for (listing, range) in pair.iter_mut().zip([old, new]) {
                listing.lines[range].iter_mut().for_each(|line| line.is_changed = tag != DiffTag::Equal);
            }
        }
        pair
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_keep_every_character() {
        let line = r#"  %0 = arith.addi %a, -1 {x = "<b>\"é"} : i32 // c"#;
        assert_eq!(tokens(line).iter().map(|(_, text)| &**text).collect::<String>(), line);
        assert_eq!(tokens(line).iter().map(|(class, _)| *class).collect::<String>(), "vovnstc");
    }

    #[test]
    fn a_renamed_value_is_no_change() {
        let pair = ["%0 = a.b\n%1 = c.d %0", "%0 = e.f\n%5 = a.b\n  %6 = c.d %5"].map(Listing::of_ir);
        let marks =
            Listing::compare(pair).map(|it| it.lines.iter().map(|line| line.is_changed).collect::<Vec<_>>());
        assert_eq!(marks, [vec![false, false], vec![true, false, false]]);
    }
}
