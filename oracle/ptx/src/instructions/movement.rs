//! Moves, loads, stores, atomics and the stack.

use super::{Action, Syntax, Table, action};
use crate::memory::{Space, from_bytes};
use crate::number::{Format, NEAREST};
use crate::parse::Operand;
use crate::thread::{Thread, fault};
use crate::types::{Type, mask};

pub const INSTRUCTIONS: Table = &[
    ("mov", |syntax| syntax.ty().and_then(|_| syntax.compute(|[a]| a))),
    ("mov", pack_or_unpack),
    ("ld", load),
    ("ldu", load),
    ("st", store),
    ("cvta", convert_address),
    ("isspacep", |syntax| {
        let space = space(syntax);
        syntax.compute(move |[a]| (Space::Generic.resolve(a).0 == space).into())
    }),
    ("atom", |syntax| atomic(syntax, 1)),
    ("red", |syntax| atomic(syntax, 0)),
    ("membar", fence),
    ("fence", fence),
    ("alloca", allocate),
    ("stacksave", save_stack),
    ("stackrestore", restore_stack),
];

/// Every access is seen by all at once, so these change nothing.
const ORDERS_AND_SCOPES: [&str; 13] = [
    "weak", "volatile", "relaxed", "acquire", "release", "acq_rel", "sc", "cta", "cluster", "gpu", "gl",
    "sys", "nc",
];

fn space(syntax: &mut Syntax) -> Space {
    let spaces = [
        ("global", Space::Global),
        ("const", Space::Global),
        ("shared", Space::Shared),
        ("shared::cta", Space::Shared),
        ("shared::cluster", Space::Shared),
        ("local", Space::Local),
        ("param", Space::Local),
        ("param::entry", Space::Local),
        ("param::func", Space::Local),
    ];
    syntax.choice(&spaces).unwrap_or(Space::Generic)
}

fn fence(syntax: &mut Syntax) -> Option<Action> {
    syntax.ignore(&ORDERS_AND_SCOPES);
    syntax.ignore(&["proxy", "async", "tensormap::generic", "mbarrier_init", "shared::cta"]);
    action(|_| Ok(()))
}

/// The first element of a vector is the lowest part.
fn pack_or_unpack(syntax: &mut Syntax) -> Option<Action> {
    let (width, targets, sources) = (syntax.scalar_type()?.width, syntax.vector(0)?, syntax.vector(1)?);
    let [to, from] = [&targets, &sources].map(|parts| width.checked_div(parts.len() as u32));
    let (to, from) = (to?, from?);
    action(move |machine| {
        let parts = sources
            .iter()
            .zip(0..)
            .map(|(&source, part)| (machine.get(source) & mask(from)) << (part * from));
        let whole = parts.fold(0, |whole, part| whole | part);
        targets.iter().zip(0..).for_each(|(&target, part)| machine.set(target, whole >> (part * to)));
        Ok(())
    })
}

/// The memory operand of an instruction.
#[derive(Clone, Copy)]
pub struct Place {
    pub space: Space,
    pub base: usize,
    pub offset: u64,
}

/// One with a type.
#[derive(Clone, Copy)]
pub struct Access {
    place: Place,
    pub ty: Type,
}

impl Place {
    /// It takes the first state space that the instruction still names.
    pub fn at(syntax: &mut Syntax, position: usize) -> Option<Self> {
        syntax.ignore(&ORDERS_AND_SCOPES);
        let Operand::Address(base, offset) = *syntax.operands.get(position)? else { return None };
        Some(Self { space: space(syntax), base, offset })
    }

    pub fn resolve(&self, thread: &Thread) -> (Space, u64) {
        self.space.resolve(thread.frame.slots[self.base].wrapping_add(self.offset))
    }
}

impl Access {
    pub fn at(syntax: &mut Syntax, position: usize) -> Option<Self> {
        Some(Self { place: Place::at(syntax, position)?, ty: syntax.ty()? })
    }

    pub fn resolve(&self, thread: &Thread) -> (Space, u64) {
        self.place.resolve(thread)
    }
}

/// The registers that a load or a store moves. A vector must be aligned to its whole size.
fn elements(syntax: &mut Syntax, position: usize) -> Option<Vec<usize>> {
    let count = syntax.choice(&[("v2", 2), ("v4", 4), ("v8", 8)]).unwrap_or(1);
    syntax.vector(position).filter(|slots| slots.len() == count && syntax.operands.len() == 2)
}

fn load(syntax: &mut Syntax) -> Option<Action> {
    let (targets, access) = (elements(syntax, 0)?, Access::at(syntax, 1)?);
    let size = access.ty.bytes();
    action(move |machine| {
        let mut loaded = [0; 8];
        let (space, address) = access.resolve(machine.thread);
        let bytes = machine.bytes(space, address, size * targets.len())?;
        loaded.iter_mut().zip(bytes.chunks(size)).for_each(|(bits, bytes)| *bits = from_bytes(bytes));
        targets.iter().zip(loaded).for_each(|(&target, bits)| machine.set(target, access.ty.extend(bits)));
        Ok(())
    })
}

fn store(syntax: &mut Syntax) -> Option<Action> {
    let (sources, access) = (elements(syntax, 1)?, Access::at(syntax, 0)?);
    let size = access.ty.bytes();
    action(move |machine| {
        let mut stored = [0; 8];
        stored.iter_mut().zip(&sources).for_each(|(bits, &source)| *bits = machine.get(source));
        let (space, address) = access.resolve(machine.thread);
        let bytes = machine.bytes(space, address, size * sources.len())?;
        bytes
            .chunks_mut(size)
            .zip(stored)
            .for_each(|(bytes, bits)| bytes.copy_from_slice(&bits.to_le_bytes()[..size]));
        Ok(())
    })
}

fn convert_address(syntax: &mut Syntax) -> Option<Action> {
    let (is_from_generic, window) = (syntax.flag("to"), space(syntax).window());
    syntax.flag("u64").then_some(())?;
    syntax.compute(move |[a]| if is_from_generic { a.wrapping_sub(window) } else { a.wrapping_add(window) })
}

/// From the old value and the operands, in one lane.
type Update = fn(Type, [u64; 3]) -> u64;

const UPDATES: [(&str, Update); 10] = [
    ("add", |ty, [old, b, _]| match ty.format() {
        Some(format) => format.add([old, b], NEAREST),
        None => old.wrapping_add(b),
    }),
    ("and", |_, [old, b, _]| old & b),
    ("or", |_, [old, b, _]| old | b),
    ("xor", |_, [old, b, _]| old ^ b),
    ("exch", |_, [_, b, _]| b),
    ("cas", |_, [old, expected, new]| if old == expected { new } else { old }),
    ("inc", |_, [old, b, _]| if old >= b { 0 } else { old + 1 }),
    ("dec", |_, [old, b, _]| if old == 0 || old > b { b } else { old - 1 }),
    ("min", |ty, [old, b, _]| ty.read(old).min(ty.read(b)) as u64),
    ("max", |ty, [old, b, _]| ty.read(old).max(ty.read(b)) as u64),
];

/// The address follows the results, of which `atom` has one and `red` none.
fn atomic(syntax: &mut Syntax, results: usize) -> Option<Action> {
    syntax.ignore(&["noftz"]);
    let (is_addition, update) = (syntax.modifiers.contains(&"add"), syntax.choice(&UPDATES)?);
    let access = Access::at(syntax, results).filter(|access| is_addition || access.ty.format().is_none())?;
    let [b, c] = syntax.slots_from(results + 1).or(syntax.slots_from(results + 1).map(|[b]| [b, b]))?;
    let target = if results == 1 { Some(syntax.target()?) } else { None };
    action(move |machine| {
        let ((space, address), ty) = (access.resolve(machine.thread), access.ty);
        if space == Space::Local {
            return fault("a kernel makes an atomic access to local memory");
        }
        // In global memory, and only there, an addition of `f32` flushes subnormals.
        let flushes = space == Space::Global && ty.format() == Some(Format::F32);
        let flush = |bits| if flushes { Format::F32.flush(bits) } else { bits };
        let old = machine.load(space, address, ty.bytes())?;
        let new = ty.map([old, machine.get(b), machine.get(c)], |lanes| flush(update(ty, lanes.map(flush))));
        target.into_iter().for_each(|target| machine.set(target, old));
        machine.store(space, address, ty.bytes(), new)
    })
}

fn allocate(syntax: &mut Syntax) -> Option<Action> {
    /// What the ISA guarantees.
    const LEAST_ALIGNMENT: u64 = 8;
    let (ty, [target, size, alignment]) = (syntax.scalar_type()?, syntax.slots_from(0)?);
    action(move |machine| {
        let alignment = machine.get(alignment).max(LEAST_ALIGNMENT);
        let start = machine.grow_stack(ty.read(machine.get(size)) as usize, alignment as usize)?;
        machine.set(target, start as u64);
        Ok(())
    })
}

fn save_stack(syntax: &mut Syntax) -> Option<Action> {
    let (_, [target]) = (syntax.scalar_type()?, syntax.slots_from(0)?);
    action(move |machine| {
        machine.set(target, machine.thread.stack.len() as u64);
        Ok(())
    })
}

fn restore_stack(syntax: &mut Syntax) -> Option<Action> {
    let (ty, [source]) = (syntax.scalar_type()?, syntax.slots_from(0)?);
    action(move |machine| {
        let (top, frame) = (ty.read(machine.get(source)) as usize, &machine.thread.frame);
        if !(frame.base + machine.functions[frame.function].frame_bytes..=machine.thread.stack.len())
            .contains(&top)
        {
            return fault("a kernel restores a stack pointer that it did not save");
        }
        machine.thread.stack.truncate(top);
        Ok(())
    })
}
