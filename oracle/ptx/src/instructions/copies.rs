//! Asynchronous copies to shared memory. One is done as late as its wait allows, so that a missing wait shows. Under the
//! seed 1 it is done at once, which shows a copy that was started too early.

use std::collections::VecDeque;

use super::mbarrier::address_of;
use super::movement::Place;
use super::{Action, Syntax, Table, action};
use crate::memory::{Space, swizzled};
use crate::parse::Operand;
use crate::tensor_map::TensorMap;
use crate::thread::{Checked, Machine, fault};

pub const INSTRUCTIONS: Table = &[
    ("cp", copy),
    ("cp", |syntax| (syntax.flag("async") && syntax.flag("commit_group")).then(|| action(commit))?),
    ("cp", |syntax| {
        let [most] = syntax.slots_from(0).filter(|_| syntax.flag("async") && syntax.flag("wait_group"))?;
        action(move |machine| wait(machine, machine.get(most) as usize))
    }),
    ("cp", |syntax| {
        let wait_for_all = |machine: &mut Machine| commit(machine).and_then(|()| wait(machine, 0));
        (syntax.flag("async") && syntax.flag("wait_all")).then(|| action(wait_for_all))?
    }),
    ("cp", load_tile),
    ("prefetch", |syntax| {
        syntax.ignore(&["const", "param"]);
        syntax.flag("tensormap").then(|| action(|_| Ok(())))?
    }),
];

const TILE_ALIGNMENT: u64 = 128;

struct Copy {
    target: u64,
    source: u64,
    size: usize,
    /// The rest of the target gets zeros.
    read: usize,
}

/// Those of one thread that are not done yet.
#[derive(Default)]
pub struct Copies {
    uncommitted: Vec<Copy>,
    groups: VecDeque<Vec<Copy>>,
}

/// A tile on its way to shared memory.
pub struct TileLoad {
    target: u64,
    map: TensorMap,
    corner: Vec<i64>,
}

impl Copy {
    fn perform(&self, machine: &mut Machine) -> Checked<()> {
        let mut bytes = [0; 16];
        for (byte, offset) in bytes[..self.read].iter_mut().zip(0..) {
            *byte = machine.load(Space::Global, self.source + offset, 1)? as u8;
        }
        machine
            .bytes(Space::Shared, self.target, self.size)
            .map(|target| target.copy_from_slice(&bytes[..self.size]))
    }
}

fn copy(syntax: &mut Syntax) -> Option<Action> {
    (syntax.flag("async") && (syntax.flag("ca") || syntax.flag("cg"))).then_some(())?;
    let (target, source) = (Place::at(syntax, 0)?, Place::at(syntax, 1)?);
    let [size, read] = syntax.slots_from(2).or(syntax.slots_from(2).map(|[size]| [size, size]))?;
    action(move |machine| {
        let [(_, target), (_, source)] = [target, source].map(|place| place.resolve(machine.thread));
        let [size, read] = [size, read].map(|slot| machine.get(slot) as u32 as usize);
        if !matches!(size, 4 | 8 | 16) || read > size {
            return fault("an asynchronous copy has an invalid size");
        } else if !(target | source).is_multiple_of(size as u64) {
            return fault("an asynchronous copy is misaligned");
        }
        let copy = Copy { target, source, size, read };
        if machine.copies_at_once {
            return copy.perform(machine);
        }
        machine.thread.copies.uncommitted.push(copy);
        Ok(())
    })
}

fn commit(machine: &mut Machine) -> Checked<()> {
    let Copies { uncommitted, groups } = &mut machine.thread.copies;
    groups.push_back(std::mem::take(uncommitted));
    Ok(())
}

/// Until at most so many groups are left.
fn wait(machine: &mut Machine, most: usize) -> Checked<()> {
    let groups = &mut machine.thread.copies.groups;
    let due = Vec::from_iter(groups.drain(..groups.len().saturating_sub(most)).flatten());
    due.iter().try_for_each(|copy| copy.perform(machine))
}

fn load_tile(syntax: &mut Syntax) -> Option<Action> {
    let required = ["async", "bulk", "tensor", "mbarrier::complete_tx::bytes"];
    required.into_iter().all(|name| syntax.flag(name)).then_some(())?;
    let rank = syntax.choice(&[("1d", 1), ("2d", 2), ("3d", 3), ("4d", 4), ("5d", 5)])?;
    let (target, barrier) = (Place::at(syntax, 0)?, Place::at(syntax, 2)?);
    syntax.ignore(&["tile"]);
    let [_, Operand::Tile(map, corner), _] = syntax.operands else { return None };
    let (map, corner) = (*map, Some(corner.clone()).filter(|it| it.len() == rank)?);
    action(move |machine| {
        let map = TensorMap::read(machine, machine.get(map))?;
        let corner = Vec::from_iter(corner.iter().map(|&slot| i64::from(machine.get(slot) as i32)));
        let (_, target) = target.resolve(machine.thread);
        if map.sizes.len() != rank {
            return fault("a tile has another rank than its tensor map");
        } else if !target.is_multiple_of(TILE_ALIGNMENT) {
            return fault("a tile in shared memory is misaligned");
        }
        let barrier = address_of(machine, Place { space: Space::Shared, ..barrier })?;
        machine.barrier(barrier)?.loads.push(TileLoad { target, map, corner });
        if machine.copies_at_once { machine.finish_loads(barrier) } else { Ok(()) }
    })
}

impl TileLoad {
    /// Returns the bytes that it has written.
    pub fn perform(&self, machine: &mut Machine) -> Checked<u64> {
        let Self { target, map, corner } = self;
        let count: u64 = map.tile.iter().product();
        for nth in 0..count {
            let (mut rest, mut source) = (nth, Some(map.address));
            for (dimension, &extent) in map.tile.iter().enumerate() {
                let index = u64::try_from(corner[dimension] + (rest % extent) as i64).ok();
                let index = index.filter(|&index| index < map.sizes[dimension]);
                source = source
                    .zip(index)
                    .map(|(address, index)| address.wrapping_add(index * map.strides[dimension]));
                rest /= extent;
            }
            let size = map.element_bytes() as usize;
            // With all bits but the sign set, a float of any type is a NaN.
            let filler = if map.fills_with_nan { u64::MAX >> (65 - 8 * size) } else { 0 };
            let bits = source.map_or(Ok(filler), |address| machine.load(Space::Global, address, size))?;
            machine.store(Space::Shared, swizzled(target + nth * size as u64, map.span), size, bits)?;
        }
        Ok(count * map.element_bytes())
    }
}
