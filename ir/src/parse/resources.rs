//! What stands between `{-#` and `#-}`: sections of groups of entries.

use super::{Parser, Result};

/// Keys and values are as they are written.
pub(crate) type Keyed<'t, T> = Vec<(&'t str, T)>;
pub(crate) type Sections<'t> = Keyed<'t, Keyed<'t, Keyed<'t, &'t str>>>;

pub(crate) fn sections(text: &str) -> Option<Sections<'_>> {
    let mut parser = Parser { text, ..Parser::default() };
    let mut sections = Vec::new();
    while parser.peek().is_some() {
        let groups = |parser: &mut _| Parser::braced(parser, |parser| parser.braced(Parser::word_or_string));
        sections.push(parser.keyed(groups).ok()?);
        parser.eat(",");
    }
    Some(sections)
}

impl<'t> Parser<'t> {
    fn word_or_string(&mut self) -> Result<&'t str> {
        let start = self.token_start();
        if self.peek() == Some(b'"') {
            self.string_literal()?;
        } else {
            self.name()?;
        }
        Ok(&self.text[start..self.offset])
    }

    fn keyed<T>(&mut self, value: impl Fn(&mut Self) -> Result<T>) -> Result<(&'t str, T)> {
        let key = self.word_or_string()?;
        self.expect(":")?;
        Ok((key, value(self)?))
    }

    fn braced<T>(&mut self, value: impl Fn(&mut Self) -> Result<T>) -> Result<Keyed<'t, T>> {
        self.expect("{")?;
        self.list("}", |parser| parser.keyed(&value))
    }
}
