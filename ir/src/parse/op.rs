//! Ops, blocks and regions, and the scopes of their names.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Parser, Result};
use crate::{Block, Op, Region, Type, Value};

/// `%name#number`.
type ValueName<'t> = (&'t str, usize);

#[derive(Default)]
pub(super) struct Names<'t> {
    values: FxHashMap<ValueName<'t>, Value>,
    /// The keys of `values` in order of definition, to forget those of a region that ends.
    defined: Vec<ValueName<'t>>,
    /// Values used before their definition, with the offset of the first use.
    awaited: FxHashMap<ValueName<'t>, (Value, usize)>,
    /// The successors named so far in the innermost region. Until it ends, ops hold positions in this list.
    successors: Vec<(&'t str, usize)>,
}

impl<'t> Parser<'t> {
    pub(super) fn op(&mut self) -> Result<Op> {
        let start = self.token_start();
        let parsed_at = self.lines.advance(self.text, start);
        let groups = if self.peek() == Some(b'%') { self.list("=", Self::result_group)? } else { Vec::new() };
        if self.peek() != Some(b'"') {
            return self.fail("expected an op in generic form, with its name in quotes");
        }
        let mut op = Op::named(self.name()?);
        op.parsed_at = Some(parsed_at);
        self.expect("(")?;
        let operands = self.list(")", Self::operand)?;
        if self.eat("[") {
            op.successors = self.list("]", Self::successor)?;
        }
        if self.eat("<") {
            op.properties = self.dictionary()?;
            self.expect(">")?;
        }
        if self.eat("(") {
            op.regions = self.list(")", |parser| parser.nested(Self::region))?;
        }
        if self.peek() == Some(b'{') {
            op.attributes = self.dictionary()?;
        }
        self.expect(":")?;
        let signature = self.function_type()?;
        op.location = self.location()?;

        let result_count = groups.iter().map(|&(_, count)| count).fold(0, usize::saturating_add);
        if operands.len() != signature.inputs.len()
            || (result_count != signature.results.len() && !groups.is_empty())
        {
            return self
                .fail_at(start, "the op's type does not match the number of its operands and results");
        }
        for ((name, offset), ty) in operands.into_iter().zip(signature.inputs) {
            op.operands.push(self.use_value(name, offset, ty));
        }
        let mut names =
            groups.into_iter().flat_map(|(name, count)| (0..count).map(move |number| (name, number)));
        for ty in signature.results {
            op.results.push(match names.next() {
                Some(name) => self.define_value(name, start, ty)?,
                None => self.module.new_value(ty),
            });
        }
        Ok(op)
    }

    pub(super) fn check_all_defined(&self) -> Result<()> {
        let values = self.names.awaited.iter().map(|((name, _), (_, offset))| (*name, *offset));
        match values.chain(self.names.successors.iter().copied()).min_by_key(|&(_, offset)| offset) {
            Some((name, offset)) => self.fail_at(offset, format!("`{name}` is not defined")),
            None => Ok(()),
        }
    }

    fn name_after(&mut self, prefix: char) -> Result<&'t str> {
        if self.peek() == Some(prefix as u8) {
            self.prefixed_name()
        } else {
            self.fail(format!("expected `{prefix}`"))
        }
    }

    fn result_group(&mut self) -> Result<(&'t str, usize)> {
        Ok((self.name_after('%')?, if self.eat(":") { self.integer()? } else { 1 }))
    }

    fn operand(&mut self) -> Result<(ValueName<'t>, usize)> {
        let start = self.token_start();
        Ok(((self.name_after('%')?, if self.eat("#") { self.integer()? } else { 0 }), start))
    }

    fn successor(&mut self) -> Result<usize> {
        let start = self.token_start();
        let label = self.name_after('^')?;
        self.names.successors.push((label, start));
        Ok(self.names.successors.len() - 1)
    }

    fn location(&mut self) -> Result<Option<Arc<str>>> {
        if !self.eat_word("loc") {
            return Ok(None);
        }
        let start = self.token_start();
        if self.peek() != Some(b'(') {
            return self.fail("expected `(`");
        }
        self.skip_balanced()?;
        Ok(Some(self.text[start + 1..self.offset - 1].into()))
    }

    fn region(&mut self) -> Result<Region> {
        self.expect("{")?;
        let outer_values = self.names.defined.len();
        let outer_successors = std::mem::take(&mut self.names.successors);
        let mut labels = FxHashMap::default();
        let mut blocks: Vec<Block> = Vec::new();
        while !self.eat("}") {
            if self.peek() == Some(b'^') {
                let start = self.offset;
                if labels.insert(self.prefixed_name()?, blocks.len()).is_some() {
                    return self.fail_at(start, "this block is defined twice");
                }
                let arguments =
                    if self.eat("(") { self.list(")", Self::block_argument)? } else { Vec::new() };
                self.expect(":")?;
                blocks.push(Block { arguments, ops: Vec::new() });
            } else {
                let op = self.op()?;
                match blocks.last_mut() {
                    Some(block) => block.ops.push(op),
                    None => blocks.push(Block { arguments: Vec::new(), ops: vec![op] }),
                }
            }
        }
        let named = std::mem::replace(&mut self.names.successors, outer_successors);
        for successor in blocks.iter_mut().flat_map(|block| &mut block.ops).flat_map(|op| &mut op.successors)
        {
            let (label, offset) = named[*successor];
            let Some(&block) = labels.get(label) else {
                return self.fail_at(offset, format!("`{label}` is not defined"));
            };
            *successor = block;
        }
        for name in self.names.defined.drain(outer_values..) {
            self.names.values.remove(&name);
        }
        Ok(Region { blocks })
    }

    fn block_argument(&mut self) -> Result<Value> {
        let start = self.token_start();
        let name = self.name_after('%')?;
        self.expect(":")?;
        let ty = self.ty()?;
        let value = self.define_value((name, 0), start, ty)?;
        if let Some(location) = self.location()? {
            self.module.argument_locations.insert(value, location);
        }
        Ok(value)
    }

    /// A use does not check its type: dialect types that differ as text may still be equal.
    fn use_value(&mut self, name: ValueName<'t>, offset: usize, ty: Type) -> Value {
        match self.names.values.get(&name) {
            Some(&value) => value,
            None => self.names.awaited.entry(name).or_insert_with(|| (self.module.new_value(ty), offset)).0,
        }
    }

    fn define_value(&mut self, name: ValueName<'t>, offset: usize, ty: Type) -> Result<Value> {
        let value = match self.names.awaited.remove(&name) {
            Some((value, _)) => value,
            None => self.module.new_value(ty),
        };
        if self.names.values.insert(name, value).is_some() {
            return self.fail_at(offset, format!("`{}` is defined twice", name.0));
        }
        self.names.defined.push(name);
        Ok(value)
    }
}
