//! Reads the generic form.

mod affine;
mod attribute;
mod lexer;
mod mentions;
mod op;
mod resources;
mod types;

use std::str::FromStr;

use rustc_hash::FxHashMap;

pub(crate) use lexer::is_identifier_byte;
pub(crate) use mentions::{Mention, mentions};
pub(crate) use resources::{Keyed, sections};

use crate::{Attribute, Module, Position, Type};

/// How deep regions, types, attributes and affine expressions may nest, together.
pub const MAX_NESTING: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct ParseError {
    pub line: u32,
    pub column: u32,
    pub message: String,
}

/// What MLIR calls text that came from no file.
const UNNAMED: &str = "-";

type Result<T> = std::result::Result<T, ParseError>;

#[derive(Default)]
struct Parser<'t> {
    text: &'t str,
    offset: usize,
    depth: usize,
    lines: lexer::LineCounter,
    module: Module,
    names: op::Names<'t>,
    attribute_aliases: FxHashMap<&'t str, Attribute>,
    type_aliases: FxHashMap<&'t str, Type>,
}

impl FromStr for Module {
    type Err = ParseError;

    /// Ops that are not inside one `builtin.module` are put into one.
    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { text: text.trim_start_matches('\u{feff}'), ..Parser::default() };
        let mut ops = Vec::new();
        while let Some(next) = parser.peek() {
            match next {
                b'#' | b'!' => parser.alias_definition()?,
                b'{' => parser.resources()?,
                _ => ops.push(parser.op()?),
            }
        }
        parser.check_all_defined()?;
        let mut module = parser.module;
        if ops.len() == 1 && ops[0].is(Module::ROOT_NAME) {
            module.root = ops.remove(0);
        }
        ops.into_iter().for_each(|op| module.push(op));
        Ok(module)
    }
}

impl Parser<'_> {
    /// Uses of an alias are expanded, unless that could make the text grow exponentially.
    fn alias_definition(&mut self) -> Result<()> {
        const LONGEST_EXPANSION: usize = 256;
        let name = self.prefixed_name()?;
        self.expect("=")?;
        let definition;
        if name.starts_with('#') {
            let attribute = self.attribute()?;
            definition = attribute.to_string();
            let is_affine = matches!(attribute, Attribute::AffineMap(_) | Attribute::IntegerSet(_));
            let is_short =
                definition.len() <= LONGEST_EXPANSION && !matches!(attribute, Attribute::Opaque(_));
            self.attribute_aliases
                .insert(name, if is_affine || is_short { attribute } else { Attribute::opaque(name) });
        } else {
            let ty = self.ty()?;
            definition = ty.to_string();
            self.type_aliases
                .insert(name, if definition.len() <= LONGEST_EXPANSION { ty } else { Type::opaque(name) });
        }
        self.module.aliases.push((name.into(), definition.into()));
        Ok(())
    }

    fn resources(&mut self) -> Result<()> {
        self.expect("{-#")?;
        let start = self.offset;
        while !self.eat("#-}") {
            match self.peek() {
                Some(b'"') => _ = self.string_literal()?,
                Some(_) => self.skip_character(),
                None => return self.fail("expected `#-}`"),
            }
        }
        self.module.resources.push(self.text[start..self.offset - "#-}".len()].into());
        Ok(())
    }
}

impl FromStr for Attribute {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { text, ..Parser::default() };
        let attribute = parser.attribute()?;
        if parser.peek().is_some() { parser.fail("expected the end of the attribute") } else { Ok(attribute) }
    }
}

impl FromStr for Type {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self> {
        let mut parser = Parser { text, ..Parser::default() };
        let ty = parser.ty()?;
        if parser.peek().is_some() { parser.fail("expected the end of the type") } else { Ok(ty) }
    }
}

impl Position {
    /// The place at which a text ends.
    pub fn after(text: &str) -> Self {
        let (line, column) = lexer::LineCounter::default().advance(text, text.len());
        Self { file: None, line, column }
    }

    /// The first `"file":line:column` in the text of a location.
    pub fn in_location(location: &str) -> Option<Self> {
        let mut parser = Parser { text: location, ..Parser::default() };
        loop {
            parser.offset += parser.rest().find('"')?;
            let file = lexer::unescape(parser.string_literal().ok()?);
            if parser.eat(":") {
                let line = parser.integer().ok()?;
                let column = if parser.eat(":") { parser.integer().ok()? } else { 1 };
                let file = Some(String::from_utf8_lossy(&file).into_owned()).filter(|file| file != UNNAMED);
                return Some(Self { file, line, column });
            }
        }
    }
}
