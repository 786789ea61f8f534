//! The declaration of a variable, after its state space.

use super::lexer::Lexer;
use crate::Error;
use crate::types::Type;

const MAX_BYTES: u64 = 64 << 20;
const MAX_ALIGNMENT: u64 = 4096;

pub struct Variable<'t> {
    pub name: &'t str,
    pub size: usize,
    pub alignment: usize,
    /// Its first bytes.
    pub initial: Vec<u8>,
}

impl<'t> Variable<'t> {
    pub fn parse(lexer: &mut Lexer<'t>) -> Result<Self, Error> {
        let stated = if lexer.eat(".align") { Some(lexer.number()?) } else { None };
        let Some(element) = lexer.peek().strip_prefix('.').and_then(Type::named).map(Type::bytes) else {
            let width = lexer.peek().get(2..).and_then(|width| width.parse::<u32>().ok());
            let is_odd = width.is_some_and(|width| width < 8 || !width.is_power_of_two());
            return if is_odd {
                Err(Error::Invalid(format!("a variable has a width that no type has\n{}", lexer.line())))
            } else {
                lexer.unexpected()
            };
        };
        lexer.advance();
        // These describe what a kernel's parameter points to.
        if lexer.eat(".ptr") {
            let _space = [".global", ".shared", ".local", ".const"].iter().any(|space| lexer.eat(space));
            if lexer.eat(".align") {
                lexer.number()?;
            }
        }
        let (name, mut size) = (lexer.word()?, element as u64);
        while lexer.eat("[") {
            size = size.saturating_mul(lexer.list("]", Lexer::number)?.pop().unwrap_or(0));
        }
        let elements = match lexer.eat("=") {
            true if lexer.eat("{") => lexer.list("}", Lexer::number)?,
            true => vec![lexer.number()?],
            false => Vec::new(),
        };
        let initial: Vec<u8> =
            elements.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(element)).collect();
        let alignment = stated.unwrap_or(element as u64);
        if size > MAX_BYTES
            || initial.len() as u64 > size
            || alignment > MAX_ALIGNMENT
            || !alignment.is_power_of_two()
        {
            return Err(Error::Unsupported(format!("the size or the alignment of `{name}`")));
        }
        Ok(Self { name, size: size as usize, alignment: alignment as usize, initial })
    }
}
