//! Gives a definition to each value that has lost its own, at the start of the function or other closed region that
//! uses it.

use mlir_hunt_ir::{Attribute, Module, Op, Region, Shaped, Type, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::spelling::{constant, has_constants, is_constant, set_signature, signature};

/// Dialects whose regions, but for those of symbols, may use values from outside.
const OPEN_DIALECTS: [&str; 8] = ["acc", "affine", "async", "gpu", "linalg", "memref", "scf", "tensor"];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StandIns {
    /// A user of a value whose type has no constants must go.
    Constants,
    /// The same, but loaded from globals, where folding cannot see them.
    HiddenConstants,
    /// The same, but an integer is one of two neighbours, so that an analysis of ranges still knows it well.
    BoundedConstants,
    /// A value whose type has no constants becomes an argument of its function, or else comes from a cast of nothing.
    ConstantsOrArguments,
    /// Every value does.
    Arguments,
}

pub struct Supplier<'a> {
    pub module: &'a mut Module,
    pub kind: StandIns,
    pub defined: FxHashSet<Value>,
    pub constants: &'a FxHashMap<Value, u64>,
    /// The symbols that something refers to, whose signatures must stay.
    pub referenced: FxHashSet<String>,
    pub globals: Vec<Op>,
}

impl Supplier<'_> {
    /// Returns the missing values that `op` uses and leaves to an op around it.
    pub fn supply(&mut self, op: &mut Op) -> Vec<Value> {
        let mut missing: Vec<Value> =
            op.operands.iter().copied().filter(|it| !self.defined.contains(it)).collect();
        for position in 0..op.regions.len() {
            let blocks = op.regions[position].blocks.iter_mut();
            let inner: Vec<Value> =
                blocks.flat_map(|block| &mut block.ops).flat_map(|op| self.supply(op)).collect();
            if inner.is_empty() || !self.is_closed(op) {
                missing.extend(inner);
                continue;
            }
            let is_free = op.symbol_name().is_some_and(|name| !self.referenced.contains(name));
            let (mut signature, dialect) =
                (signature(op).filter(|_| is_free && position == 0), op.dialect().to_owned());
            self.define(
                &mut op.regions[position],
                &dialect,
                inner,
                signature.as_mut().map(|it| &mut it.inputs),
            );
            signature.into_iter().for_each(|signature| set_signature(op, signature));
        }
        missing
    }

    /// Whether its regions may be isolated from above.
    fn is_closed(&self, op: &Op) -> bool {
        op.symbol_name().is_some()
            || op.name.ends_with(".module")
            || !OPEN_DIALECTS.contains(&op.dialect())
                && !op.captures().iter().any(|it| self.defined.contains(it))
    }

    /// `inputs` are the function's, if it may get more.
    fn define(
        &mut self,
        region: &mut Region,
        dialect: &str,
        missing: Vec<Value>,
        mut inputs: Option<&mut Vec<Type>>,
    ) {
        let entry = &mut region.blocks[0];
        let leading = entry.ops.iter().take_while(|op| {
            !matches!(self.kind, StandIns::HiddenConstants | StandIns::BoundedConstants | StandIns::Arguments)
                && is_constant(op)
        });
        // Values share a stand-in if they have one constant or, without any, one type.
        let mut known: FxHashMap<(Option<Attribute>, Type), Value> = leading
            .filter_map(|op| {
                let result = *op.results.first()?;
                let ty = self.module.type_of(result);
                Some(((op.attribute("value").cloned(), ty.clone()), result))
            })
            .collect();
        let (mut added, mut replacements) = (Vec::new(), FxHashMap::default());
        for value in missing {
            let ty = self.module.type_of(value).clone();
            let bits = self.constants.get(&value).copied().unwrap_or(0);
            let is_constant = has_constants(&ty) && self.kind != StandIns::Arguments;
            let constant = Attribute::from_bits(bits, &ty).filter(|_| is_constant);
            let stand_in = known.entry((constant.clone(), ty.clone())).or_insert_with(|| {
                let result = self.module.new_value(ty.clone());
                match &mut inputs {
                    _ if is_constant => added.extend(self.constant(dialect, constant, result)),
                    Some(inputs) => {
                        entry.arguments.insert(inputs.len().min(entry.arguments.len()), result);
                        inputs.push(ty);
                    }
                    None => added.push(Op::new("builtin.unrealized_conversion_cast").with_results(&[result])),
                }
                result
            });
            replacements.insert(value, *stand_in);
        }
        entry.ops.splice(..0, added);
        region
            .blocks
            .iter_mut()
            .flat_map(|block| &mut block.ops)
            .for_each(|op| op.replace_uses(&replacements));
    }

    fn constant(&mut self, dialect: &str, value: Option<Attribute>, result: Value) -> Vec<Op> {
        let hidden = match (self.kind, &value) {
            (StandIns::BoundedConstants, Some(Attribute::Integer(value, _))) => {
                self.bounded(*value as u64, result)
            }
            (StandIns::HiddenConstants, Some(Attribute::Integer(value, _))) => {
                self.load(*value as u64, result)
            }
            (StandIns::HiddenConstants, Some(Attribute::Float(bits, _))) => self.load(*bits, result),
            _ => None,
        };
        hidden.unwrap_or_else(|| vec![constant(dialect, value).with_results(&[result])])
    }

    fn bounded(&mut self, bits: u64, result: Value) -> Option<Vec<Op>> {
        let ty = self.module.type_of(result).clone();
        let operands = [Type::I1, ty.clone(), ty.clone()].map(|ty| self.module.new_value(ty));
        let mut ops = self.load(1, operands[0])?;
        for (bits, value) in [(bits, operands[1]), (bits ^ 1, operands[2])] {
            ops.push(constant("arith", Some(Attribute::from_bits(bits, &ty)?)).with_results(&[value]));
        }
        ops.push(Op::new("arith.select").with_operands(&operands).with_results(&[result]));
        Some(ops)
    }

    fn load(&mut self, bits: u64, result: Value) -> Option<Vec<Op>> {
        let shaped = Shaped::new([], self.module.type_of(result).clone());
        let initial = Attribute::from_bits(bits, &Type::Tensor(shaped.clone().into()))?;
        let (name, ty) = (format!("opaque{}", result.index()), Type::MemRef(shaped.into()));
        self.globals.push(
            Op::new("memref.global")
                .with_property("sym_name", Attribute::string(&name))
                .with_property("type", Attribute::Type(ty.clone()))
                .with_property("initial_value", initial),
        );
        let memref = self.module.new_value(ty);
        let get = Op::new("memref.get_global").with_property("name", Attribute::symbol(&name));
        Some(vec![
            get.with_results(&[memref]),
            Op::new("memref.load").with_operands(&[memref]).with_results(&[result]),
        ])
    }
}
