//! What lowered code holds of streams, events, modules and functions. A handle is no address, and is never reused.

use super::driver::{Checked, misuse};
use super::record;

pub type Handle = usize;

const FIRST_HANDLE: Handle = 0x7b5c << 48;

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
pub enum Kind {
    #[strum(to_string = "a stream")]
    Stream,
    #[strum(to_string = "an event")]
    Event,
    #[strum(to_string = "a module")]
    Module,
    #[strum(to_string = "a function")]
    Function,
}

#[derive(Clone, Copy)]
pub struct Object {
    pub kind: Kind,
    /// The driver's handle.
    pub raw: usize,
    is_destroyed: bool,
}

#[derive(Default)]
pub struct Handles(Vec<Object>);

impl Handles {
    pub fn add(&mut self, kind: Kind, raw: usize) -> Handle {
        self.0.push(Object { kind, raw, is_destroyed: false });
        FIRST_HANDLE + self.0.len() - 1
    }

    /// A stream and an event may stand for each other. That is recorded, and the caller makes the best of it.
    pub fn find(&self, handle: Handle, wanted: Kind) -> Checked<Object> {
        let Some(&object) = self.0.get(handle.wrapping_sub(FIRST_HANDLE)) else {
            return misuse(format!("the GPU runtime is given something that is not {wanted}"));
        };
        let mistake = format!("{} is used as {wanted}", object.kind);
        match (object.kind, wanted) {
            (Kind::Stream, Kind::Event) | (Kind::Event, Kind::Stream) => record(mistake),
            (kind, _) if kind != wanted => return misuse(mistake),
            _ => {}
        }
        if object.is_destroyed {
            misuse(format!("{} is used after it is destroyed", object.kind))
        } else {
            Ok(object)
        }
    }

    /// The driver's handle, where nothing else will do.
    pub fn raw(&self, handle: Handle, wanted: Kind) -> Checked<usize> {
        match self.find(handle, wanted)? {
            Object { kind, raw, .. } if kind == wanted => Ok(raw),
            Object { kind, .. } => misuse(format!("{kind} is used as {wanted}")),
        }
    }

    pub fn destroy(&mut self, handle: Handle, wanted: Kind) -> Checked<Object> {
        self.find(handle, wanted).inspect(|_| self.0[handle - FIRST_HANDLE].is_destroyed = true)
    }

    /// Among objects of these kinds.
    pub fn leak(&self, kinds: &[Kind]) -> Option<String> {
        let leaked = self.0.iter().find(|object| !object.is_destroyed && kinds.contains(&object.kind))?;
        Some(format!("{} is leaked", leaked.kind))
    }
}
