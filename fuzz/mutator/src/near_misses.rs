//! The mutations that turn what a rewrite has matched into something that only looks like it.

use std::sync::Arc;

use mlir_hunt_generator::Gene;
use mlir_hunt_ir::{AffineExpr, AffineMap, AffineOperator, Attribute, Op, Type, Value};
use mlir_hunt_ops::{DIALECTS, Definition, OpExt, Trait, definition};

use crate::mutations::is_disguise;
use crate::site::Site;
use crate::transplant::Transplant;

/// How many ops on either side count as near.
pub const NEAR: usize = 4;

fn nudged(number: i64, width: u32, gene: &mut Gene) -> i64 {
    let least = -1 << (width.clamp(1, 64) - 1);
    let near =
        [number.wrapping_add(1), number.wrapping_sub(1), number.wrapping_add(1), number.wrapping_sub(1)];
    let far = [number.wrapping_mul(2), number.wrapping_neg(), 0, 1, -1, least, !least, gene.below(16) as i64];
    if gene.below(2) == 0 { near[gene.below(near.len())] } else { far[gene.below(far.len())] }
}

fn nudged_bits(bits: u64, element: &Type, gene: &mut Gene) -> Option<u64> {
    let width = element.bit_width().filter(|width| (1..=64).contains(width))?;
    if gene.below(4) == 0 {
        return element.edge_bits(&mut |bound| gene.below(bound));
    }
    let Type::Float(kind) = element else {
        return Some(nudged(bits as i64, width, gene) as u64 & u64::MAX >> (64 - width));
    };
    let number = kind.decode(bits);
    let others = [-number, number + 1.0, 0.0, -0.0, 1.0, 3.0];
    kind.try_encode(others[gene.below(others.len())])
}

fn nudge_map(map: &mut AffineMap, gene: &mut Gene) -> Option<()> {
    let [first, second] = [(); 2].map(|()| gene.below(map.results.len()));
    if first != second && gene.below(2) == 0 {
        map.results.swap(first, second);
        return Some(());
    }
    let mut expression = map.results.get_mut(first)?;
    while let AffineExpr::Binary(_, sides) = expression {
        expression = &mut sides[gene.below(2)];
    }
    *expression = match *expression {
        AffineExpr::Constant(number) => AffineExpr::Constant(number.checked_add([1, -1][gene.below(2)])?),
        _ if map.dims > 1 && gene.below(2) == 0 => AffineExpr::Dim(gene.below(map.dims)),
        _ => expression.clone().apply(AffineOperator::Add, AffineExpr::Constant([1, -1][gene.below(2)])),
    };
    Some(())
}

fn nudge(attribute: &mut Attribute, gene: &mut Gene) -> Option<()> {
    match attribute {
        Attribute::Integer(number, ty) => {
            *attribute = Attribute::from_bits(nudged(*number as i64, ty.bit_width()?, gene) as u64, ty)?
        }
        Attribute::Float(bits, kind) => *bits = nudged_bits(*bits, &Type::Float(*kind), gene)?,
        Attribute::Dense(elements, ty) => {
            let (position, mut changed) = (gene.below(elements.len()), elements.to_vec());
            *changed.get_mut(position)? = nudged_bits(*elements.get(position)?, ty.element(), gene)?;
            *elements = changed.into();
        }
        Attribute::IntegerArray(numbers, 1) => {
            let position = gene.below(numbers.len());
            *numbers.get_mut(position)? ^= 1;
        }
        Attribute::IntegerArray(numbers, _) => match [(); 2].map(|()| gene.below(numbers.len())) {
            [first, second] if first != second && gene.below(3) == 0 => numbers.swap(first, second),
            [position, _] => {
                *numbers.get_mut(position)? = numbers.get(position)?.checked_add([1, -1][gene.below(2)])?
            }
        },
        Attribute::Array(items) => {
            let position = gene.below(items.len());
            nudge(items.get_mut(position)?, gene)?;
        }
        Attribute::AffineMap(map) => nudge_map(Arc::make_mut(map), gene)?,
        Attribute::IntegerSet(set) => nudge_map(&mut Arc::make_mut(set).map, gene)?,
        _ => return None,
    }
    Some(())
}

fn nudge_op(op: &mut Op, gene: &mut Gene) -> Option<()> {
    let names = op.all_attributes().map(|(name, _)| name.to_owned());
    let names = Vec::from_iter(names.filter(|name| !name.ends_with("SegmentSizes")));
    nudge(op.attribute_mut(names.get(gene.below(names.len()))?)?, gene)
}

/// A predicate, a bound, an offset or a map.
pub fn nudge_attribute(site: &mut Site) -> Option<()> {
    nudge_op(&mut site.ops[site.at], site.gene)
}

/// A kind of reduction, a predicate or a flag, also one that no generated op has.
pub fn change_keyword(site: &mut Site) -> Option<()> {
    let properties = definition(&site.op().name)?.properties.iter().map(|it| (it.name, (it.cases)()));
    let (name, cases) = site.pick(properties.filter(|(_, cases)| !cases.is_empty()))?;
    let own = site.op().attribute(name).cloned();
    let other = site.pick(cases.into_iter().filter(|it| Some(it) != own.as_ref()))?;
    site.op().properties.set(name, other);
    Some(())
}

/// For this one use of it.
pub fn nudge_constant(site: &mut Site) -> Option<()> {
    let position = site.pick_operand()?;
    let operand = site.op().operands[position];
    let constant = site.original.defining_op(operand).filter(|op| op.has(Trait::ConstantLike))?;
    let mut copy = site.module.duplicate(constant);
    nudge_op(&mut copy, site.gene)?;
    site.op().operands[position] = copy.results[0];
    site.insert(site.at, vec![copy]);
    Some(())
}

/// It becomes an op of its dialect with the same operands: most often one whose name is nearly the same, as that of the
/// other signedness is.
pub fn rename(site: &mut Site) -> Option<()> {
    let own = definition(&site.op().name).filter(|_| site.ops[site.at].regions.is_empty())?;
    let dialect = DIALECTS.iter().find(|dialect| dialect.owns(&site.ops[site.at]))?;
    let alike =
        dialect.definitions().filter(|it: &&Definition| it.operands == own.operands && it.name != own.name);
    let mut names = Vec::from_iter(alike.map(|it| it.name));
    let common = |name: &&str| name.bytes().zip(own.name.bytes()).filter(|(a, b)| a == b).count();
    names.sort_by_key(|name| name.len().max(own.name.len()) - common(name));
    names.truncate(if site.gene.below(3) == 0 { names.len() } else { 2 });
    site.op().name = site.pick(names)?.into();
    // Its flags may mean nothing to the other, or be just what that needs.
    if site.gene.below(2) == 0 {
        site.op().properties = Default::default();
    }
    Some(())
}

pub fn swap_operands(site: &mut Site) -> Option<()> {
    let (first, operands) = (site.pick_operand()?, site.op().operands.clone());
    let ty = site.module.type_of(operands[first]).clone();
    let others = (0..operands.len())
        .filter(|&it| operands[it] != operands[first] && *site.module.type_of(operands[it]) == ty);
    let second = site.pick(Vec::from_iter(others))?;
    site.op().operands.swap(first, second);
    Some(())
}

/// To a value that one of the ops before it makes or uses.
pub fn rewire_nearby(site: &mut Site) -> Option<()> {
    let position = site.pick_operand()?;
    let old = site.op().operands[position];
    let used = site.ops[site.at.saturating_sub(NEAR)..=site.at].iter().flat_map(|op| &op.operands);
    let nearby = used.chain(site.visible.iter().rev().take(2 * NEAR)).copied();
    let fitting =
        Vec::from_iter(nearby.filter(|&it| it != old && site.module.type_of(it) == site.module.type_of(old)));
    site.op().operands[position] = site.pick(fitting)?;
    Some(())
}

/// From an op of its name in the donor. That reaches flags and keywords, of which nothing is known here.
pub fn copy_attribute(site: &mut Site) -> Option<()> {
    let own = &site.ops[site.at];
    let properties =
        site.material.donor.ops().filter(|op| op.name == own.name).flat_map(|op| op.properties.iter());
    let others = Vec::from_iter(properties.filter(|&(name, value)| own.attribute(name) != Some(value)));
    let (name, value) = site.pick(others)?;
    site.op().properties.set(name, value.clone());
    Some(())
}

/// Past some of the ops before it, as far as it does not use them.
pub fn move_up(site: &mut Site) -> Option<()> {
    let op = &site.ops[site.at];
    let is_free = |other: &&Op| op.walk().flat_map(|it| &it.operands).all(|it| !other.results.contains(it));
    let room = site.ops[..site.at].iter().rev().take(NEAR).take_while(is_free).count();
    let distance = site.pick(1..=room)?;
    site.ops[site.at - distance..=site.at].rotate_right(1);
    Some(())
}

/// A copy comes a few ops later, and takes over the uses after it.
pub fn repeat_later(site: &mut Site) -> Option<()> {
    let at = site.pick(site.at + 1..site.ops.len().min(site.at + 1 + NEAR))?;
    let copy = site.module.duplicate(&site.ops[site.at]);
    let replacements = site.ops[site.at].results.iter().copied().zip(copy.results.iter().copied()).collect();
    site.ops[at..].iter_mut().for_each(|op| op.replace_uses(&replacements));
    site.insert(at, vec![copy]);
    Some(())
}

/// Into a region of an op near it, which may then run it once, often or never.
pub fn repeat_in_region(site: &mut Site) -> Option<()> {
    let holders =
        (site.at + 1..site.ops.len().min(site.at + 1 + NEAR)).filter(|&it| !site.ops[it].regions.is_empty());
    let holder = site.pick(Vec::from_iter(holders))?;
    let (copy, count) = (site.module.duplicate(&site.ops[site.at]), site.ops[holder].blocks().count());
    let block = site.ops[holder].blocks_mut().nth(site.gene.below(count))?;
    // It is observed where it stands in for a value that the region hands out.
    let fits =
        |value: Value| copy.results.iter().find(|&&it| site.module.type_of(it) == site.module.type_of(value));
    let yielded = block.ops.last_mut()?.operands.iter_mut();
    if let Some((operand, &result)) = yielded.filter_map(|it| fits(*it).map(|result| (it, result))).next() {
        *operand = result;
    }
    block.ops.insert(site.gene.below(block.ops.len()), copy);
    Some(())
}

/// An operand gets another name, behind which an analysis may not know it.
pub fn disguise_operand(site: &mut Site) -> Option<()> {
    let operands = site.op().operands.clone();
    let is_memref = |position: &usize| matches!(site.module.type_of(operands[*position]), Type::MemRef(_));
    let memrefs = Vec::from_iter((0..operands.len()).filter(is_memref));
    let position = site.pick(memrefs).or_else(|| site.pick_operand())?;
    let (wrappers, ty) = (site.material.wrappers, site.module.type_of(operands[position]).clone());
    let body = site.pick(wrappers.body().iter().filter(|it| is_disguise(it)))?.blocks().next()?;
    let (&hole, (last, ops)) = (body.arguments.first()?, body.ops.split_last()?);
    let mut transplant = Transplant::new(wrappers);
    transplant.bind(hole, operands[position]);
    for value in ops.iter().flat_map(Op::walk).flat_map(Op::definitions) {
        if wrappers.type_of(value) == wrappers.type_of(hole) {
            transplant.bind(value, site.module.new_value(ty.clone()));
        }
    }
    ops.iter().for_each(|op| transplant.copy(site, op));
    site.op().operands[position] = transplant.copy_of(*last.operands.first()?)?;
    site.insert(site.at, transplant.ops);
    Some(())
}

pub fn swap_regions(site: &mut Site) -> Option<()> {
    let regions = &mut site.op().regions;
    (regions.len() > 1).then(|| regions.swap(0, 1))
}
