//! The names in text that the IR does not take apart.

use std::sync::Arc;

use super::Parser;
use crate::Attribute;

pub(crate) enum Mention<'t> {
    Symbol(Vec<Arc<str>>),
    /// With its `#` or `!`. A dialect's attribute or type looks the same.
    Alias(&'t str),
    /// A word or a string.
    Name(&'t str),
}

pub(crate) fn mentions(text: &str) -> impl Iterator<Item = Mention<'_>> {
    let mut parser = Parser { text, ..Parser::default() };
    std::iter::from_fn(move || {
        loop {
            let start = parser.token_start();
            let found = match parser.peek()? {
                b'@' => match parser.symbol() {
                    Ok(Attribute::Symbol(path)) => Some(Mention::Symbol(path)),
                    _ => None,
                },
                b'#' | b'!' => parser.prefixed_name().ok().map(Mention::Alias),
                b'"' => parser.string_literal().ok().map(Mention::Name),
                _ => Some(parser.word()).filter(|word| !word.is_empty()).map(Mention::Name),
            };
            if found.is_some() {
                return found;
            }
            if parser.offset == start {
                parser.skip_character();
            }
        }
    })
}
