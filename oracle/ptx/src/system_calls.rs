//! The functions that the driver supplies to kernels.

use crate::memory::{DATA_WINDOW, Space, WIDEST_ACCESS, from_bytes};
use crate::thread::{Checked, Machine, UNDEFINED, fault};
use crate::{Error, Extent, Printed};

type SystemCall = fn(&mut Machine, [u64; 2]) -> Checked<u64>;

const SYSTEM_CALLS: [(&str, SystemCall); 4] = [
    ("vprintf", printf),
    ("malloc", malloc),
    ("free", |_, _| Ok(0)),
    ("__assertfail", |_, _| fault("an assertion fails in a kernel")),
];

pub fn named(name: &str) -> Option<SystemCall> {
    SYSTEM_CALLS.into_iter().find(|(known, _)| *known == name).map(|(_, call)| call)
}

impl Machine<'_> {
    pub fn system_call(&mut self, name: &str, arguments: &[Extent], results: &[Extent]) -> Checked<()> {
        let base = self.thread.frame.base;
        let bytes = |extent: &Extent| base + extent.offset..base + extent.offset + extent.size.min(8);
        let arguments = [0, 1].map(|position| {
            arguments.get(position).map_or(0, |extent| from_bytes(&self.thread.stack[bytes(extent)]))
        });
        let result = named(name).ok_or_else(|| Error::Unlinkable(name.to_owned()))?(self, arguments)?;
        for range in results.iter().map(bytes) {
            self.thread.stack[range.clone()].copy_from_slice(&result.to_le_bytes()[..range.len()]);
        }
        Ok(())
    }

    fn string(&mut self, address: u64) -> Checked<String> {
        let mut bytes = Vec::new();
        while let byte @ 1.. = self.load(Space::Generic, address.wrapping_add(bytes.len() as u64), 1)? {
            bytes.push(byte as u8);
        }
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}

/// Nothing is given back, so the heap may fill sooner than a device's would.
fn malloc(machine: &mut Machine, [size, _]: [u64; 2]) -> Checked<u64> {
    const MAX_DATA_BYTES: usize = 64 << 20;
    let start = machine.data.len().next_multiple_of(16);
    let Some(end) = start.checked_add(size as usize).filter(|&end| end <= MAX_DATA_BYTES) else {
        return Err(
            Error::Unsupported(format!("kernels that allocate more than {MAX_DATA_BYTES} bytes")).into()
        );
    };
    machine.data.resize(end.next_multiple_of(WIDEST_ACCESS), UNDEFINED as u8);
    Ok(DATA_WINDOW + start as u64)
}

/// The arguments lie in a buffer, each aligned to its size after C's default promotions.
fn printf(machine: &mut Machine, [format, mut next]: [u64; 2]) -> Checked<u64> {
    let format = machine.string(format)?;
    let (mut rest, mut count) = (format.as_str(), 0);
    while let Some((text, tail)) = rest.split_once('%') {
        machine.host.print(text);
        let lengths = tail.trim_start_matches(|next| "-+ #.0123456789".contains(next));
        let from_letter = lengths.trim_start_matches(['h', 'l']);
        let length = &lengths[..lengths.len() - from_letter.len()];
        let (size, is_float) = match (length, from_letter.chars().next()) {
            ("", Some('%')) => (0, false),
            ("" | "h", Some('d' | 'i' | 'u' | 'o' | 'x' | 'X')) | ("", Some('c')) => (4, false),
            ("l" | "ll", Some('d' | 'i' | 'u' | 'o' | 'x' | 'X')) => (8, false),
            ("" | "l", Some('e' | 'E' | 'f' | 'g' | 'G' | 'a' | 'A')) => (8, true),
            _ => return Err(Error::Unsupported(format!("the format {format:?}")).into()),
        };
        let conversion = &rest[text.len()..rest.len() - from_letter.len() + 1];
        rest = &from_letter[1..];
        if size == 0 {
            machine.host.print("%");
            continue;
        }
        let address = next.checked_next_multiple_of(size).unwrap_or(0);
        let bits = machine.load(Space::Generic, address, size as usize)?;
        (next, count) = (address.wrapping_add(size), count + 1);
        let number = if is_float { Printed::Float(f64::from_bits(bits)) } else { Printed::Integer(bits) };
        machine.host.print_number(conversion, number);
    }
    machine.host.print(rest);
    Ok(count)
}
