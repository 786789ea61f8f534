//! Makes a case from a program that a pass has changed, by changing something around the ops that it touched.
//!
//! Nothing about such a program holds by construction. It is taken only if the interpreter finds it defined, and MLIR well formed.

use std::sync::Arc;

use itertools::Itertools;
use mlir_hunt_generator::Gene;
use mlir_hunt_ir::{Module, Op};
use mlir_hunt_mutator::{Material, near_miss, variant};
use mlir_hunt_oracle::{Case, Oracle, Pipeline, Route};

use crate::Settings;
use crate::draw::{self, Drawn, Origin};
use crate::guide::Kept;

const MAX_CHANGES: usize = 8;
const VARIANTS: usize = 12;
/// Many changes do not fit their op, or make the program undefined.
const ATTEMPTS_PER_CHANGE: usize = 8;
const FUEL: u64 = 30_000;

type Change = fn(&Module, usize, &Material, &mut Gene) -> Option<Module>;

pub fn draw(
    settings: &Settings,
    kept: &Arc<Kept>,
    material: &Material,
    gene: &mut Gene,
    oracle: &mut Oracle,
) -> Option<Drawn> {
    // A reference lowering does not show what its dialect leaves undefined.
    let Kept { program, route, pass, .. } =
        Some(&**kept).filter(|it| it.route.reference_lowering().is_empty())?;
    let ops = Vec::from_iter(program.ops());
    let has_variants = gene.below(2) == 0 && kept.touched.iter().any(|&it| can_vary(ops[it]));
    let (change, mut positions): (Change, _) = if has_variants {
        (variant, positions_of_variants(kept, &ops, gene))
    } else {
        // One change often stops a rewrite, so several are of use only if it applied in several places.
        let count = 1 + gene.below((2 + kept.touched.len() / 3).min(MAX_CHANGES));
        (near_miss, Vec::from_iter((0..count).filter_map(|_| position_near_touched(kept, &ops, gene))))
    };
    let mut mutant = None::<Module>;
    // A change moves only the ops after it.
    positions.sort_unstable_by(|a, b| b.cmp(a));
    for position in positions {
        let current = mutant.as_ref().unwrap_or(program);
        let mut candidates =
            (0..ATTEMPTS_PER_CHANGE).filter_map(|_| change(current, position, material, gene));
        let changed = candidates.find(|it| {
            keeps_to_its_dialects(it, program)
                && oracle.interpret(route, it, FUEL).ending.is_ok()
                && oracle.quickest().verifies(it)
        });
        mutant = changed.or(mutant);
    }
    // The user's own passes have no part in the route.
    let stays_on_route = |it: &Module| settings.tests_own_passes || route.covers(it) >= route.covers(program);
    let mut program = mutant.filter(|it| stays_on_route(it) && oracle.quickest().is_well_formed(it))?;
    program.compact();
    let passes = if settings.tests_own_passes {
        settings.passes.clone()
    } else {
        Pipeline { passes: vec![pass.clone()] }
    };
    let case = Case { program, route: route.clone(), pipeline: passes, execution: None };
    Some(Drawn {
        traits: draw::traits_of(&case, ["near-miss"].into_iter()),
        case,
        origin: Origin::NearMiss(kept.clone()),
    })
}

/// A construct of one programming model inside one of another has no meaning that MLIR states.
fn keeps_to_its_dialects(mutant: &Module, parent: &Module) -> bool {
    let has_route = |dialect| Route::built_in().iter().any(|route| route.needs_dialect(dialect));
    let mut dialects = mutant.ops().map(Op::dialect).unique();
    dialects.all(|dialect| !has_route(dialect) || parent.ops().any(|op| op.dialect() == dialect))
}

fn can_vary(op: &Op) -> bool {
    !op.results.is_empty() && is_of_program(op)
}

fn positions_of_variants(Kept { rare, touched, .. }: &Kept, ops: &[&Op], gene: &mut Gene) -> Vec<usize> {
    let position = |_| {
        let among = if gene.below(2) == 0 { touched } else { rare };
        among.get(gene.below(among.len())).copied().filter(|&it| can_vary(ops[it]))
    };
    (0..VARIANTS).filter_map(position).collect()
}

/// That of a touched op, of the op that makes one of its operands, of one inside or around it, or of a neighbour.
fn position_near_touched(Kept { rare, touched, .. }: &Kept, ops: &[&Op], gene: &mut Gene) -> Option<usize> {
    let among = if gene.below(3) == 0 { touched } else { rare };
    let mut position = *among.get(gene.below(among.len()))?;
    while gene.below(2) == 0 {
        let op = ops[position];
        let holds = |at: usize| at + ops[at].walk().count() > position;
        position = match gene.below(5) {
            0 | 1 => {
                let operand = op.operands.get(gene.below(op.operands.len()));
                ops.iter().position(|it| operand.is_some_and(|operand| it.results.contains(operand)))
            }
            2 if !op.regions.is_empty() => Some(position + gene.below(op.walk().count())),
            3 => (0..position)
                .rfind(|&at| !ops[at].regions.is_empty() && holds(at) && ops[at].symbol_name().is_none()),
            _ => (position + gene.below(7)).checked_sub(3).filter(|&at| at < ops.len()),
        }
        .unwrap_or(position);
    }
    Some(position).filter(|_| is_of_program(ops[position]))
}

/// A script's steps have preconditions that nothing checks.
fn is_of_program(op: &Op) -> bool {
    op.symbol_name().is_none() && !mlir_hunt_oracle::is_of_script(op)
}
