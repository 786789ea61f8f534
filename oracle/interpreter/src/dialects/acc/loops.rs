//! `acc.loop`.

use mlir_hunt_ir::{Region, Value};
use mlir_hunt_ops::acc::{self, Clauses, Group, Level, Sharing};

use super::privates::{Privatised, keeps_local_privates, privatised, with_copies};
use super::{DEPENDS_ON_WIDTH, Implementation};
use crate::clock::Clock;
use crate::datum::{Datum, truncate, width_of};
use crate::descriptor::delinearise;
use crate::dialects::arith::integer::Sign;
use crate::memory::MemoryModel;
use crate::outcome::{Checked, OrUnsupported, counter_overflows, undefined, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

/// The iterations of all the loops that the op stands for. Without induction variables there is one.
struct Space<'m> {
    body: &'m Region,
    /// For each variable: its first value, its step and its width.
    axes: Vec<(i128, i128, u32)>,
    counts: Vec<i64>,
}

impl<'m> Space<'m> {
    fn of(step: &Step<'_, 'm>) -> Checked<Self> {
        let op: acc::Loop = step.view()?;
        let mut space = Self { body: op.body(), axes: Vec::new(), counts: Vec::new() };
        let variables = &op.body().blocks.first().or_unsupported()?.arguments;
        let inclusive = op.inclusive_upperbound().unwrap_or_default();
        for (axis, &variable) in variables.iter().enumerate() {
            let bound = |values: &[Value]| step.signed(*values.get(axis).or_unsupported()?).map(i128::from);
            let (first, last, stride) =
                (bound(op.lower_bound())?, bound(op.upper_bound())?, bound(op.step())?);
            if stride == 0 {
                return undefined("a loop's step is zero");
            }
            let length =
                (last - first) * stride.signum() + i128::from(inclusive.get(axis).is_some_and(|&it| it != 0));
            let count = (length.max(0) + stride.abs() - 1) / stride.abs();
            let width = width_of(step.type_of(variable))?;
            if ![first, first + count * stride].iter().all(|&value| Sign::Signed.fits(value, width)) {
                return counter_overflows();
            }
            space.axes.push((first, stride, width));
            space.counts.push(count.min(i64::MAX.into()) as i64);
        }
        Ok(space)
    }

    fn count(&self) -> u64 {
        self.counts.iter().map(|&count| count as u64).fold(1, u64::saturating_mul)
    }

    fn run(&self, step: &mut Step<'_, 'm>, iteration: u64) -> Checked<()> {
        let position = delinearise(iteration, &self.counts).into_iter().zip(&self.axes);
        let values = position.map(|(nth, &(first, stride, width))| {
            Datum::bits(truncate(first + i128::from(nth) * stride, width))
        });
        step.in_allocation_scope(|step| step.evaluate(self.body, values.collect()).map(drop))
    }
}

/// A `*` is written as -1.
fn check_sizes(step: &Step) -> Checked<()> {
    for group in [Group::Gang, Group::Worker, Group::Vector, Group::Tile] {
        let may_be_star = matches!(group, Group::Gang | Group::Tile);
        if step.indices(step.op.group(group))?.iter().any(|&size| size <= 0 && !(may_be_star && size == -1)) {
            return undefined("the size of a tile, or a count in a loop's clause, is not positive");
        }
    }
    Ok(())
}

pub fn run_loop<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if !step.op.results.is_empty() {
        return unsupported(format_args!("an `{}` with results", step.op.name));
    }
    let (space, mut variables) = (Space::of(step)?, privatised(step)?);
    let Some(sharing) = Sharing::of(step.op, |dimension| step.signed(dimension).ok()) else {
        return undefined("a dimension of gangs is not 1, 2 or 3");
    };
    check_sizes(step)?;
    let team = &step.world.state.acc.team;
    let (outer, is_local) = (team.level, team.calls_at_start.is_none() || team.is_nested);
    let gangs = sharing.gangs(step.op, outer, team.calls_at_start != Some(step.task.callers.len()));
    if outer.is_some() && sharing.levels.first().copied() >= outer {
        return undefined("a loop is shared out at a level of parallelism that a loop around it has used up");
    } else if is_local && !variables.is_empty() && !keeps_local_privates(step) {
        variables.clear();
    }
    step.world.state.acc.team.level = sharing.levels.last().copied().or(gangs.map(Level::Gang)).or(outer);

    // Tiles reorder the iterations of a nest, whatever its mode.
    let is_tiled = !step.op.group(Group::Tile).is_empty();
    let is_reordered = sharing.is_independent || is_tiled && space.axes.len() > 1;
    // Each tile may get copies of its own, which shows if a recipe starts from no identity.
    let may_renew_copies = is_tiled && !variables.is_empty();
    if is_reordered || may_renew_copies {
        step.world.state.acc.also_try(Implementation::Narrow, DEPENDS_ON_WIDTH);
    }
    let is_narrow = match step.world.state.acc.implementation {
        Implementation::Wide => step.world.memory.model == MemoryModel::HostFallback,
        Implementation::Narrow => true,
        Implementation::LocalCodeShares => is_local,
    };
    if is_reordered && !is_narrow {
        let is_gang_only = matches!(sharing.levels[..], [Level::Gang(_)]) && !is_tiled;
        run_unordered(step, &space, &variables, gangs, is_gang_only && !is_local)?;
    } else if may_renew_copies && !is_narrow {
        (0..space.count()).try_for_each(|nth| with_copies(step, &variables, |step| space.run(step, nth)))?;
    } else {
        with_copies(step, &variables, |step| (0..space.count()).try_for_each(|nth| space.run(step, nth)))?;
    }
    step.world.state.acc.team.level = outer;
    Flow::DONE
}

/// Runs this gang's share of the iterations, each as a thread of its own. If the loop `is_gang_only`, a gang runs its
/// share in some sequence, so the iterations do not race on the gang's own memory.
fn run_unordered<'m>(
    step: &mut Step<'_, 'm>,
    space: &Space<'m>,
    variables: &[Privatised<'m>],
    dimension: Option<usize>,
    is_gang_only: bool,
) -> Checked<()> {
    let team = &mut step.world.state.acc.team;
    let turn = dimension.map_or(0, |dimension| {
        team.loops_shared[dimension] += 1;
        team.loops_shared[dimension] - 1
    });
    let (gang, gangs) = dimension.and_then(|dimension| team.gang.get(dimension).copied()).unwrap_or((0, 1));
    let own_memory = team.first_allocation..step.world.memory.allocation_count();
    step.world.consume_fuel(space.count())?;
    let (mut parent, mut start) = (std::mem::take(&mut step.task.strand), Clock::default());
    step.world.timeline.release(&mut parent, &mut start);
    for iteration in (0..space.count()).rev().filter(|&iteration| (iteration as i64 + turn) % gangs == gang) {
        step.task.strand = step.world.timeline.start(start.clone());
        with_copies(step, variables, |step| space.run(step, iteration))?;
        if is_gang_only {
            step.forget_accesses(own_memory.clone())?;
        }
        match std::mem::take(&mut step.task.strand) {
            strand if gangs > 1 => step.world.state.acc.team.unjoined.push(strand),
            strand => step.world.timeline.absorb(&strand, &mut parent),
        }
    }
    step.task.strand = parent;
    if gangs > 1 { step.forget_accesses(own_memory) } else { Ok(()) }
}
