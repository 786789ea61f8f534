//! The clauses that share out a loop's iterations.

use mlir_hunt_ir::{Op, Type};
use mlir_hunt_ops::acc::{self, Clauses, Group, Level};

use super::{ACC_LOOP_ARGUMENTS, ACC_TILES, ANY_DEVICE};
use crate::Generator;
use crate::builder::i64_attribute;

/// The levels that a loop names. Where gangs run redundantly, an independent loop is theirs whether it says so or not.
pub fn choose_levels(g: &mut Generator) -> Vec<Level> {
    let team = g.context.of.acc.team.unwrap_or_default();
    let gang = Level::Gang(team.redundant_dimensions.saturating_sub(1));
    let is_needed = team.redundant_dimensions > 1 || team.redundant_dimensions == 1 && team.is_in_routine;
    let open = [gang, Level::Worker, Level::Vector]
        .into_iter()
        .filter(|&level| team.level.is_none_or(|outer| level < outer));
    open.filter(|&level| {
        if level == gang { is_needed || !g.one_in(3) } else { team.redundant_dimensions < 2 && g.one_in(3) }
    })
    .collect()
}

pub fn add_levels(g: &mut Generator, mut op: Op, levels: &[Level]) -> Op {
    let (device, is_in_kernels) =
        (g.own_device_type(), g.context.of.acc.team.is_some_and(|team| team.is_in_kernels));
    for level in levels {
        let mut arguments = Vec::new();
        let mut add = |g: &mut Generator, kind, number| arguments.push((kind, g.literal(number, &Type::I32)));
        if is_in_kernels && g.tries(ACC_LOOP_ARGUMENTS, 2) {
            add(g, acc::GangArgType::Num, 2);
        }
        if let Level::Gang(dimension) = *level {
            if dimension > 0 || !is_in_kernels && g.tries(ACC_LOOP_ARGUMENTS, 4) {
                add(g, acc::GangArgType::Dim, dimension as i64 + 1);
            }
            if g.tries(ACC_LOOP_ARGUMENTS, 4) {
                add(g, acc::GangArgType::Static, 2);
            }
            if !arguments.is_empty() {
                op = acc::with_gang_argument_kinds(
                    op,
                    &arguments.iter().map(|&(kind, _)| kind).collect::<Vec<_>>(),
                );
            }
        }
        let group = match level {
            Level::Gang(_) => Group::Gang,
            Level::Worker => Group::Worker,
            Level::Vector => Group::Vector,
        };
        op = op.with_for(device, group, &arguments.iter().map(|&(_, value)| value).collect::<Vec<_>>());
    }
    op
}

/// A loop over several axes must say why it has them.
pub fn add_tile_or_collapse(g: &mut Generator, mut op: Op, rank: usize, may_tile: bool) -> Op {
    let tiled = if may_tile && g.has(ACC_TILES) && !g.one_in(3) {
        rank - g.below(rank).min(g.below(rank))
    } else {
        0
    };
    if tiled > 0 {
        g.used.insert(ACC_TILES);
        let size = |g: &mut Generator| {
            let (size, ty) = (g.pick(&[2, 3, 1, -1, 4]), g.pick(&[Type::I32, Type::I32, Type::I64]));
            g.literal(size, &ty)
        };
        op = op.with(Group::Tile, &(0..tiled).map(|_| size(g)).collect::<Vec<_>>());
    }
    if tiled < rank && rank > 1 || g.one_in(8) {
        let count = if tiled == rank { 1 + g.below(rank) } else { rank };
        let edit = acc::Loop::edit(&mut op).expect("it is a loop");
        edit.collapse(vec![i64_attribute(count as i64)]).collapse_device_type(ANY_DEVICE);
    }
    op
}
