//! Splits PTX into words, strings and single marks.

use crate::Error;

pub struct Lexer<'t> {
    /// Begins with a token, or is empty.
    rest: &'t str,
}

fn skip_trivia(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        text = match text.split_at_checked(2) {
            Some(("//", comment)) => comment.split_once('\n').unwrap_or_default().1,
            Some(("/*", comment)) => comment.split_once("*/").unwrap_or_default().1,
            _ => return text,
        };
    }
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_in_word)
}

fn is_in_word(next: char) -> bool {
    next.is_ascii_alphanumeric() || matches!(next, '_' | '$' | '%' | '.')
}

/// The bits of a literal. Those of a float are written in hexadecimal.
pub fn literal(word: &str) -> Option<u64> {
    let word = word.strip_suffix('U').unwrap_or(word);
    match word.split_at_checked(2) {
        Some(("0x" | "0X" | "0f" | "0F" | "0d" | "0D", digits)) => u64::from_str_radix(digits, 16).ok(),
        Some(("0b" | "0B", digits)) => u64::from_str_radix(digits, 2).ok(),
        _ => u64::from_str_radix(word, if word.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

impl<'t> Lexer<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { rest: skip_trivia(text) }
    }

    /// Empty at the end.
    pub fn peek(&self) -> &'t str {
        let mut after = self.rest.trim_start_matches(is_in_word);
        // As in `ld.shared::cta`.
        while let Some(more) = after.strip_prefix("::") {
            after = more.trim_start_matches(is_in_word);
        }
        let length = match (self.rest.len() - after.len(), self.rest.chars().next()) {
            (0, Some('"')) => self.rest[1..].find('"').map_or(self.rest.len(), |end| end + 2),
            (0, mark) => mark.map_or(0, char::len_utf8),
            (length, _) => length,
        };
        &self.rest[..length]
    }

    pub fn advance(&mut self) -> &'t str {
        let token = self.peek();
        self.rest = skip_trivia(&self.rest[token.len()..]);
        token
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let is_there = self.rest.starts_with(token) && self.peek() == token;
        if is_there {
            self.advance();
        }
        is_there
    }

    /// From the next token to the end of its line.
    pub fn line(&self) -> &'t str {
        self.rest.lines().next().unwrap_or_default()
    }

    pub fn unexpected<T>(&self) -> Result<T, Error> {
        let line: String = self.rest.lines().next().unwrap_or("its end").chars().take(40).collect();
        Err(Error::Unsupported(format!("the PTX at `{line}`")))
    }

    pub fn expect(&mut self, token: &str) -> Result<(), Error> {
        if self.eat(token) { Ok(()) } else { self.unexpected() }
    }

    pub fn word(&mut self) -> Result<&'t str, Error> {
        if is_word(self.peek()) { Ok(self.advance()) } else { self.unexpected() }
    }

    pub fn number(&mut self) -> Result<u64, Error> {
        let is_negative = self.eat("-");
        let Some(bits) = literal(self.peek()) else { return self.unexpected() };
        self.advance();
        Ok(if is_negative { bits.wrapping_neg() } else { bits })
    }

    /// Items with commas between them, and then `end`.
    pub fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }
}
