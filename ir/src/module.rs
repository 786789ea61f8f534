//! A whole file: its ops, the types of their values, and what stands around them.

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::{Block, Op, Region, Type, Value};

/// Two are equal only if their values have the same numbers, as those of a clone do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module {
    /// The `builtin.module` op.
    pub root: Op,
    /// What stands between `{-#` and `#-}`.
    pub resources: Vec<Arc<str>>,
    /// The lines of its file that come before the text that it was parsed from.
    pub lines_before: u32,
    pub(crate) types: Vec<Type>,
    pub(crate) argument_locations: FxHashMap<Value, Arc<str>>,
    /// Each alias, with its `#` or `!`, and its definition. Opaque text may refer to them.
    pub(crate) aliases: Vec<(Arc<str>, Arc<str>)>,
}

/// A place in a source file. Lines and columns start at 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    /// `None` for the text that the module was parsed from.
    pub file: Option<String>,
    pub line: u32,
    pub column: u32,
}

impl Default for Module {
    fn default() -> Self {
        Self {
            root: Op::new(Module::ROOT_NAME).with_region(Block::default()),
            resources: Vec::new(),
            lines_before: 0,
            types: Vec::new(),
            argument_locations: FxHashMap::default(),
            aliases: Vec::new(),
        }
    }
}

impl Module {
    pub const ROOT_NAME: &str = "builtin.module";

    pub fn new_value(&mut self, ty: Type) -> Value {
        self.types.push(ty);
        Value(self.types.len() as u32 - 1)
    }

    pub fn type_of(&self, value: Value) -> &Type {
        &self.types[value.index()]
    }

    /// Changes the type of every value, and of nothing else.
    pub(crate) fn map_types(&mut self, change: impl Fn(&Type) -> Type) {
        self.types.iter_mut().for_each(|ty| *ty = change(ty));
    }

    /// One more than the largest [`Value::index`].
    pub fn value_count(&self) -> usize {
        self.types.len()
    }

    /// The top-level ops.
    pub fn body(&self) -> &[Op] {
        self.root.blocks().next().map_or(&[], |block| &block.ops)
    }

    /// Adds a top-level op.
    pub fn push(&mut self, op: Op) {
        match self.root.regions.first_mut().and_then(|region| region.blocks.first_mut()) {
            Some(block) => block.ops.push(op),
            None => self.root.regions = vec![Block { arguments: Vec::new(), ops: vec![op] }.into()],
        }
    }

    /// The top-level op that defines a symbol.
    pub fn symbol(&self, name: &str) -> Option<&Op> {
        self.body().iter().find(|op| op.symbol_name() == Some(name))
    }

    /// Every op but the root, in the order in which they print.
    pub fn ops(&self) -> impl Iterator<Item = &Op> {
        self.root.walk().skip(1)
    }

    /// The blocks that no path from their region's entry reaches.
    pub fn unreachable_blocks(&self) -> impl Iterator<Item = &Block> {
        self.root.walk().flat_map(|op| &op.regions).flat_map(Region::unreachable_blocks)
    }

    /// The op that has `value` as a result. It searches the whole module.
    pub fn defining_op(&self, value: Value) -> Option<&Op> {
        self.ops().find(|op| op.results.contains(&value))
    }

    /// Where an op came from: the first file position in its location, or else where it was parsed.
    pub fn position(&self, op: &Op) -> Option<Position> {
        let parsed_at = || op.parsed_at.map(|(line, column)| Position { file: None, line, column });
        let position = op.location.as_ref().and_then(|location| self.resolve(location)).or_else(parsed_at);
        position.map(|position| position.below(self.lines_before))
    }

    fn resolve<'a>(&'a self, mut location: &'a str) -> Option<Position> {
        // Bounded, because aliases may form a cycle.
        for _ in 0..crate::MAX_NESTING {
            if let Some(position) = Position::in_location(location) {
                return Some(position);
            }
            let alias = location[location.find('#')?..].split([' ', ',', ')', ']', '>']).next()?;
            location = &self.aliases.iter().find(|(name, _)| **name == *alias)?.1;
        }
        None
    }
}

impl Position {
    /// The same place, in a file that has so many lines before the text.
    pub fn below(self, lines: u32) -> Self {
        if self.file.is_none() { Self { line: self.line + lines, ..self } } else { self }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}:")?;
        }
        write!(f, "{}:{}", self.line, self.column)
    }
}
