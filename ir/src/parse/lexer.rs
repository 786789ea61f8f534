//! Tokens. Each method first skips white space and comments.

use super::{MAX_NESTING, ParseError, Parser, Result};

pub(crate) fn is_identifier_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.')
}

/// Turns offsets into lines and columns, in linear time overall if they rise.
#[derive(Clone, Copy, Default)]
pub(super) struct LineCounter {
    offset: usize,
    line_start: usize,
    newlines: u32,
}

impl LineCounter {
    pub(super) fn advance(&mut self, text: &str, offset: usize) -> (u32, u32) {
        for (position, _) in text[self.offset..offset].match_indices('\n') {
            self.line_start = self.offset + position + 1;
            self.newlines += 1;
        }
        self.offset = offset;
        (self.newlines + 1, (offset - self.line_start) as u32 + 1)
    }
}

impl<'t> Parser<'t> {
    pub(super) fn rest(&self) -> &'t str {
        &self.text[self.offset..]
    }

    pub(super) fn fail<T>(&self, message: impl Into<String>) -> Result<T> {
        self.fail_at(self.offset, message)
    }

    pub(super) fn fail_at<T>(&self, offset: usize, message: impl Into<String>) -> Result<T> {
        let (line, column) = LineCounter::default().advance(self.text, offset);
        Err(ParseError { line, column, message: message.into() })
    }

    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let depth = self.depth;
        self.deepen()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    /// Counts one more level until the enclosing [`Self::nested`] ends.
    pub(super) fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            self.fail(format!("nested more than {MAX_NESTING} deep"))
        } else {
            Ok(())
        }
    }

    pub(super) fn peek(&mut self) -> Option<u8> {
        loop {
            match &self.text.as_bytes()[self.offset..] {
                [b' ' | b'\t' | b'\r' | b'\n', ..] => self.offset += 1,
                [b'/', b'/', ..] => _ = self.take_while(|byte| byte != b'\n'),
                rest => return rest.first().copied(),
            }
        }
    }

    /// The offset of the next token.
    pub(super) fn token_start(&mut self) -> usize {
        self.peek();
        self.offset
    }

    pub(super) fn skip_character(&mut self) {
        self.offset += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    pub(super) fn take_while(&mut self, accept: impl Fn(u8) -> bool) -> &'t str {
        let rest = self.rest();
        let length = rest.bytes().take_while(|&byte| accept(byte)).count();
        self.offset += length;
        &rest[..length]
    }

    #[inline]
    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.peek();
        let found = self.text.as_bytes()[self.offset..].starts_with(token.as_bytes());
        self.offset += if found { token.len() } else { 0 };
        found
    }

    #[inline]
    pub(super) fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { self.fail(format!("expected `{token}`")) }
    }

    /// A bare identifier, or nothing.
    pub(super) fn word(&mut self) -> &'t str {
        let starts = self.peek().is_some_and(|first| first.is_ascii_alphabetic() || first == b'_');
        if starts { self.take_while(is_identifier_byte) } else { "" }
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let start = self.token_start();
        let found = self.word() == word;
        if !found {
            self.offset = start;
        }
        found
    }

    /// A name with its leading `%`, `^`, `#` or `!`.
    pub(super) fn prefixed_name(&mut self) -> Result<&'t str> {
        let start = self.token_start();
        self.skip_character();
        if self.take_while(|byte| is_identifier_byte(byte) || byte == b'-').is_empty() {
            return self.fail("expected a name");
        }
        Ok(&self.text[start..self.offset])
    }

    /// A decimal integer.
    pub(super) fn integer<T: std::str::FromStr>(&mut self) -> Result<T> {
        let start = self.token_start();
        self.eat("-");
        self.take_while(|byte| byte.is_ascii_digit());
        self.text[start..self.offset].parse().or_else(|_| self.fail_at(start, "expected an integer in range"))
    }

    /// What stands between the quotes, still escaped.
    pub(super) fn string_literal(&mut self) -> Result<&'t str> {
        self.expect("\"")?;
        let start = self.offset;
        loop {
            self.take_while(|byte| !matches!(byte, b'"' | b'\\' | b'\n'));
            match self.rest().as_bytes() {
                [b'"', ..] => break,
                [b'\\', b'"' | b'\\' | b'n' | b't', ..] => self.offset += 2,
                [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                    self.offset += 3
                }
                [b'\\', ..] => return self.fail("unknown escape in a string"),
                _ => return self.fail_at(start - 1, "this string is not closed"),
            }
        }
        self.offset += 1;
        Ok(&self.text[start..self.offset - 1])
    }

    /// A bare or quoted name.
    pub(super) fn name(&mut self) -> Result<std::sync::Arc<str>> {
        if self.peek() == Some(b'"') {
            let literal = self.string_literal()?;
            if !literal.contains('\\') {
                return Ok(literal.into());
            }
            return String::from_utf8(unescape(literal))
                .map(Into::into)
                .or_else(|_| self.fail("this name is not UTF-8"));
        }
        match self.word() {
            "" => self.fail("expected a name"),
            word => Ok(word.into()),
        }
    }

    /// Items with commas between them, up to and including `close`.
    pub(super) fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(",") {
                return self.fail(format!("expected `,` or `{close}`"));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Skips from the opening bracket at the cursor past its partner.
    pub(super) fn skip_balanced(&mut self) -> Result<()> {
        let start = self.offset;
        let mut closers = Vec::new();
        loop {
            match self.rest().as_bytes() {
                [] => return self.fail_at(start, "this bracket is not closed"),
                [b'"', ..] => {
                    self.string_literal()?;
                    continue;
                }
                // An arrow, or a comparison in an integer set.
                [b'-', b'>', ..] | [b'<', b'=', ..] => self.offset += 1,
                [b'>', b'=', ..] if closers.last() != Some(&b'>') => {}
                [b'(', ..] => closers.push(b')'),
                [b'[', ..] => closers.push(b']'),
                [b'{', ..] => closers.push(b'}'),
                [b'<', ..] => closers.push(b'>'),
                [closer @ (b')' | b']' | b'}' | b'>'), ..] if closers.pop() != Some(*closer) => {
                    return self.fail("this bracket closes nothing");
                }
                _ => {}
            }
            self.skip_character();
            if closers.is_empty() {
                return Ok(());
            }
        }
    }
}

/// The bytes of a string literal that the lexer has accepted.
pub(super) fn unescape(literal: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(literal.len());
    let mut rest = literal;
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let (byte, length) = match escape.as_bytes()[0] {
            b'n' => (b'\n', 1),
            b't' => (b'\t', 1),
            byte @ (b'"' | b'\\') => (byte, 1),
            _ => (u8::from_str_radix(&escape[..2], 16).unwrap_or_default(), 2),
        };
        bytes.push(byte);
        rest = &escape[length..];
    }
    bytes.extend(rest.bytes());
    bytes
}
