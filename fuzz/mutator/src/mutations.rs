//! One function for each mutation.

use mlir_hunt_ir::{Attribute, Block, Dim, FloatKind, Op, Retyping, Type};
use mlir_hunt_ops::set_symbol_name;

use crate::site::Site;
use crate::transplant::Transplant;

const MAX_DEPENDENCY_DEPTH: u32 = 3;
const MAX_WRAPPED: usize = 5;

fn without_terminator(block: &Block) -> &[Op] {
    block.ops.split_last().map_or(&[], |(_, rest)| rest)
}

fn is_statement(op: &Op) -> bool {
    op.symbol_name().is_none() && op.successors.is_empty()
}

/// An op of the donor's comes in. A later op may use its result.
pub fn splice(site: &mut Site) -> Option<()> {
    let donor = site.material.donor;
    let candidates = donor.ops().flat_map(Op::blocks).flat_map(without_terminator);
    let op = site.pick(candidates.filter(|op| is_statement(op)))?;
    let mut transplant = Transplant::new(donor);
    transplant.copy_with_dependencies(site, op, MAX_DEPENDENCY_DEPTH);
    if let Some(&result) = transplant.ops.last()?.results.first() {
        let mut operands = site.ops[site.at..].iter_mut().flat_map(|op| &mut op.operands);
        let fitting = operands.find(|operand| site.module.type_of(**operand) == site.module.type_of(result));
        fitting.into_iter().for_each(|operand| *operand = result);
    }
    site.insert(site.at, transplant.ops);
    Some(())
}

/// Whether a function of [`crate::WRAPPERS`] is for a value, and not for ops.
pub fn is_disguise(function: &Op) -> bool {
    function.function_type().is_some_and(|signature| !signature.results.is_empty())
}

pub fn wrap(site: &mut Site) -> Option<()> {
    wrap_up_to(site, MAX_WRAPPED)
}

pub fn wrap_one(site: &mut Site) -> Option<()> {
    wrap_up_to(site, 1)
}

/// Some ops go into a region. If others use their results, copies do.
fn wrap_up_to(site: &mut Site, count: usize) -> Option<()> {
    let end = site.pick(site.at + 1..site.ops.len().min(site.at + 1 + count))?;
    let mut wrapped: Vec<Op> = site.ops.drain(site.at..end).collect();
    let is_wrapped = |value| wrapped.iter().any(|op| op.results.contains(value));
    if site.ops[site.at..].iter().flat_map(Op::walk).flat_map(|op| &op.operands).any(is_wrapped) {
        let holder = Op::new("").with_region(Block { arguments: Vec::new(), ops: wrapped.clone() });
        let copies = site.module.duplicate(&holder).regions.pop()?.blocks.pop()?.ops;
        site.insert(site.at, std::mem::replace(&mut wrapped, copies));
    }
    let wrappers = site.material.wrappers;
    let wrapper = site.pick(wrappers.body().iter().filter(|it| !is_disguise(it)))?.blocks().next()?;
    let mut transplant = Transplant::new(wrappers);
    without_terminator(wrapper).iter().for_each(|op| transplant.copy(site, op));
    let hole = transplant.copy_of(*wrapper.arguments.first()?)?;
    let has_hole = |block: &&mut Block| block.ops.first().is_some_and(|op| op.operands.contains(&hole));
    transplant.ops.iter_mut().flat_map(Op::blocks_mut).find(has_hole)?.ops.splice(..1, wrapped);
    site.insert(site.at, transplant.ops);
    Some(())
}

pub fn rewire_operand(site: &mut Site) -> Option<()> {
    let position = site.pick_operand()?;
    let old = site.op().operands[position];
    let new = site.pick_visible(&site.module.type_of(old).clone()).filter(|&new| new != old)?;
    site.op().operands[position] = new;
    Some(())
}

/// In place of another of its type, or else once more.
pub fn repeat_operand(site: &mut Site) -> Option<()> {
    let (from, to) = (site.pick_operand()?, site.pick_operand()?);
    let [value, old] = [from, to].map(|position| site.ops[site.at].operands[position]);
    if value != old && site.module.type_of(value) == site.module.type_of(old) {
        site.op().operands[to] = value;
    } else {
        site.op().repeat_operand(from);
    }
    Some(())
}

pub fn repeat_op(site: &mut Site) -> Option<()> {
    let mut copy = site.module.duplicate(&site.ops[site.at]);
    if let Some(name) = copy.symbol_name().map(|name| format!("{name}_again")) {
        set_symbol_name(&mut copy, &name);
    }
    site.insert(site.at, vec![copy]);
    Some(())
}

/// Throughout the module, so that the ops which agreed on it still do.
pub fn change_type(site: &mut Site) -> Option<()> {
    let op = &site.ops[site.at];
    let types: Vec<Type> =
        op.operands.iter().chain(&op.results).map(|&it| site.module.type_of(it).clone()).collect();
    let ty = site.pick(types)?;
    let dims = ty.shaped().and_then(|shaped| shaped.dims.clone()).unwrap_or_default();
    let floats = [FloatKind::F16, FloatKind::BF16, FloatKind::F32, FloatKind::F64].map(Type::Float);
    let integers = [0, 1, 7, 8, 32, 64, 128].map(Type::int).into_iter().chain([Type::Index]);
    site.retyping = Some(match (site.pick(dims), ty.element().clone()) {
        (Some(Dim::Fixed(size)), _) if site.gene.below(2) == 0 => {
            Retyping::Size(size, site.pick([0, 1, 3, 4096])?)
        }
        (_, old) if site.gene.below(5) == 0 => {
            Retyping::Element(old.clone(), Type::vector(site.pick([1, 4])?, old))
        }
        (_, old @ Type::Float(_)) => Retyping::Element(old, site.pick(floats)?),
        (_, old) => Retyping::Element(old, site.pick(integers)?),
    });
    Some(())
}

pub fn change_number(site: &mut Site) -> Option<()> {
    let number = site.pick([0, 1, -1, 2, 33, 64, i32::MAX.into(), i32::MIN.into(), i64::MAX, i64::MIN])?;
    let names = site.op().all_attributes().map(|(name, _)| name.to_owned());
    let names: Vec<String> = names.filter(|name| !name.ends_with("SegmentSizes")).collect();
    let (name, random) = (site.pick(names)?, site.gene.bits() as usize);
    match site.op().attribute_mut(&name)? {
        Attribute::IntegerArray(numbers, 64) if !numbers.is_empty() => {
            let position = random % numbers.len();
            numbers[position] = number;
        }
        attribute => {
            let (Attribute::Integer(_, ty) | Attribute::Dense(_, ty)) = &*attribute else { return None };
            *attribute = Attribute::from_bits(number as u64, ty)?;
        }
    }
    Some(())
}

/// Past the next op, or into one of its blocks.
pub fn move_down(site: &mut Site) -> Option<()> {
    let op = site.ops.remove(site.at);
    let choice = site.gene.below(site.ops.get(site.at)?.blocks().count() + 1);
    let next = &mut site.ops[site.at];
    if choice < next.blocks().count() {
        next.blocks_mut().nth(choice)?.ops.insert(0, op);
    } else {
        site.insert(site.at + 1, vec![op]);
    }
    Some(())
}

/// The first op of a region goes before it.
pub fn move_out(site: &mut Site) -> Option<()> {
    let first = site.op().blocks_mut().find(|block| block.ops.len() > 1)?.ops.remove(0);
    site.insert(site.at, vec![first]);
    Some(())
}

pub fn erase_op(site: &mut Site) -> Option<()> {
    let op = site.ops.remove(site.at);
    for result in op.results {
        if let Some(other) = site.pick_visible(&site.module.type_of(result).clone()) {
            let replacement = [(result, other)].into_iter().collect();
            site.ops.iter_mut().for_each(|op| op.replace_uses(&replacement));
        }
    }
    Some(())
}

pub fn drop_operand(site: &mut Site) -> Option<()> {
    site.pick_operand().map(|position| site.op().remove_operand(position))
}

pub fn drop_attribute(site: &mut Site) -> Option<()> {
    let names: Vec<String> = site.op().all_attributes().map(|(name, _)| name.to_owned()).collect();
    let name = site.pick(names)?;
    site.op().properties.remove(&name);
    site.op().attributes.remove(&name);
    Some(())
}
