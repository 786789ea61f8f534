//! Types.

use super::{Parser, Result};
use crate::{Dim, FloatKind, FunctionType, Shaped, Signedness, Type};

impl Parser<'_> {
    pub(super) fn ty(&mut self) -> Result<Type> {
        let start = self.token_start();
        match self.peek() {
            Some(b'(') => return Ok(Type::Function(self.nested(Self::function_type)?.into())),
            Some(b'!') => return self.dialect_type(),
            _ => {}
        }
        let word = self.word();
        Ok(match word {
            "index" => Type::Index,
            // Main has made it a builtin type.
            "token" => Type::opaque(word),
            "vector" => Type::Vector(self.nested(Self::shaped)?.into()),
            "tensor" => Type::Tensor(self.nested(Self::shaped)?.into()),
            "memref" => Type::MemRef(self.nested(Self::shaped)?.into()),
            "complex" | "tuple" if self.peek() == Some(b'<') => {
                self.skip_balanced()?;
                Type::opaque(&self.text[start..self.offset])
            }
            _ => return scalar(word).map_or_else(|| self.fail_at(start, "expected a type"), Ok),
        })
    }

    pub(super) fn function_type(&mut self) -> Result<FunctionType> {
        self.expect("(")?;
        let inputs = self.list(")", Self::ty)?;
        self.expect("->")?;
        let results = if self.eat("(") { self.list(")", Self::ty)? } else { vec![self.ty()?] };
        Ok(FunctionType { inputs, results })
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let start = self.offset;
        let name = self.prefixed_name()?;
        if self.rest().starts_with('<') {
            self.skip_balanced()?;
        } else if !name.contains('.') {
            let aliased = self.type_aliases.get(name).cloned();
            return aliased
                .map_or_else(|| self.fail_at(start, format!("the alias `{name}` is not defined")), Ok);
        }
        Ok(Type::opaque(&self.text[start..self.offset]))
    }

    fn shaped(&mut self) -> Result<Shaped> {
        self.expect("<")?;
        let dims = if self.eat("*") { self.expect("x").map(|()| None)? } else { Some(self.dims()?) };
        let element = self.ty()?;
        let mut parameters = Vec::new();
        while self.eat(",") {
            parameters.push(self.attribute()?);
        }
        self.expect(">")?;
        Ok(Shaped { dims, element, parameters })
    }

    fn dims(&mut self) -> Result<Vec<Dim>> {
        let mut dims = Vec::new();
        loop {
            dims.push(if self.eat("?") {
                Dim::Dynamic
            } else if self.eat("[") {
                let size = self.integer()?;
                self.expect("]")?;
                Dim::Scalable(size)
            } else if self.peek().is_some_and(|next| next.is_ascii_digit()) {
                Dim::Fixed(self.integer()?)
            } else {
                return Ok(dims);
            });
            if dims.len() > super::MAX_NESTING {
                return self.fail(format!("more than {} dimensions", super::MAX_NESTING));
            }
            self.expect("x")?;
        }
    }
}

fn scalar(word: &str) -> Option<Type> {
    if let Some(kind) = FloatKind::named(word) {
        return Some(Type::Float(kind));
    }
    let (prefix, rest) = word.split_at(word.find(|next: char| next.is_ascii_digit()).unwrap_or(word.len()));
    Some(match prefix {
        "i" => Type::Integer(rest.parse().ok()?, Signedness::Signless),
        "si" => Type::Integer(rest.parse().ok()?, Signedness::Signed),
        "ui" => Type::Integer(rest.parse().ok()?, Signedness::Unsigned),
        "f" | "tf" if !rest.is_empty() => Type::opaque(word),
        "none" => Type::opaque(word),
        _ => return None,
    })
}
