//! Ops, blocks and regions: how to build them and look at them.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::{Attribute, Dictionary, FunctionType, Type};

/// The property that has the length of each group of operands.
pub const SEGMENT_SIZES: &str = "operandSegmentSizes";

/// An op's result or a block's argument. Its [`Module`](crate::Module) knows its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(pub(crate) u32);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Op {
    pub name: Arc<str>,
    pub operands: Vec<Value>,
    pub results: Vec<Value>,
    /// Positions among the blocks of the enclosing region.
    pub successors: Vec<usize>,
    pub properties: Dictionary,
    pub attributes: Dictionary,
    pub regions: Vec<Region>,
    /// What stands between the parentheses of `loc(…)`.
    pub location: Option<Arc<str>>,
    /// The line and column at which the op was parsed.
    pub(crate) parsed_at: Option<(u32, u32)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Block {
    pub arguments: Vec<Value>,
    pub ops: Vec<Op>,
}

impl Value {
    /// A small number, unique in the module, for tables indexed by value.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<Block> for Region {
    fn from(block: Block) -> Self {
        Self { blocks: vec![block] }
    }
}

impl Region {
    pub fn entry_arguments(&self) -> &[Value] {
        self.blocks.first().map_or(&[], |entry| &entry.arguments)
    }
}

impl Op {
    pub fn new(name: &str) -> Self {
        Self::named(name.into())
    }

    /// Shares the name with other ops.
    pub fn named(name: Arc<str>) -> Self {
        Self {
            name,
            operands: Vec::new(),
            results: Vec::new(),
            successors: Vec::new(),
            properties: Dictionary::default(),
            attributes: Dictionary::default(),
            regions: Vec::new(),
            location: None,
            parsed_at: None,
        }
    }

    pub fn with_operands(mut self, operands: &[Value]) -> Self {
        self.operands.extend(operands);
        self
    }

    /// Sets the operands of an op that has several variadic groups of them.
    pub fn with_segments(mut self, segments: &[&[Value]]) -> Self {
        self.operands = segments.concat();
        let sizes = segments.iter().map(|segment| segment.len() as i64).collect();
        self.with_property(SEGMENT_SIZES, Attribute::IntegerArray(sizes, 32))
    }

    pub fn with_results(mut self, results: &[Value]) -> Self {
        self.results.extend(results);
        self
    }

    pub fn with_successors(mut self, successors: &[usize]) -> Self {
        self.successors.extend(successors);
        self
    }

    pub fn with_property(mut self, name: &str, value: Attribute) -> Self {
        self.properties.set(name, value);
        self
    }

    pub fn with_region(mut self, region: impl Into<Region>) -> Self {
        self.regions.push(region.into());
        self
    }

    pub fn is(&self, name: &str) -> bool {
        *self.name == *name
    }

    pub fn dialect(&self) -> &str {
        self.name.split_once('.').map_or(&self.name, |(dialect, _)| dialect)
    }

    /// A property or, failing that, a discardable attribute.
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.properties.get(name).or_else(|| self.attributes.get(name))
    }

    /// Its properties, and then its discardable attributes.
    pub fn all_attributes(&self) -> impl Iterator<Item = (&str, &Attribute)> {
        self.properties.iter().chain(self.attributes.iter())
    }

    /// The name of the symbol that the op defines.
    pub fn symbol_name(&self) -> Option<&str> {
        self.attribute("sym_name")?.as_str()
    }

    /// `None` for a public symbol that does not say so.
    pub fn symbol_visibility(&self) -> Option<&str> {
        self.attribute("sym_visibility")?.as_str()
    }

    /// The signature of a function-like op.
    pub fn function_type(&self) -> Option<&FunctionType> {
        if let Type::Function(signature) = self.attribute("function_type")?.as_type()? {
            Some(signature)
        } else {
            None
        }
    }

    /// Where each variadic group lies among the operands. Empty for an op without segment sizes.
    pub fn segment_ranges(&self) -> impl Iterator<Item = Range<usize>> {
        let sizes = self.attribute(SEGMENT_SIZES).and_then(Attribute::as_integers).unwrap_or_default();
        sizes.iter().scan(0usize, |end, &size| {
            let start = *end;
            *end = start.saturating_add(size as usize);
            Some(start..*end)
        })
    }

    /// One variadic group of operands.
    pub fn segment(&self, position: usize) -> Option<&[Value]> {
        self.operands.get(self.segment_ranges().nth(position)?)
    }

    /// The blocks of all its regions.
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = &Block> {
        self.regions.iter().flat_map(|region| &region.blocks)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.regions.iter_mut().flat_map(|region| &mut region.blocks)
    }

    /// This op and all that are nested in it, in the order in which they print.
    pub fn walk(&self) -> impl Iterator<Item = &Op> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let op = pending.pop()?;
            pending.extend(op.blocks().rev().flat_map(|block| block.ops.iter().rev()));
            Some(op)
        })
    }

    /// The op's results and every value that is defined inside it.
    pub fn definitions(&self) -> impl Iterator<Item = Value> {
        self.walk()
            .flat_map(|op| op.results.iter().chain(op.blocks().flat_map(|block| &block.arguments)))
            .copied()
    }

    /// The values from outside that its regions use, each once.
    pub fn captures(&self) -> Vec<Value> {
        let mut seen: FxHashSet<Value> = self.definitions().collect();
        self.walk().skip(1).flat_map(|op| &op.operands).copied().filter(|&value| seen.insert(value)).collect()
    }
}
