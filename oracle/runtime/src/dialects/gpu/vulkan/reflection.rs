//! What a valid module of SPIR-V asks of the host and of the device.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CStr, CString};

const HEADER_WORDS: usize = 5;
const ENTRY_POINT: u32 = 15;
const CAPABILITY: u32 = 17;
const TYPE_INT: u32 = 21;
const TYPE_FLOAT: u32 = 22;
const TYPE_VECTOR: u32 = 23;
const TYPE_STRUCT: u32 = 30;
const TYPE_POINTER: u32 = 32;
const VARIABLE: u32 = 59;
const DECORATE: u32 = 71;
const BINDING: u32 = 33;

#[derive(Clone, Copy)]
pub enum Parameter {
    /// To the elements of a memref.
    Pointer,
    /// A scalar or a vector.
    Value { bytes: usize },
}

#[derive(Default)]
pub struct Interface {
    pub capabilities: BTreeSet<u32>,
    pub entry_points: Vec<CString>,
    /// By their bindings.
    pub parameters: BTreeMap<u32, Parameter>,
}

/// Each opcode with its operands.
fn instructions(words: &[u32]) -> impl Iterator<Item = (u32, &[u32])> {
    let mut rest = words.get(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let (&[first, ref operands @ ..], after) = rest.split_at_checked((*rest.first()? >> 16) as usize)?
        else {
            return None;
        };
        rest = after;
        Some((first & 0xFFFF, operands))
    })
}

impl Interface {
    pub fn of(words: &[u32]) -> Self {
        let mut interface = Self::default();
        // A struct and a pointer count as what they hold first. An array has no entry.
        let (mut value_bytes, mut bindings) = (BTreeMap::new(), BTreeMap::new());
        for (opcode, operands) in instructions(words) {
            match (opcode, operands) {
                (CAPABILITY, &[capability]) => _ = interface.capabilities.insert(capability),
                (ENTRY_POINT, [_, _, name @ ..]) => {
                    let bytes = Vec::from_iter(name.iter().flat_map(|word| word.to_le_bytes()));
                    let name = CStr::from_bytes_until_nul(&bytes).unwrap_or_default();
                    interface.entry_points.push(name.to_owned());
                }
                (DECORATE, &[variable, BINDING, number]) => _ = bindings.insert(variable, number),
                (TYPE_INT | TYPE_FLOAT, &[ty, width, ..]) => _ = value_bytes.insert(ty, width as usize / 8),
                (TYPE_VECTOR, &[ty, element, count]) => {
                    value_bytes.extend(value_bytes.get(&element).map(|bytes| (ty, bytes * count as usize)));
                }
                (TYPE_STRUCT, &[ty, inner, ..]) | (TYPE_POINTER, &[ty, _, inner]) => {
                    value_bytes.extend(value_bytes.get(&inner).map(|&bytes| (ty, bytes)));
                }
                (VARIABLE, &[ty, variable, ..]) => {
                    let Some(&number) = bindings.get(&variable) else { continue };
                    let parameter =
                        value_bytes.get(&ty).map_or(Parameter::Pointer, |&bytes| Parameter::Value { bytes });
                    interface.parameters.insert(number, parameter);
                }
                _ => {}
            }
        }
        interface
    }
}
