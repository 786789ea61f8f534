//! The order in which one module is simpler than another. Each step must descend in it, so a reduction ends.

use mlir_hunt_ir::{AffineExpr, AffineMap, Attribute, Dim, Leaf, Module, Op, Type, Value};
use rustc_hash::FxHashSet;

use crate::dialect::Dialect;
use crate::interfaces::constants::{self, is_constant, type_of_data};
use crate::interfaces::maps::{maps_in, terms};
use crate::interfaces::symbols::referenced_names;
use crate::passes::types::{ordinary_element, types_in};

/// An op with regions or successors takes a reader as long as several plain ones.
const CONTROL_FLOW_WEIGHT: usize = 6;
/// More than the three ops that load a value from a global.
const ARGUMENT_WEIGHT: usize = 4;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    /// Constants do not count here, so that any op may give way to some.
    ops: usize,
    /// Operands, results, properties, blocks and successors, and what each dialect counts as its ops' complexity.
    parts: usize,
    constants: usize,
    constant_bits: u64,
    /// The sizes of dimensions, and the element types that are not ordinary.
    types: u64,
    /// Blobs, the terms of affine maps, and the text of dialects' types, which has their fields.
    details: usize,
}

impl Size {
    pub fn of(module: &Module) -> Self {
        let mut size = Self::default();
        let is_one = |op: &&Op| constants::value(op).and_then(Attribute::as_integer) == Some(1);
        let ones: FxHashSet<&Value> = module.ops().filter(is_one).flat_map(|op| &op.results).collect();
        let referenced = referenced_names(&module.root, module);
        size.parts = module.root.all_attributes().count();
        size.types = types_in(module).map(type_weight).fold(0, u64::saturating_add);
        size.details = module.blobs().count() + types_in(module).map(type_details).sum::<usize>();
        for op in module.ops() {
            size.details +=
                op.all_attributes().flat_map(|(_, it)| maps_in(it)).map(map_weight).sum::<usize>();
            size.parts += usize::from(op.location.is_some())
                + op.all_attributes().filter_map(|(_, it)| type_of_data(it)).count();
            if is_constant(op) {
                size.constants += 1;
                size.parts += op.attributes.iter().count();
                size.constant_bits += constants::value(op).map_or(0, significant_bits);
            } else {
                let is_unreferenced = op.symbol_name().is_some_and(|name| !referenced.contains(name));
                size.add_op(op, is_unreferenced, &|value| ones.contains(&value));
            }
        }
        size
    }

    fn add_op(&mut self, op: &Op, is_unreferenced: bool, is_one: &dyn Fn(Value) -> bool) {
        let dialect = Dialect::of(op);
        self.ops += if op.regions.is_empty() && op.successors.is_empty() { 1 } else { CONTROL_FLOW_WEIGHT };
        self.parts += op.operands.len() + op.results.len() + op.successors.len();
        self.parts += op.all_attributes().count() + op.blocks().count() + (dialect.complexity)(op, is_one);
        let arguments = op.blocks().map(|block| block.arguments.len()).sum::<usize>();
        if is_unreferenced {
            // Nothing has to supply these, so one is simpler than any op.
            self.parts += arguments;
        } else {
            self.ops += ARGUMENT_WEIGHT * arguments.saturating_sub((dialect.fixed_arguments)(op));
        }
    }
}

fn type_weight(ty: &Type) -> u64 {
    let dims = ty.shaped().and_then(|shaped| shaped.dims.as_ref()).into_iter().flatten();
    let sizes = dims.map(|dim| if let Dim::Fixed(size) = dim { *size } else { 0 });
    sizes.fold(ordinary_element(ty.element()).is_some().into(), u64::saturating_add)
}

fn type_details(ty: &Type) -> usize {
    let parameters = ty.shaped().into_iter().flat_map(|shaped| &shaped.parameters);
    let mut weight = parameters.flat_map(maps_in).map(map_weight).sum();
    ty.visit_leaves(&mut |leaf| weight += if let Leaf::Text(text) = leaf { text.len() } else { 0 });
    weight
}

fn map_weight(map: &AffineMap) -> usize {
    let weight = |term: &AffineExpr| match term {
        AffineExpr::Constant(value) => 1 + (u64::BITS - value.unsigned_abs().leading_zeros()) as usize,
        _ => 2,
    };
    1 + map.dims + map.symbols + map.results.iter().flat_map(terms).map(weight).sum::<usize>()
}

fn significant_bits(constant: &Attribute) -> u64 {
    let length = |bits: u64| u64::from(u64::BITS - bits.leading_zeros());
    match constant {
        Attribute::Integer(value, _) => length(value.unsigned_abs() as u64) + u64::from(*value < 0),
        Attribute::Float(bits, _) => length(*bits),
        Attribute::Dense(elements, _) => elements.iter().map(|&bits| 1 + length(bits)).sum(),
        _ => 0,
    }
}
