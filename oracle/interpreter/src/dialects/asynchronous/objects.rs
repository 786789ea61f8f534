//! Tokens, values and groups, with their reference counts.
//!
//! A token or value starts with two references, one of them its producer's, and a group with one. High-level ops
//! drop none, so counts matter only once a pass has inserted them. A use is safe only if it happens before one of
//! the drops: otherwise some schedule runs them all first, whichever came first here.

use mlir_hunt_ir::{Op, Type};
use mlir_hunt_ops::asynchronous;

use crate::clock::Clock;
use crate::datum::Datum;
use crate::outcome::{Checked, FaultKind, OrUnsupported, fault, undefined};
use crate::race::{Access, History, Mode};
use crate::step::{Step, actor};
use crate::task::Parked;

/// The most tokens, values and groups in one run.
const MAX_OBJECTS: usize = 1 << 18;

pub enum Kind {
    Token,
    Value(Option<Datum>),
    Group { size: i64, added: i64 },
}

pub struct Object<'m> {
    pub kind: Kind,
    pub creator: &'m Op,
    /// How many completions it still waits for: its own, or those of a group's members.
    pub pending: i64,
    pub has_error: bool,
    /// Its place, from 1, in the order in which objects became ready.
    pub ready_as: usize,
    /// What happens before it is ready.
    pub ready: Clock,
    /// Of a value's payload, or of a group's next rank.
    pub history: History<'m>,
    pub waiters: Vec<Parked<'m>>,
    pub groups: Vec<usize>,
    pub references: i64,
    /// What happens before some drop.
    dropped: Clock,
    uses: Vec<Access<'m>>,
    destroyer: Option<&'m Op>,
}

impl Object<'_> {
    pub fn noun(&self) -> &'static str {
        match self.kind {
            Kind::Token => "token",
            Kind::Value(_) => "value",
            Kind::Group { .. } => "group",
        }
    }
}

fn used_after_free(object: &Object) -> String {
    format!("an async {} is used after its last reference is dropped", object.noun())
}

fn add_object(step: &mut Step, kind: Kind, pending: i64, references: i64) -> Checked<usize> {
    let objects = &mut step.world.state.asynchronous.objects;
    if objects.len() >= MAX_OBJECTS {
        return fault(FaultKind::Limit, format!("more than {MAX_OBJECTS} async objects are created"));
    }
    objects.push(Object {
        kind,
        creator: step.op,
        pending,
        has_error: false,
        ready_as: 0,
        ready: Clock::default(),
        history: History::default(),
        waiters: Vec::new(),
        groups: Vec::new(),
        references,
        dropped: Clock::default(),
        uses: Vec::new(),
        destroyer: None,
    });
    Ok(objects.len() - 1)
}

/// A token or a value, as `ty` says.
pub fn create(step: &mut Step, ty: &Type) -> Checked<usize> {
    add_object(step, if *ty == asynchronous::token_type() { Kind::Token } else { Kind::Value(None) }, 1, 2)
}

pub fn new_group(step: &mut Step, size: i64) -> Checked<usize> {
    if size < 0 {
        undefined("a group has a negative size")
    } else {
        add_object(step, Kind::Group { size, added: 0 }, size, 1)
    }
}

pub fn is_value(step: &Step, object: usize) -> bool {
    step.world
        .state
        .asynchronous
        .objects
        .get(object)
        .is_some_and(|object| matches!(object.kind, Kind::Value(_)))
}

/// Records a use, which must happen before the object is destroyed.
pub fn touch<'a, 'm>(step: &'a mut Step<'_, 'm>, object: usize) -> Checked<&'a mut Object<'m>> {
    let (actor, object) =
        (actor!(step), step.world.state.asynchronous.objects.get_mut(object).or_unsupported()?);
    if let Some(destroyer) = object.destroyer {
        return actor.fault_with(FaultKind::Lifetime, used_after_free(object), destroyer);
    }
    actor.append(&mut object.uses, Mode::Read);
    Ok(object)
}

pub fn add_references(step: &mut Step, object: usize, count: i64) -> Checked<()> {
    touch(step, object).map(|object| object.references = object.references.saturating_add(count))
}

pub fn drop_references(step: &mut Step, object: usize, count: i64) -> Checked<()> {
    touch(step, object)?;
    let (timeline, object) = (&step.world.timeline, &mut step.world.state.asynchronous.objects[object]);
    timeline.release(&mut step.task.strand, &mut object.dropped);
    object.references = object.references.saturating_sub(count);
    if object.references < 0 {
        return fault(FaultKind::Lifetime, used_after_free(object));
    } else if object.references == 0 {
        object.destroyer = Some(step.op);
        let (uses, dropped) = (std::mem::take(&mut object.uses), std::mem::take(&mut object.dropped));
        if let Some(late) = uses.iter().find(|access| !timeline.clock_includes(&dropped, access.epoch)) {
            return actor!(step).fault_with(FaultKind::Lifetime, used_after_free(object), late.op);
        }
    }
    Ok(())
}

pub fn payload<'a>(step: &'a mut Step, value: usize, mode: Mode) -> Checked<&'a mut Option<Datum>> {
    touch(step, value)?;
    let object = &mut step.world.state.asynchronous.objects[value];
    object.history.record(actor!(step), mode, "the payload of an async value")?;
    match &mut object.kind {
        _ if object.has_error => undefined("the payload of a value in the error state is accessed"),
        Kind::Value(payload) => Ok(payload),
        _ => None.or_unsupported(),
    }
}

pub fn store_payload(step: &mut Step, value: usize, datum: Datum) -> Checked<()> {
    payload(step, value, Mode::Write).map(|payload| *payload = Some(datum))
}

pub fn load_payload(step: &mut Step, value: usize) -> Checked<Datum> {
    payload(step, value, Mode::Read)?
        .clone()
        .map_or_else(|| undefined("an async value is read before it is stored"), Ok)
}
