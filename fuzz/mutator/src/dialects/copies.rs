//! A second computation beside one of the program's, which can be changed while the first stays.

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::{OpExt, Trait, arith, vector};
use rustc_hash::FxHashMap;

use crate::site::Site;

const MAX_PRODUCERS: usize = 3;

/// Copies of the op and of what makes its operands come before it. One further op brings a result of the copy to the output.
pub fn copy_observed(site: &mut Site) -> Option<()> {
    let op = &site.ops[site.at];
    let is_shown =
        |ty: &Type| matches!(ty, Type::Vector(_) | Type::Integer(..) | Type::Index | Type::Float(_));
    let results = Vec::from_iter(op.results.iter().copied().filter(|&it| is_shown(site.module.type_of(it))));
    let result = site.pick(results)?;

    let (mut copies, mut fresh) = (Vec::new(), FxHashMap::<Value, Value>::default());
    for position in with_producers(&site.ops[..=site.at]) {
        let mut copy = site.module.duplicate(&site.ops[position]);
        copy.replace_uses(&fresh);
        fresh.extend(site.ops[position].results.iter().copied().zip(copy.results.iter().copied()));
        copies.push(copy);
    }
    let ty = site.module.type_of(result).clone();
    let observer = if site.is_on_host() {
        vector::Print::build().source(Some(fresh[&result])).finish()
    } else {
        let sum =
            Some(site.module.new_value(ty.clone())).filter(|_| !matches!(ty.element(), Type::Float(_)))?;
        let replacement = FxHashMap::from_iter([(result, sum)]);
        site.ops[site.at + 1..].iter_mut().for_each(|op| op.replace_uses(&replacement));
        arith::AddI::build().lhs(result).rhs(fresh[&result]).results(&[sum]).finish()
    };
    site.insert(site.at + 1, vec![observer]);
    site.insert(site.at, copies);
    Some(())
}

/// The positions of the last op and of the nearest pure ops that lead to it, in their order.
fn with_producers(ops: &[Op]) -> Vec<usize> {
    let mut positions = vec![ops.len() - 1];
    for (position, op) in ops.iter().enumerate().rev().skip(1) {
        let is_used = positions.iter().flat_map(|&it| &ops[it].operands).any(|it| op.results.contains(it));
        if is_used && op.has(Trait::Pure) && !op.has(Trait::ConstantLike) && positions.len() <= MAX_PRODUCERS
        {
            positions.push(position);
        }
    }
    positions.reverse();
    positions
}
