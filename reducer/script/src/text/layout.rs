//! The shape of a text that need not be MLIR: its tokens, its brackets, its statements, and which of those use which.
//!
//! Any bytes have a layout. Finding it takes linear time and no recursion, because the text may be what overflows a
//! parser's stack.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// How many brackets that are never closed a closing one may skip to find its partner.
const MOST_UNCLOSED: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    String,
    Comment,
    Newline,
    /// With the index of its partner. A brace that is never closed has the number of tokens.
    Open(usize),
    Close(usize),
    /// Also a bracket without a partner.
    Other,
}

pub struct Token {
    pub kind: Kind,
    pub bytes: Range<usize>,
}

/// A line with all that its brackets hold, and with the lines after it that are indented more.
pub struct Statement {
    pub tokens: Range<usize>,
    /// With its indentation and its line end, where it has the line to itself.
    pub bytes: Range<usize>,
    /// How many brackets are around it.
    pub depth: usize,
    /// The index of the token that closes the innermost of those.
    scope_end: usize,
    /// The index of the `=` after the names that it defines.
    pub equals: Option<usize>,
}

/// A value or an alias that a statement defines.
pub struct Use {
    pub token: usize,
    pub definition: usize,
}

pub struct Layout<'t> {
    pub text: &'t [u8],
    pub tokens: Vec<Token>,
    /// In the order in which they begin.
    pub statements: Vec<Statement>,
    /// In the order of the text.
    pub uses: Vec<Use>,
}

pub fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii() || b"_$.%@#!^".contains(&byte)
}

impl<'t> Layout<'t> {
    pub fn of(text: &'t [u8]) -> Self {
        let mut layout = Self { text, tokens: tokens(text), statements: Vec::new(), uses: Vec::new() };
        layout.pair_brackets();
        layout.find_statements();
        layout.find_uses();
        layout
    }

    /// Empty past the end.
    pub fn spelling(&self, token: usize) -> &'t [u8] {
        self.tokens.get(token).map_or(&[], |it| &self.text[it.bytes.clone()])
    }

    pub fn kind(&self, token: usize) -> Option<Kind> {
        self.tokens.get(token).map(|it| it.kind)
    }

    pub fn start_of(&self, token: usize) -> usize {
        self.tokens.get(token).map_or(self.text.len(), |it| it.bytes.start)
    }

    /// The token after this one, and after all that it opens.
    pub fn after(&self, token: usize) -> usize {
        match self.tokens[token].kind {
            Kind::Open(close) => self.tokens.len().min(close + 1),
            _ => token + 1,
        }
    }

    /// The bytes of some tokens with the blanks after them, or before them if they end a line or a bracket.
    pub fn span(&self, tokens: Range<usize>) -> Range<usize> {
        let is_last = matches!(self.kind(tokens.end), None | Some(Kind::Newline | Kind::Close(_)));
        let start = if is_last { self.end_before(tokens.start) } else { self.start_of(tokens.start) };
        start..self.start_of(tokens.end)
    }

    /// Whole lines if nothing else is on them.
    pub fn lines(&self, tokens: Range<usize>) -> Range<usize> {
        let begins_line = tokens.start == 0 || self.kind(tokens.start - 1) == Some(Kind::Newline);
        if begins_line && self.kind(tokens.end) == Some(Kind::Newline) {
            self.end_before(tokens.start)..self.tokens[tokens.end].bytes.end
        } else {
            self.span(tokens)
        }
    }

    pub fn uses_in(&self, tokens: &Range<usize>) -> &[Use] {
        let [start, end] = [tokens.start, tokens.end].map(|at| self.uses.partition_point(|it| it.token < at));
        &self.uses[start..end]
    }

    fn end_before(&self, token: usize) -> usize {
        token.checked_sub(1).map_or(0, |before| self.tokens[before].bytes.end)
    }

    fn pair_brackets(&mut self) {
        let mut open = Vec::<usize>::new();
        for index in 0..self.tokens.len() {
            let (opener, reach): (&[u8], _) = match self.spelling(index) {
                b"(" | b"[" | b"{" | b"<" => {
                    open.push(index);
                    continue;
                }
                b")" => (b"(", MOST_UNCLOSED),
                b"]" => (b"[", MOST_UNCLOSED),
                b"}" => (b"{", MOST_UNCLOSED),
                // It may be a comparison.
                b">" => (b"<", 0),
                _ => continue,
            };
            if let Some(skipped) =
                open.iter().rev().take(reach + 1).position(|&it| self.spelling(it) == opener)
            {
                let position = open.len() - 1 - skipped;
                self.tokens[open[position]].kind = Kind::Open(index);
                self.tokens[index].kind = Kind::Close(open[position]);
                open.truncate(position);
            }
        }
        // A file that is cut short still has its regions.
        for index in open {
            if self.spelling(index) == b"{" {
                self.tokens[index].kind = Kind::Open(self.tokens.len());
            }
        }
    }

    fn find_statements(&mut self) {
        let mut scopes = vec![(0..self.tokens.len(), 0)];
        while let Some((scope, depth)) = scopes.pop() {
            let mut next = scope.start;
            while next < scope.end {
                if self.tokens[next].kind == Kind::Newline {
                    next += 1;
                    continue;
                }
                let first = next;
                while next < scope.end && !self.ends_statement(first, next) {
                    if let Kind::Open(close) = self.tokens[next].kind
                        && self.holds_statements(next)
                    {
                        scopes.push((next + 1..close, depth + 1));
                    } else if let Kind::Open(close) = self.tokens[next].kind {
                        // Generic form has its regions in parentheses.
                        let mut inner = next + 1;
                        while inner < close {
                            if let Kind::Open(end) = self.tokens[inner].kind
                                && self.holds_statements(inner)
                            {
                                scopes.push((inner + 1..end, depth + 1));
                                inner = end;
                            }
                            inner += 1;
                        }
                    }
                    next = self.after(next);
                }
                let (bytes, equals) = (self.lines(first..next), self.equals_in(first..next));
                self.statements.push(Statement {
                    tokens: first..next,
                    bytes,
                    depth,
                    scope_end: scope.end,
                    equals,
                });
            }
        }
        self.statements.sort_unstable_by_key(|it| it.tokens.start);
    }

    /// Whether the token is a brace that ends its line.
    pub fn holds_statements(&self, token: usize) -> bool {
        self.spelling(token) == b"{" && matches!(self.kind(token + 1), Some(Kind::Newline | Kind::Comment))
    }

    fn ends_statement(&self, first: usize, token: usize) -> bool {
        let indentation = |token| self.start_of(token) - self.end_before(token);
        // The ops of a block are indented more than its label, and what defines a value continues nothing.
        let may_go_on = || {
            self.tokens[first].kind != Kind::Comment
                && !self.spelling(first).starts_with(b"^")
                && !matches!(self.kind(token + 1), None | Some(Kind::Newline | Kind::Close(_)))
                && self.spelling(token + 2) != b"="
        };
        self.tokens[token].kind == Kind::Newline
            && !(may_go_on() && indentation(token + 1) > indentation(first))
    }

    fn equals_in(&self, tokens: Range<usize>) -> Option<usize> {
        let defines = matches!(self.spelling(tokens.start), [b'%' | b'#' | b'!', _, ..]);
        let is_result = |token: usize| matches!(self.spelling(token), [b'%' | b',' | b':' | b'0'..=b'9', ..]);
        tokens.skip(1).find(|&it| !is_result(it)).filter(|&it| defines && self.spelling(it) == b"=")
    }

    /// A value is the latest of its name that is in scope. An alias may be defined after its use.
    fn find_uses(&mut self) {
        let is_alias = |statement: &Statement| !self.spelling(statement.tokens.start).starts_with(b"%");
        let mut definitions = FxHashMap::default();
        for (index, statement) in self.statements.iter().enumerate() {
            if statement.equals.is_some() && is_alias(statement) {
                definitions.insert(self.spelling(statement.tokens.start), index);
            }
        }
        let (mut statements, mut names_end) = (self.statements.iter().enumerate().peekable(), 0);
        let mut uses = Vec::new();
        for token in 0..self.tokens.len() {
            if let Some((index, statement)) = statements.next_if(|(_, it)| it.tokens.start == token)
                && let Some(equals) = statement.equals
            {
                let names = (token..equals).map(|it| self.spelling(it)).filter(|it| it.starts_with(b"%"));
                definitions.extend(names.map(|name| (name, index)));
                names_end = equals;
            }
            if token >= names_end
                && let [b'%' | b'#' | b'!', ..] = self.spelling(token)
                && let Some(&definition) = definitions.get(self.spelling(token))
                && let Statement { tokens, scope_end, .. } = &self.statements[definition]
                && token < *scope_end
                && !tokens.contains(&token)
            {
                uses.push(Use { token, definition });
            }
        }
        self.uses = uses;
    }
}

fn tokens(text: &[u8]) -> Vec<Token> {
    let (mut tokens, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let rest = &text[start..];
        let until = |is_end: fn(u8) -> bool| {
            rest[1..].iter().position(|&it| is_end(it)).map_or(rest.len(), |at| at + 1)
        };
        let (kind, length) = match rest {
            [b' ' | b'\t' | b'\r', ..] => {
                start += 1;
                continue;
            }
            [b'\n', ..] => (Kind::Newline, 1),
            [b'/', b'/', ..] => (Kind::Comment, until(|it| it == b'\n')),
            [b'"', ..] => (Kind::String, string_length(rest)),
            [b'-', b'>', ..] | [b'<' | b'>', b'=', ..] => (Kind::Other, 2),
            // In `%0#1`, the name ends before the number of the result.
            [first, ..] if is_in_word(*first) => (Kind::Word, until(|it| it == b'#' || !is_in_word(it))),
            _ => (Kind::Other, 1),
        };
        tokens.push(Token { kind, bytes: start..start + length });
        start += length;
    }
    tokens
}

/// One that is not closed ends with its line.
fn string_length(text: &[u8]) -> usize {
    let mut length = 1;
    loop {
        match &text[length..] {
            [] | [b'\n', ..] => return length,
            [b'"', ..] => return length + 1,
            [b'\\', b'"' | b'\\', ..] => length += 2,
            _ => length += 1,
        }
    }
}
