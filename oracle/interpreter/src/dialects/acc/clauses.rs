//! Data clauses.
//!
//! An entry op only describes its clause, and stands for the host's variable. The action happens when a construct that
//! lists it begins, under that construct's `if`, `wait` and `async`. From then on the result stands for the device's
//! copy. An exit op acts only if its entry was so begun.

use std::rc::Rc;

use mlir_hunt_ir::{Op, Value};
use mlir_hunt_ops::acc::{
    Clauses, DataClauseModifier, Group, has_modifier, is_compute, is_entry, is_structured, provider_of,
};
use mlir_hunt_ops::{OpExt, acc};

use super::actions::{IfAbsent, acquire, copy, look_up, release, snapshot};
use super::bounds::Section;
use super::has_device;
use super::pointers::{attach, detach};
use super::queues::{Queue, on_queue, queue_of};
use crate::datum::Datum;
use crate::descriptor::MemRef;
use crate::dialect::Table;
use crate::outcome::{Checked, OrUnsupported, undefined, unspecified, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub const OPS: Table = &[
    (acc::Copyin::NAME, describe),
    (acc::Create::NAME, describe),
    (acc::Present::NAME, describe),
    (acc::NoCreate::NAME, describe),
    (acc::Attach::NAME, describe),
    (acc::DevicePtr::NAME, describe),
    (acc::GetDevicePtr::NAME, describe),
    (acc::UpdateDevice::NAME, describe),
    (acc::UseDevice::NAME, describe),
    (acc::DeclareDeviceResident::NAME, describe),
    (acc::DeclareLink::NAME, describe),
    (acc::Cache::NAME, describe),
    (acc::Private::NAME, describe),
    (acc::Firstprivate::NAME, describe),
    (acc::FirstprivateMapInitial::NAME, describe),
    (acc::Reduction::NAME, describe),
    (acc::Copyout::NAME, finish),
    (acc::Delete::NAME, finish),
    (acc::Detach::NAME, finish),
    (acc::UpdateHost::NAME, finish),
];

/// A clause whose construct has begun, and whose exit op is still to come.
pub struct ActiveClause<'m> {
    pub entry: &'m Op,
    pub construct: &'m Op,
    /// How many calls deep it is, which tells it from itself in a recursion.
    pub calls: usize,
    /// `None` if the construct's `if` was false.
    pub section: Option<Section<'m>>,
    queue: Queue,
    /// Whether compute constructs at this point are inside its construct.
    pub is_visible: bool,
}

impl ActiveClause<'_> {
    fn is_of(&self, entry: &Op, calls: usize) -> bool {
        std::ptr::eq(self.entry, entry) && self.calls == calls
    }
}

fn describe<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (entry, calls) = (step.op, step.task.callers.len());
    step.world.state.acc.active_clauses.retain(|clause| !clause.is_of(entry, calls));
    Ok(Flow::Result(Datum::MemRef(step.memref(step.view::<acc::DataEntry>()?.var())?)))
}

pub fn entry_of<'m>(step: &Step<'_, 'm>, operand: Value) -> Checked<&'m Op> {
    match step.world.defining_op(operand) {
        Some(entry) if is_entry(entry) && !has_modifier(entry, DataClauseModifier::Capture) => Ok(entry),
        _ => unsupported("a data operand that no entry op of OpenACC 3.3 defines"),
    }
}

/// Does the entry actions of the current op's data clauses, unless `queue` is `None` because it is not enabled.
pub fn begin_all(step: &mut Step, queue: Option<Queue>) -> Checked<()> {
    let (construct, calls) = (step.op, step.task.callers.len());
    let entries: Vec<&Op> = construct
        .group(Group::Data)
        .iter()
        .map(|&operand| entry_of(step, operand))
        .collect::<Checked<_>>()?;
    let provider = |entry| provider_of(entry, &entries).filter(|_| is_compute(construct));
    for &entry in &entries {
        let is_open = |clause: &ActiveClause| clause.is_of(entry, calls) && clause.is_visible;
        let (operand, is_listed_around) = (
            entry.results[0],
            is_compute(construct) && step.world.state.acc.active_clauses.iter().any(is_open),
        );
        if is_listed_around
            || provider(entry).is_some()
            || construct.isa::<acc::DeclareExit>() && !entry.isa::<acc::GetDevicePtr>()
        {
            continue;
        }
        let section = queue.map(|_| Section::of(step, entry)).transpose()?;
        if let (Some(queue), Some(section)) = (queue, &section) {
            check_queue(step, entry, queue)?;
            let device = if entry.isa::<acc::FirstprivateMapInitial>() {
                Some(snapshot(step, section)?)
            } else {
                on_queue(step, queue, |step| begin(step, entry, section))?
            };
            step.task.environment.insert(operand, Datum::MemRef(device.unwrap_or(section.variable.clone())));
        }
        let (active, queue) = (&mut step.world.state.acc.active_clauses, queue.flatten());
        active.retain(|clause| !clause.is_of(entry, calls));
        let is_visible = acc::body(construct).is_some() || construct.isa::<acc::DeclareEnter>();
        active.push(ActiveClause { entry, construct, calls, section, queue, is_visible });
    }
    for &entry in &entries {
        if let Some(provider) = provider(entry) {
            step.task.environment.insert(entry.results[0], step.get(provider.results[0])?.clone());
        }
    }
    Ok(())
}

fn check_queue(step: &Step, clause: &Op, queue: Queue) -> Checked<()> {
    if clause.clause(Group::Async).is_some() && queue_of(step, clause)? != queue {
        return unspecified("a data op and its construct name different queues");
    }
    Ok(())
}

/// Whether the op copies even data that is present, by `always` or by the modifier for its own direction.
fn always_copies(op: &Op, direction: DataClauseModifier) -> bool {
    has_modifier(op, DataClauseModifier::Always) || has_modifier(op, direction)
}

/// Returns the device's view of the variable, if it has one.
fn begin(step: &mut Step, entry: &Op, section: &Section) -> Checked<Option<Rc<MemRef>>> {
    let is_optional =
        acc::has_if_present(step.op) || !step.op.isa::<acc::Update>() && entry.isa::<acc::GetDevicePtr>();
    let if_absent = match &*entry.name {
        acc::DevicePtr::NAME | acc::DeclareLink::NAME => return Ok(None),
        acc::Attach::NAME => return attach(step, entry).and_then(|()| look_up(step, section)),
        acc::Copyin::NAME => IfAbsent::Copy,
        acc::Create::NAME if has_modifier(entry, DataClauseModifier::Zero) => IfAbsent::Zero,
        acc::Create::NAME | acc::DeclareDeviceResident::NAME => IfAbsent::Create,
        acc::Present::NAME => IfAbsent::Fail,
        acc::NoCreate::NAME => IfAbsent::Skip,
        acc::GetDevicePtr::NAME | acc::UpdateDevice::NAME | acc::UseDevice::NAME => {
            let device = look_up(step, section)?;
            if device.is_none() && !is_optional && !section.cells().is_empty() {
                return undefined("data is not present on the device");
            } else if entry.isa::<acc::UpdateDevice>() {
                copy(step, section, true)?;
            }
            return Ok(device);
        }
        _ => return unsupported(format_args!("`{}` as a data operand", entry.name)),
    };
    let device = acquire(step, section, if_absent, is_structured(entry))?;
    if entry.isa::<acc::Copyin>() && always_copies(entry, DataClauseModifier::Alwaysin) {
        copy(step, section, true)?;
    }
    if entry.first(Group::VarPtrPtr).is_some() {
        attach(step, entry)?;
    }
    Ok(device)
}

fn finish<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let (exit, calls) = (step.op, step.task.callers.len());
    if !has_device(step) {
        return Flow::DONE;
    }
    let device_variable = exit.first(Group::AccVar).or_unsupported()?;
    let (entry, active) = (entry_of(step, device_variable)?, &mut step.world.state.acc.active_clauses);
    let position = active.iter().position(|clause| clause.is_of(entry, calls));
    let Some(ActiveClause { construct, section: Some(section), queue, .. }) =
        position.map(|position| active.remove(position))
    else {
        return Flow::DONE;
    };
    if exit.first(Group::Var).map(|target| step.get(target)?.memref()).transpose()?.is_some_and(|target| {
        (target.allocation, target.offset) != (section.variable.allocation, section.variable.offset)
    }) {
        return unspecified("data is copied out to another variable than it came from");
    }
    check_queue(step, exit, queue)?;
    let (section, is_final) = (
        section.within(step, exit.group(Group::Bounds))?,
        construct.view().is_some_and(acc::ExitData::finalize),
    );
    // A `no_create` that found nothing has no reference to take back.
    let has_reference =
        !entry.isa::<acc::NoCreate>() || step.memref(device_variable)?.allocation != section.part.allocation;
    on_queue(step, queue, |step| {
        if exit.isa::<acc::Detach>() || entry.first(Group::VarPtrPtr).is_some() {
            detach(step, entry, is_final)?;
        }
        let copies = exit.isa::<acc::Copyout>();
        if exit.isa::<acc::UpdateHost>() || copies && always_copies(exit, DataClauseModifier::Alwaysout) {
            copy(step, &section, false)?;
        }
        if has_reference && (copies || exit.isa::<acc::Delete>()) && !entry.isa::<acc::DeclareLink>() {
            release(step, &section, is_structured(exit), is_final, copies)?;
        }
        Flow::DONE
    })
}
