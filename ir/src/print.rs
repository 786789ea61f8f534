//! Prints the generic form. Values are numbered in order of appearance, so equal modules print alike.

use std::fmt::{self, Write};

use itertools::Itertools;

use crate::attribute::Quoted;
use crate::{Block, Module, Op, Value};

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, definition) in &self.aliases {
            writeln!(f, "{name} = {definition}")?;
        }
        Printer { module: self, out: &mut *f, numbers: vec![None; self.value_count()], named: 0 }
            .op(&self.root, 0)?;
        self.resources.iter().try_for_each(|resources| writeln!(f, "{{-#{resources}#-}}"))
    }
}

struct Printer<'a, W> {
    module: &'a Module,
    out: W,
    numbers: Vec<Option<u32>>,
    named: u32,
}

impl<W: Write> Printer<'_, W> {
    fn values(&mut self, values: &[Value]) -> fmt::Result {
        for (position, value) in values.iter().enumerate() {
            let number = *self.numbers[value.index()].get_or_insert(self.named);
            self.named = self.named.max(number + 1);
            write!(self.out, "{}%{number}", if position > 0 { ", " } else { "" })?;
        }
        Ok(())
    }

    fn op(&mut self, op: &Op, indent: usize) -> fmt::Result {
        write!(self.out, "{:indent$}", "")?;
        if !op.results.is_empty() {
            self.values(&op.results)?;
            self.out.write_str(" = ")?;
        }
        write!(self.out, "{}(", Quoted(&op.name))?;
        self.values(&op.operands)?;
        self.out.write_char(')')?;
        if !op.successors.is_empty() {
            write!(self.out, "[^bb{}]", op.successors.iter().format(", ^bb"))?;
        }
        if !op.properties.is_empty() {
            write!(self.out, " <{}>", op.properties)?;
        }
        for (position, region) in op.regions.iter().enumerate() {
            self.out.write_str(if position == 0 { " ({\n" } else { ", {\n" })?;
            for (label, block) in region.blocks.iter().enumerate() {
                self.block(label, block, indent)?;
            }
            write!(self.out, "{:indent$}}}{}", "", if position + 1 == op.regions.len() { ")" } else { "" })?;
        }
        if !op.attributes.is_empty() {
            write!(self.out, " {}", op.attributes)?;
        }
        let module = self.module;
        let [inputs, outputs] = [&op.operands, &op.results]
            .map(|values| values.iter().map(|&value| module.type_of(value)).format(", "));
        write!(self.out, " : ({inputs}) -> ({outputs})")?;
        self.location(op.location.as_deref())?;
        self.out.write_char('\n')
    }

    fn block(&mut self, label: usize, block: &Block, indent: usize) -> fmt::Result {
        // Without its label, an empty entry block would read back as no block at all.
        if label > 0 || !block.arguments.is_empty() || block.ops.is_empty() {
            write!(self.out, "{:indent$}^bb{label}", "")?;
            for (position, &argument) in block.arguments.iter().enumerate() {
                self.out.write_str(if position == 0 { "(" } else { ", " })?;
                self.values(&[argument])?;
                write!(self.out, ": {}", self.module.type_of(argument))?;
                self.location(self.module.argument_locations.get(&argument).map(|location| &**location))?;
            }
            self.out.write_str(if block.arguments.is_empty() { ":\n" } else { "):\n" })?;
        }
        block.ops.iter().try_for_each(|op| self.op(op, indent + 2))
    }

    fn location(&mut self, location: Option<&str>) -> fmt::Result {
        location.map_or(Ok(()), |location| write!(self.out, " loc({location})"))
    }
}
