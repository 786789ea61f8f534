//! Attributes. A literal that the structured forms cannot hold exactly stays opaque.

use super::lexer::unescape;
use super::{Parser, Result};
use crate::{Attribute, Dictionary, FloatKind, Type};

impl<'t> Parser<'t> {
    pub(super) fn attribute(&mut self) -> Result<Attribute> {
        let start = self.token_start();
        let structured = self.nested(Self::structured_attribute)?;
        Ok(structured.unwrap_or_else(|| Attribute::opaque(self.text[start..self.offset].trim_end())))
    }

    pub(super) fn dictionary(&mut self) -> Result<Dictionary> {
        self.expect("{")?;
        let entry = |parser: &mut Self| {
            Ok((parser.name()?, if parser.eat("=") { parser.attribute()? } else { Attribute::Unit }))
        };
        self.list("}", entry).map(Dictionary)
    }

    /// Reads one attribute. `None` if it is to stay as text.
    fn structured_attribute(&mut self) -> Result<Option<Attribute>> {
        let start = self.offset;
        Ok(Some(match self.peek() {
            Some(b'{') => Attribute::Dictionary(self.dictionary()?),
            Some(b'[') => {
                self.expect("[").and_then(|()| self.list("]", Self::attribute)).map(Attribute::Array)?
            }
            Some(b'@') => self.symbol()?,
            Some(b'"') => {
                let text = String::from_utf8(unescape(self.string_literal()?)).ok();
                let is_typed = self.trailing_type()?.is_some();
                return Ok(text.filter(|_| !is_typed).map(|text| Attribute::String(text.into())));
            }
            Some(b'-' | b'0'..=b'9') => {
                let literal = self.literal()?;
                let is_float = literal.contains('.');
                let default = if is_float { Type::Float(FloatKind::F64) } else { Type::I64 };
                return Ok(scalar(literal, &self.trailing_type()?.unwrap_or(default)));
            }
            Some(b'#') => return self.dialect_attribute(),
            _ => match self.word() {
                "unit" => Attribute::Unit,
                word @ ("true" | "false") => Attribute::Integer((word == "true").into(), Type::I1),
                "affine_map" => Attribute::AffineMap(self.affine_map()?.into()),
                "affine_set" => Attribute::IntegerSet(self.integer_set()?.into()),
                "strided" => self.strided()?,
                "array" => return self.integer_array(),
                "dense" => return self.dense(),
                "dense_resource" | "sparse" | "loc" | "distinct" => {
                    while matches!(self.rest().bytes().next(), Some(b'<' | b'(' | b'[')) {
                        self.skip_balanced()?;
                    }
                    return self.trailing_type().map(|_| None);
                }
                _ => {
                    self.offset = start;
                    Attribute::Type(self.ty()?)
                }
            },
        }))
    }

    /// Leaves the cursor where it was if there is none, so that opaque text takes in no comment.
    fn trailing_type(&mut self) -> Result<Option<Type>> {
        let end = self.offset;
        if self.eat(":") {
            return self.ty().map(Some);
        }
        self.offset = end;
        Ok(None)
    }

    pub(super) fn symbol(&mut self) -> Result<Attribute> {
        let mut path = Vec::new();
        while path.is_empty() || self.eat("::") {
            self.expect("@")?;
            path.push(self.name()?);
        }
        Ok(Attribute::Symbol(path))
    }

    fn dialect_attribute(&mut self) -> Result<Option<Attribute>> {
        let start = self.offset;
        let name = self.prefixed_name()?;
        if self.rest().starts_with('<') {
            self.skip_balanced()?;
        } else if !name.contains('.') {
            let aliased = self.attribute_aliases.get(name).cloned();
            return aliased.map_or_else(
                || self.fail_at(start, format!("the alias `{name}` is not defined")),
                |found| Ok(Some(found)),
            );
        }
        self.trailing_type().map(|_| None)
    }

    /// A number, `true` or `false`.
    fn literal(&mut self) -> Result<&'t str> {
        let start = self.token_start();
        match self.take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'+' | b'-')) {
            "" | "-" => self.fail_at(start, "expected a number"),
            literal => Ok(literal),
        }
    }

    fn strided(&mut self) -> Result<Attribute> {
        let extent = |parser: &mut Self| if parser.eat("?") { Ok(None) } else { parser.integer().map(Some) };
        self.expect("<")?;
        self.expect("[")?;
        let strides = self.list("]", extent)?;
        let mut offset = Some(0);
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = extent(self)?;
        }
        self.expect(">")?;
        Ok(Attribute::Strided { strides, offset })
    }

    fn integer_array(&mut self) -> Result<Option<Attribute>> {
        self.expect("<")?;
        let element = self.ty()?;
        self.eat(":");
        let literals = self.list(">", Self::literal)?;
        let Some(width) = element.bit_width().filter(|&width| width <= 64 && element == Type::int(width))
        else {
            return Ok(None);
        };
        let values: Option<_> =
            literals.into_iter().map(|literal| scalar(literal, &element)?.as_integer()).collect();
        Ok(values.map(|values| Attribute::IntegerArray(values, width)))
    }

    fn dense(&mut self) -> Result<Option<Attribute>> {
        let start = self.token_start();
        if self.peek() != Some(b'<') {
            return self.fail("expected `<`");
        }
        self.skip_balanced()?;
        let body = self.text[start + 1..self.offset - 1].trim();
        self.expect(":")?;
        let ty = self.ty()?;
        Ok(dense_elements(body, &ty).map(|elements| Attribute::Dense(elements.into(), ty)))
    }
}

fn scalar(literal: &str, ty: &Type) -> Option<Attribute> {
    let (sign, digits) = literal.strip_prefix('-').map_or((1, literal), |digits| (-1, digits));
    let hexadecimal = digits.strip_prefix("0x");
    let magnitude =
        || hexadecimal.map_or_else(|| digits.parse(), |digits| i128::from_str_radix(digits, 16)).ok();
    Some(match ty {
        Type::Float(kind) if hexadecimal.is_some() => Attribute::Float(magnitude()?.try_into().ok()?, *kind),
        Type::Float(kind) => Attribute::Float(kind.encode(literal.parse().ok()?), *kind),
        _ if matches!(literal, "true" | "false") => {
            Attribute::Integer((literal == "true").into(), ty.clone())
        }
        Type::Integer(..) | Type::Index => Attribute::Integer(magnitude()?.checked_mul(sign)?, ty.clone()),
        _ => return None,
    })
}

fn dense_elements(body: &str, ty: &Type) -> Option<Vec<u64>> {
    /// Larger blobs are weights, which nothing here reads and which would swell eightfold.
    const LONGEST_BLOB: usize = 1 << 20;
    let width = ty.element().bit_width().filter(|width| (1..=64).contains(width))?;
    let elements: Vec<u64> = if let Some(blob) = body.strip_prefix("\"0x") {
        let blob = blob.strip_suffix('"').filter(|blob| width % 8 == 0 && blob.len() <= LONGEST_BLOB)?;
        let little_endian = |digits: &[u8]| {
            Some(u64::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?.swap_bytes() >> (64 - width))
        };
        blob.as_bytes().chunks(width as usize / 4).map(little_endian).collect::<Option<_>>()?
    } else {
        let bits = |literal| match scalar(literal, ty.element())? {
            Attribute::Float(bits, _) => Some(bits),
            integer => Some(integer.as_integer()? as u64 & u64::MAX >> (64 - width)),
        };
        let literals = body.split(|next: char| "[],".contains(next) || next.is_whitespace());
        literals.filter(|literal| !literal.is_empty()).map(bits).collect::<Option<_>>()?
    };
    (elements.len() == 1 || Some(elements.len() as u64) == ty.shaped()?.element_count()).then_some(elements)
}
