//! Attaching. A pointer is a memref in a memref of rank 0. The device's copy of it points into the device while it is
//! attached, and into the host otherwise.

use std::rc::Rc;

use mlir_hunt_ir::{Op, Type};
use mlir_hunt_ops::acc::{Clauses, Group};

use super::actions::look_up;
use super::bounds::Section;
use super::present::transfer;
use crate::datum::Datum;
use crate::descriptor::{Address, MemRef};
use crate::outcome::{Checked, OrUnsupported, unsupported};
use crate::race::Mode;
use crate::step::Step;

/// Where the device has the clause's pointer, if it is present, and what the host's points to.
fn pointer_of<'m>(step: &mut Step<'_, 'm>, entry: &Op) -> Checked<Option<(Address, Section<'m>)>> {
    let pointer = entry.first(Group::VarPtrPtr).or(entry.first(Group::Var)).or_unsupported()?;
    let pointer = Section::whole(step, pointer)?;
    if !matches!(pointer.element, Type::MemRef(_)) || !pointer.part.sizes.is_empty() {
        return unsupported("attaching anything but a memref in a memref of rank 0");
    }
    let Some(device) = look_up(step, &pointer)? else { return Ok(None) };
    let target = transfer(step, pointer.variable.address(&[])?, Mode::Read)?.memref()?;
    let element = pointer.element.element();
    Ok(Some((device.address(&[])?, Section { part: (*target).clone(), variable: target, element })))
}

fn point(step: &mut Step, pointer: Address, target: Rc<MemRef>) -> Checked<()> {
    transfer(step, pointer, Mode::Write).map(|cell| *cell = Datum::MemRef(target))
}

pub fn attach(step: &mut Step, entry: &Op) -> Checked<()> {
    let Some((pointer, target)) = pointer_of(step, entry)? else { return Ok(()) };
    let Some(target) = look_up(step, &target)? else { return Ok(()) };
    *step.world.state.acc.attachments.entry(pointer).or_default() += 1;
    point(step, pointer, target)
}

pub fn detach(step: &mut Step, entry: &Op, is_final: bool) -> Checked<()> {
    let Some((pointer, target)) = pointer_of(step, entry)? else { return Ok(()) };
    match step.world.state.acc.attachments.remove(&pointer) {
        None => Ok(()),
        Some(count) if count == 1 || is_final => point(step, pointer, target.variable),
        Some(count) => {
            step.world.state.acc.attachments.insert(pointer, count - 1);
            Ok(())
        }
    }
}
