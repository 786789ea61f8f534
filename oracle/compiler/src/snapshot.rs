//! A module as numbers, which cost a fraction of printing and parsing it. Each name, type and attribute of a case is
//! spelt once, in the first snapshot that has it.
//!
//! An op is its name, four lists and its regions: operands, results, successors, and attributes as a name, a value and
//! whether it is discardable. A region is a list of blocks, and a block a list of arguments and a list of ops. A list
//! begins with its length.

use std::sync::Arc;

use mlir_hunt_ir::{Attribute, Block, Module, Op, Region, Value};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Snapshot {
    pub new_names: Vec<String>,
    /// Types are among them.
    pub new_attributes: Vec<String>,
    pub shape: Shape,
}

#[derive(Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    pub value_types: Vec<u32>,
    pub root: Vec<u32>,
}

/// What the snapshots of one case have said.
#[derive(Default)]
pub struct Decoder {
    names: Vec<Arc<str>>,
    attributes: Vec<Attribute>,
    last: Shape,
    /// Those added since the last look, as one.
    unseen: Snapshot,
}

impl Decoder {
    pub fn add(&mut self, snapshot: Snapshot) {
        self.unseen.new_names.extend(snapshot.new_names);
        self.unseen.new_attributes.extend(snapshot.new_attributes);
        self.unseen.shape = snapshot.shape;
    }

    /// The module of the snapshot that has just been added. `None` if it is the same as at the last look.
    pub fn look(&mut self) -> Result<Option<Module>, String> {
        let snapshot = std::mem::take(&mut self.unseen);
        self.names.extend(snapshot.new_names.into_iter().map(Arc::from));
        for text in snapshot.new_attributes {
            self.attributes.push(text.parse().map_err(|error| format!("`{text}`: {error}"))?);
        }
        if snapshot.shape == self.last {
            return Ok(None);
        }
        self.last = snapshot.shape;
        self.last_module().map(Some).ok_or_else(|| "a snapshot is malformed".to_owned())
    }

    fn last_module(&self) -> Option<Module> {
        let mut module = Module::default();
        let value = |&ty: &u32| Some(module.new_value(self.attributes.get(ty as usize)?.as_type()?.clone()));
        let values = self.last.value_types.iter().map(value).collect::<Option<_>>()?;
        module.root = Reader { decoder: self, values, numbers: self.last.root.iter() }.op()?;
        Some(module)
    }
}

struct Reader<'a> {
    decoder: &'a Decoder,
    values: Vec<Value>,
    numbers: std::slice::Iter<'a, u32>,
}

impl Reader<'_> {
    fn number(&mut self) -> Option<usize> {
        self.numbers.next().map(|&number| number as usize)
    }

    fn list<T>(&mut self, item: impl Fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let length = self.number()?;
        let mut items = Vec::with_capacity(length.min(self.numbers.len()));
        for _ in 0..length {
            items.push(item(self)?);
        }
        Some(items)
    }

    fn name(&mut self) -> Option<Arc<str>> {
        self.decoder.names.get(self.number()?).cloned()
    }

    fn value(&mut self) -> Option<Value> {
        let number = self.number()?;
        self.values.get(number).copied()
    }

    fn op(&mut self) -> Option<Op> {
        let mut op = Op::named(self.name()?);
        op.operands = self.list(Self::value)?;
        op.results = self.list(Self::value)?;
        op.successors = self.list(Self::number)?;
        for _ in 0..self.number()? {
            let entry = (self.name()?, self.decoder.attributes.get(self.number()?)?.clone());
            if self.number()? == 0 { &mut op.properties } else { &mut op.attributes }.extend([entry]);
        }
        op.regions = self.list(|reader| Some(Region { blocks: reader.list(Self::block)? }))?;
        Some(op)
    }

    fn block(&mut self) -> Option<Block> {
        Some(Block { arguments: self.list(Self::value)?, ops: self.list(Self::op)? })
    }
}
