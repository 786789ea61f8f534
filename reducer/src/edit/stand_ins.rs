//! Gives a definition to each value that has lost its own, at the start of the function or other isolated region that
//! uses it.

use std::sync::Arc;

use mlir_hunt_ir::{Attribute, Block, Module, Op, Region, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::dialect::Dialect;
use crate::interfaces::constants::{self, has_constants, is_constant};
use crate::interfaces::functions::{set_signature, signature};
use crate::interfaces::regions::may_be_isolated;
use crate::interfaces::symbols::referenced_names;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StandIns {
    /// A user of a value whose type has no constants must go.
    Constants,
    /// The same, but where folding cannot see them.
    HiddenConstants,
    /// The same, but an integer is one of two neighbours, so that an analysis of ranges still knows it well.
    BoundedConstants,
    /// A value whose type has no constants becomes an argument of its function, or else comes from nothing.
    ConstantsOrArguments,
    /// Every value does.
    Arguments,
}

/// The ops that define a value.
pub struct StandIn {
    pub ops: Vec<Op>,
    /// The symbols that they need.
    pub globals: Vec<Op>,
}

/// Returns the ops that are still to be added at the top level.
pub fn supply(
    root: &mut Op,
    module: &mut Module,
    constants: &FxHashMap<Value, u64>,
    kind: StandIns,
) -> Vec<Op> {
    let referenced = referenced_names(root, module);
    let defined = root.definitions().collect();
    let mut supplier = Supplier { module, kind, defined, constants, referenced, globals: Vec::new() };
    supplier.supply(root);
    supplier.globals
}

struct Supplier<'a> {
    module: &'a mut Module,
    kind: StandIns,
    defined: FxHashSet<Value>,
    constants: &'a FxHashMap<Value, u64>,
    /// The symbols that something refers to, whose signatures must stay.
    referenced: FxHashSet<Arc<str>>,
    globals: Vec<Op>,
}

/// Values share a stand-in if they have one constant or, without any, one type.
type Shared = FxHashMap<(Option<Attribute>, Type), Value>;

impl Supplier<'_> {
    /// Returns the missing values that `op` uses and leaves to an op around it.
    fn supply(&mut self, op: &mut Op) -> Vec<Value> {
        let mut missing: Vec<Value> =
            op.operands.iter().copied().filter(|it| !self.defined.contains(it)).collect();
        for position in 0..op.regions.len() {
            let blocks = op.regions[position].blocks.iter_mut();
            let inner: Vec<Value> =
                blocks.flat_map(|block| &mut block.ops).flat_map(|op| self.supply(op)).collect();
            if inner.is_empty() || !may_be_isolated(op, |it| self.defined.contains(it)) {
                missing.extend(inner);
                continue;
            }
            let is_unreferenced = op.symbol_name().is_some_and(|name| !self.referenced.contains(name));
            let mut signature = signature(op).filter(|_| is_unreferenced && position == 0);
            let (dialect, inputs) = (Dialect::of(op), signature.as_mut().map(|it| &mut it.inputs));
            self.define(&mut op.regions[position], dialect, inner, inputs);
            signature.into_iter().for_each(|signature| set_signature(op, signature));
        }
        missing
    }

    /// `inputs` are the function's, if it may get more.
    fn define(
        &mut self,
        region: &mut Region,
        dialect: &Dialect,
        missing: Vec<Value>,
        mut inputs: Option<&mut Vec<Type>>,
    ) {
        let entry = &mut region.blocks[0];
        let mut shared = self.leading_constants(entry);
        let (mut added, mut replacements) = (Vec::new(), FxHashMap::default());
        for value in missing {
            let ty = self.module.type_of(value).clone();
            let bits = self.constants.get(&value).copied().unwrap_or(0);
            let is_constant = has_constants(&ty) && self.kind != StandIns::Arguments;
            let constant = Attribute::from_bits(bits, &ty).filter(|_| is_constant);
            let stand_in = shared.entry((constant.clone(), ty.clone())).or_insert_with(|| {
                let result = self.module.new_value(ty.clone());
                let defining = |op: Op| op.with_results(&[result]);
                match (constant, &mut inputs) {
                    (Some(value), _) => added.extend(self.constant(dialect, value, result)),
                    _ if is_constant => added.extend(constants::zero(&ty).map(defining)),
                    (None, Some(inputs)) => {
                        entry.arguments.insert(inputs.len().min(entry.arguments.len()), result);
                        inputs.push(ty);
                    }
                    (None, None) => added.push(defining(dialect.own_or_fallback(|it| it.unknown_value)())),
                }
                result
            });
            replacements.insert(value, *stand_in);
        }
        entry.ops.splice(..0, added);
        let ops = region.blocks.iter_mut().flat_map(|block| &mut block.ops);
        ops.for_each(|op| op.replace_uses(&replacements));
    }

    /// Those that are there already, if plain constants are wanted.
    fn leading_constants(&self, entry: &Block) -> Shared {
        let is_plain = matches!(self.kind, StandIns::Constants | StandIns::ConstantsOrArguments);
        let keyed = |op: &Op| {
            let result = *op.results.first()?;
            Some(((constants::value(op).cloned(), self.module.type_of(result).clone()), result))
        };
        entry.ops.iter().take_while(|op| is_plain && is_constant(op)).filter_map(keyed).collect()
    }

    fn constant(&mut self, dialect: &Dialect, value: Attribute, result: Value) -> Vec<Op> {
        let (hidden, bounded) = (|it: &Dialect| it.hidden_constant, |it: &Dialect| it.bounded_constant);
        let (hide, bits) = match (self.kind, &value) {
            (StandIns::BoundedConstants, &Attribute::Integer(it, _)) => (Dialect::first(bounded), it as u64),
            (StandIns::HiddenConstants, &Attribute::Integer(it, _)) => (Dialect::first(hidden), it as u64),
            (StandIns::HiddenConstants, &Attribute::Float(bits, _)) => (Dialect::first(hidden), bits),
            _ => (None, 0),
        };
        match hide.and_then(|hide| hide(self.module, bits, result)) {
            Some(StandIn { ops, globals }) => {
                self.globals.extend(globals);
                ops
            }
            None => vec![constants::constant(dialect, value).with_results(&[result])],
        }
    }
}
