//! `acc.parallel`, `acc.serial` and `acc.kernels`. Each gang runs the whole region, one after another but unordered.

use itertools::Itertools;
use mlir_hunt_ir::Value;
use mlir_hunt_ops::acc::{Clauses, Group, Level, is_entry};
use mlir_hunt_ops::{OpExt, acc};

use super::actions::{IfAbsent, acquire, look_up, release, snapshot};
use super::bounds::Section;
use super::clauses::begin_all;
use super::data::{end_visibility, variables_on_device};
use super::implicit::{Rule, rule_for, unnamed_variables};
use super::privates::{Privatised, keeps_local_privates, privatised, with_copies};
use super::queues::{Queue, enqueue, on_queue};
use super::{Implementation, body};
use crate::clock::{Clock, Strand};
use crate::datum::Datum;
use crate::descriptor::delinearise;
use crate::dialect::Table;
use crate::outcome::{Checked, FaultKind, OrUnsupported, undefined, unspecified};
use crate::race::Side;
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table =
    &[(acc::Parallel::NAME, compute), (acc::Serial::NAME, compute), (acc::Kernels::NAME, compute)];

/// An implementation may start fewer gangs than are asked for. These are as many as our own lowering starts.
const MOST_GANGS: [i64; 3] = [4, 2, 2];

/// Who runs the code at hand.
#[derive(Default)]
pub struct Team {
    /// In an offloaded region, how many calls deep that is.
    pub calls_at_start: Option<usize>,
    /// For each dimension, this gang's position and the count of gangs. Empty if there is one gang.
    pub gang: Vec<(i64, i64)>,
    /// For each dimension, how many loops it has shared out. Each gives the gangs other iterations.
    pub loops_shared: [i64; 3],
    /// The finest level of the loops around.
    pub level: Option<Level>,
    /// Whether a construct around runs on the local thread, though that is a device's.
    pub is_nested: bool,
    /// The gang's own memory begins with this allocation.
    pub first_allocation: usize,
    /// Iterations of gang loops, which only the end of the region waits for.
    pub unjoined: Vec<Strand>,
}

fn compute<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let is_on_self = match step.op.clause(Group::OnSelf) {
        Some([condition]) => step.get(*condition)?.observed()? == 1,
        bare => bare.is_some(),
    };
    match if is_on_self { None } else { enqueue(step)? } {
        Some(queue) => offload(step, queue),
        None => run_locally(step),
    }
    .and(Flow::DONE)
}

/// On the thread that met the construct, and in its memory.
fn run_locally(step: &mut Step) -> Checked<()> {
    let (mut variables, mut bindings) = (privatised(step)?, Vec::new());
    for variable in unnamed_variables(step)? {
        // In a malformed module, an entry op that has not run may be its own variable.
        step.get(variable)?;
        let mut named = variable;
        while let Some(entry) =
            step.world.defining_op(named).filter(|op| is_entry(op) && !op.isa::<acc::UseDevice>())
        {
            named = entry.first(Group::Var).or_unsupported()?;
        }
        if named != variable && step.task.side != Side::Kernel {
            bindings.push((variable, step.get(named)?.clone()));
        } else if let Ok(Some(Rule::Firstprivate)) = rule_for(step, variable) {
            variables.push(Privatised { entry: None, variable, original: step.get(variable)?.clone() });
        }
    }
    if !variables.is_empty() && !keeps_local_privates(step) {
        variables.clear();
    }
    let outer = step.rebind(bindings);
    let Team { calls_at_start, first_allocation, .. } = step.world.state.acc.team;
    let team = Team { calls_at_start, first_allocation, is_nested: true, ..Team::default() };
    let outer_team = std::mem::replace(&mut step.world.state.acc.team, team);
    with_copies(step, &variables, run_body)?;
    step.world.state.acc.team = outer_team;
    step.rebind(outer);
    Ok(())
}

fn run_body(step: &mut Step) -> Checked<()> {
    let region = body(step)?;
    if region.blocks.is_empty() { Ok(()) } else { step.evaluate(region, Vec::new()).map(drop) }
}

/// What the region sees of the host's variables, and what must be undone when it ends.
#[derive(Default)]
struct DataEnvironment<'m> {
    bindings: Vec<(Value, Datum)>,
    privatised: Vec<Privatised<'m>>,
    /// Whether each is copied back.
    implicit_references: Vec<(Section<'m>, bool)>,
    snapshots: Vec<usize>,
}

impl<'m> DataEnvironment<'m> {
    fn refer(
        &mut self,
        step: &mut Step,
        queue: Queue,
        section: Section<'m>,
        if_absent: IfAbsent,
    ) -> Checked<Datum> {
        let device = on_queue(step, queue, |step| acquire(step, &section, if_absent, true))?;
        let view = device.unwrap_or(section.variable.clone());
        self.implicit_references.push((section, if_absent == IfAbsent::Copy));
        Ok(Datum::MemRef(view))
    }

    /// A first value is the host's when it meets the construct, whenever that runs.
    fn snapshot(&mut self, step: &mut Step, section: &Section) -> Checked<Datum> {
        let view = snapshot(step, section)?;
        self.snapshots.push(view.allocation);
        Ok(Datum::MemRef(view))
    }

    fn prepare(step: &mut Step<'_, 'm>, queue: Queue) -> Checked<Self> {
        begin_all(step, Some(queue))?;
        let mut this = Self { bindings: variables_on_device(step)?, ..Self::default() };
        let (mut all_privatised, unnamed) = (privatised(step)?, unnamed_variables(step)?);
        for &variable in &unnamed {
            let device = match rule_for(step, variable)? {
                Some(Rule::Visible(section)) => {
                    Datum::MemRef(look_up(step, &section)?.unwrap_or(section.variable))
                }
                Some(Rule::Present(section)) => this.refer(step, queue, section, IfAbsent::Fail)?,
                Some(Rule::Copy(section)) => this.refer(step, queue, section, IfAbsent::Copy)?,
                Some(Rule::Firstprivate) => {
                    all_privatised.push(Privatised {
                        entry: None,
                        variable,
                        original: step.get(variable)?.clone(),
                    });
                    continue;
                }
                None => continue,
            };
            this.bindings.push((variable, device));
        }
        end_visibility(step, step.op);
        for mut variable in all_privatised {
            let whole = Section::whole(step, variable.variable)?;
            let is_alias = |&other: &Value| {
                other != variable.variable
                    && !step.world.defining_op(other).is_some_and(is_entry)
                    && step.get(other).and_then(Datum::memref).is_ok_and(|view| view == whole.variable)
            };
            if unnamed.iter().any(is_alias) {
                return unspecified("a private variable is also used under another name");
            }
            let section =
                whole.within(step, variable.entry.map_or(&[], |entry| entry.group(Group::Bounds)))?;
            let mapped = this.bindings.iter().find(|(value, _)| *value == variable.variable);
            let is_on_device = step.world.defining_op(variable.variable).is_some_and(is_entry);
            variable.original = match mapped {
                _ if variable.entry.is_none() || variable.isa::<acc::Firstprivate>() => {
                    this.snapshot(step, &section)?
                }
                Some((_, device)) if variable.isa::<acc::Reduction>() => device.clone(),
                None if variable.isa::<acc::Reduction>() && !is_on_device => {
                    this.refer(step, queue, section, IfAbsent::Copy)?
                }
                _ => variable.original,
            };
            this.privatised.push(variable);
        }
        Ok(this)
    }
}

fn offload(step: &mut Step, queue: Queue) -> Checked<()> {
    let gangs = gang_counts(step)?;
    let DataEnvironment { bindings, privatised, implicit_references, snapshots } =
        DataEnvironment::prepare(step, queue)?;
    let outer = step.rebind(bindings);
    on_queue(step, queue, |step| {
        let (side, team) = (
            std::mem::replace(&mut step.task.side, Side::Kernel),
            std::mem::take(&mut step.world.state.acc.team),
        );
        run_gangs(step, &gangs, &privatised).map_err(|mut fault| {
            if fault.kind == FaultKind::Device {
                fault.kind = FaultKind::Undefined;
                "a compute construct accesses data that is not present".clone_into(&mut fault.message);
            }
            fault
        })?;
        (step.task.side, step.world.state.acc.team) = (side, team);
        snapshots.into_iter().try_for_each(|allocation| step.free(allocation))?;
        implicit_references
            .iter()
            .rev()
            .try_for_each(|(section, copies)| release(step, section, true, false, *copies))
    })?;
    step.rebind(outer);
    Ok(())
}

/// For each dimension. `kernels` runs in sequence but for its loops, which one gang models.
fn gang_counts(step: &mut Step) -> Checked<Vec<i64>> {
    let sizes = [Group::NumGangs, Group::NumWorkers, Group::VectorLength];
    let sizes = sizes.map(|group| step.indices(step.op.clause(group).unwrap_or_default()));
    let [asked, workers, lanes] = sizes;
    let asked = asked?;
    if [&asked[..], &workers?, &lanes?].concat().iter().any(|&size| size <= 0) {
        return undefined("a count of gangs, workers or lanes is not positive");
    } else if asked.len() > 1 && !step.op.group(Group::Reduction).is_empty() {
        return undefined("a construct has a reduction, and gangs in several dimensions");
    }
    let asked = if asked.is_empty() { vec![i64::MAX] } else { asked };
    let counts = asked.iter().zip(MOST_GANGS).map(|(&asked, most)| asked.min(most)).collect_vec();
    if !step.op.isa::<acc::Parallel>() || counts.iter().all(|&count| count == 1) {
        return Ok(Vec::new());
    }
    step.world.state.acc.also_try(Implementation::Narrow, super::DEPENDS_ON_WIDTH);
    Ok(if step.world.state.acc.implementation == Implementation::Narrow { Vec::new() } else { counts })
}

fn run_gangs<'m>(step: &mut Step<'_, 'm>, counts: &[i64], privatised: &[Privatised<'m>]) -> Checked<()> {
    let (mut region, mut start) = (std::mem::take(&mut step.task.strand), Clock::default());
    step.world.timeline.release(&mut region, &mut start);
    for rank in 0..counts.iter().product::<i64>() {
        step.task.strand = step.world.timeline.start(start.clone());
        step.world.state.acc.team = Team {
            calls_at_start: Some(step.task.callers.len()),
            gang: delinearise(rank as u64, counts).into_iter().zip(counts.iter().copied()).collect(),
            first_allocation: step.world.memory.allocation_count(),
            ..Team::default()
        };
        with_copies(step, privatised, run_body)?;
        for strand in step.world.state.acc.team.unjoined.iter().chain([&step.task.strand]) {
            step.world.timeline.absorb(strand, &mut region);
        }
    }
    step.task.strand = region;
    Ok(())
}
