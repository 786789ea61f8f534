//! The actions on the present table and the device's memory.

use std::rc::Rc;

use super::bounds::Section;
use super::present::{Mapping, transfer};
use crate::datum::{Datum, Taint};
use crate::descriptor::MemRef;
use crate::memory::{AccessibleFrom, Storage};
use crate::outcome::{Checked, undefined, unspecified};
use crate::race::Mode;
use crate::step::{Step, actor};

/// What a clause does where its data is absent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfAbsent {
    Copy,
    Create,
    Zero,
    Fail,
    Skip,
}

/// The device's view of a variable of which some part of the section is present.
pub fn look_up(step: &Step, section: &Section) -> Checked<Option<Rc<MemRef>>> {
    let table = &step.world.state.acc.present;
    let position = table.overlapping(section.part.allocation, &section.cells())?;
    Ok(position.map(|position| Rc::new(table.mappings[position].translate(&section.variable))))
}

fn find(step: &mut Step, section: &Section) -> Checked<Option<usize>> {
    if *step.world.memory.accessibility(section.part.allocation, actor!(step))? == AccessibleFrom::Device {
        return undefined("a data clause names device memory");
    }
    step.world.state.acc.present.find(section.part.allocation, &section.cells())
}

/// Device memory for the section. Making it counts as a write, so that every use must come after.
fn allocate(step: &mut Step, section: &Section, is_zero: bool) -> Checked<Mapping> {
    if !section.is_contiguous() {
        return unspecified("a data clause names a section that is not contiguous");
    }
    let blank =
        Datum::from_lanes(section.element, |_| Ok(if is_zero { Ok(0) } else { Err(Taint::UNINITIALISED) }))?;
    let (kind, size) = ((Storage::Device, AccessibleFrom::Device), section.part.element_count() as i64);
    let view = step.world.memory.allocate(kind, vec![size], blank.lanes()?.len(), |_| blank.clone())?;
    view.addresses().try_for_each(|address| transfer(step, address, Mode::Write).map(drop))?;
    Ok(Mapping::new(section.part.allocation, section.cells(), view.allocation))
}

/// Counts one more reference to the section on the device, and returns the variable's view there.
pub fn acquire(
    step: &mut Step,
    section: &Section,
    if_absent: IfAbsent,
    is_structured: bool,
) -> Checked<Option<Rc<MemRef>>> {
    let position = match (find(step, section)?, if_absent) {
        (Some(position), _) => position,
        _ if if_absent == IfAbsent::Skip || section.cells().is_empty() => return Ok(None),
        (None, IfAbsent::Fail) => return undefined("data is not present on the device"),
        (None, _) => {
            let mapping = allocate(step, section, if_absent == IfAbsent::Zero)?;
            step.world.state.acc.present.mappings.push(mapping);
            if if_absent == IfAbsent::Copy {
                copy(step, section, true)?;
            }
            step.world.state.acc.present.mappings.len() - 1
        }
    };
    let mapping = &mut step.world.state.acc.present.mappings[position];
    *if is_structured { &mut mapping.structured_count } else { &mut mapping.dynamic_count } += 1;
    Ok(Some(Rc::new(mapping.translate(&section.variable))))
}

/// Takes back one reference, or with `is_final` all dynamic ones. After the last, the device's copy is deleted.
pub fn release(
    step: &mut Step,
    section: &Section,
    is_structured: bool,
    is_final: bool,
    copies: bool,
) -> Checked<()> {
    let Some(position) = find(step, section)? else { return Ok(()) };
    let mapping = &mut step.world.state.acc.present.mappings[position];
    let count = if is_structured { &mut mapping.structured_count } else { &mut mapping.dynamic_count };
    *count = if is_final && !is_structured { 0 } else { count.saturating_sub(1) };
    if mapping.structured_count + mapping.dynamic_count > 0 {
        return Ok(());
    } else if copies {
        copy(step, section, false)?;
    }
    let mapping = step.world.state.acc.present.mappings.swap_remove(position);
    step.free(mapping.device)?;
    mapping.into_restored().for_each(|(address, datum)| _ = step.world.memory.poke(address, datum));
    Ok(())
}

/// Copies the section, if it is present. A constant cannot have changed, so it is not copied back.
pub fn copy(step: &mut Step, section: &Section, is_to_device: bool) -> Checked<()> {
    let Some(position) = find(step, section)? else { return Ok(()) };
    let device = step.world.state.acc.present.mappings[position].translate(&section.part);
    match is_to_device {
        true => copy_cells(step, &section.part, &device),
        false if step.world.memory.is_constant(section.part.allocation) => Ok(()),
        false => copy_cells(step, &device, &section.part),
    }
}

fn copy_cells(step: &mut Step, source: &MemRef, target: &MemRef) -> Checked<()> {
    source.addresses().zip(target.addresses()).try_for_each(|(from, to)| {
        let datum = transfer(step, from, Mode::Read)?.clone();
        transfer(step, to, Mode::Write).map(|cell| *cell = datum)
    })
}

/// A copy on the device, which no table knows, of what the host has now.
pub fn snapshot(step: &mut Step, section: &Section) -> Checked<Rc<MemRef>> {
    let mapping = allocate(step, section, false)?;
    copy_cells(step, &section.part, &mapping.translate(&section.part))?;
    Ok(Rc::new(mapping.translate(&section.variable)))
}
