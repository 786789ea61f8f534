//! Carries a module from the linked MLIR to another version, and back.
//!
//! Neither form is enough alone. Generic form changes more often, and its enums are numbers that may shift, and MLIR drops a
//! property that it does not know without a word. Custom syntax changes less, but some printers lose things. So each crossing is checked.

use mlir_hunt_ir::{Module, Op};

use super::batch::Snapshot;
use crate::linked::Linked;
use crate::protocol::{Failure, Form};

/// A program, as the linked MLIR has it.
#[derive(Clone)]
pub struct Native {
    pub generic: String,
    pub custom: String,
    pub located: String,
}

/// The toolchain's module in the linked MLIR's generic form.
#[derive(Clone)]
pub struct Reading {
    pub generic: String,
    /// Whether something may have been lost on the way, such as a property that the interpreter would not heed.
    pub is_doubtful: bool,
}

/// `None` if the linked MLIR cannot read it.
fn reprint(linked: &mut Linked, source: &[u8]) -> Result<Option<(String, Module)>, Failure> {
    match linked.load(source).and_then(|()| linked.print(Form::Generic)) {
        Ok(generic) => Ok(generic.parse().ok().map(|module| (generic, module))),
        Err(failure @ Failure::Broken(_)) => Err(failure),
        Err(_) => Ok(None),
    }
}

/// `None` if only the toolchain can tell what the source means.
pub fn native(linked: &mut Linked, source: &[u8]) -> Result<Option<Native>, Failure> {
    let Some((generic, module)) = reprint(linked, source)? else { return Ok(None) };
    let written = str::from_utf8(source).ok().and_then(|text| text.parse::<Module>().ok());
    if written.is_some_and(|written| pairs(&written, &module).any(|(old, new)| loses_a_property(old, new))) {
        return Ok(None);
    }
    let (located, custom) = (linked.print(Form::Located)?, linked.print(Form::Custom));
    // Debug information is in the locations.
    let custom = custom.ok().filter(|_| !located.contains("#llvm.di_")).unwrap_or_else(|| located.clone());
    Ok(Some(Native { generic, custom, located }))
}

/// `None` if the linked MLIR cannot read the toolchain's module, or would take it for something else.
pub fn read(
    linked: &mut Linked,
    generic: &str,
    custom: impl FnOnce() -> Option<String>,
    is_same_release: bool,
) -> Result<Option<Reading>, Failure> {
    let Ok(theirs) = generic.parse::<Module>() else { return Ok(None) };
    let as_it_is =
        reprint(linked, generic.as_bytes())?.filter(|(_, ours)| theirs.first_difference(ours).is_none());
    let as_it_is = as_it_is.map(|(generic, _)| Reading { generic, is_doubtful: !is_same_release });
    if as_it_is.is_some() && is_same_release {
        return Ok(as_it_is);
    }
    let Some((generic, ours)) = custom().map_or(Ok(None), |custom| reprint(linked, custom.as_bytes()))?
    else {
        return Ok(as_it_is);
    };
    let outline =
        |module: &Module| module.ops().map(|op| (op.name.clone(), op.operands.len())).collect::<Vec<_>>();
    Ok(match as_it_is {
        // Custom syntax is asked only what the numbers mean.
        Some(reading) if !pairs(&theirs, &ours).any(|(theirs, ours)| renumbers(theirs, ours)) => {
            Some(Reading { is_doubtful: false, ..reading })
        }
        as_it_is if outline(&theirs) != outline(&ours) => as_it_is,
        as_it_is => {
            let is_doubtful = pairs(&theirs, &ours).any(|(theirs, ours)| {
                demoted_property(theirs, ours).is_some()
                    || as_it_is.is_some() && loses_a_property(theirs, ours)
            });
            Some(Reading { generic, is_doubtful })
        }
    })
}

/// How the toolchain has misread a program that it accepted.
pub fn misreading(program: &Native, snapshot: &Snapshot, reading: Option<Reading>) -> Option<String> {
    if snapshot.generic.trim_end() == program.generic.trim_end() {
        return None;
    }
    let modules = reading.and_then(|reading| {
        let [meant, theirs, back] =
            [&program.generic, &snapshot.generic, &reading.generic].map(|it| it.parse::<Module>().ok());
        Some((meant?, theirs?, back?))
    });
    let Some((meant, theirs, back)) = modules else {
        return Some("what it prints of the program cannot be read back".to_owned());
    };
    let unknown = pairs(&meant, &theirs).find_map(|(meant, theirs)| {
        demoted_property(meant, theirs).map(|name| format!("its `{}` has no `{name}`", meant.name))
    });
    meant.first_difference(&back).or(unknown)
}

fn pairs<'m>(first: &'m Module, second: &'m Module) -> impl Iterator<Item = (&'m Op, &'m Op)> {
    first.ops().zip(second.ops())
}

fn renumbers(old: &Op, new: &Op) -> bool {
    let number = |op: &Op, name| op.attribute(name)?.as_integer();
    old.properties
        .iter()
        .any(|(name, _)| number(old, name).zip(number(new, name)).is_some_and(|(a, b)| a != b))
}

fn loses_a_property(old: &Op, new: &Op) -> bool {
    old.properties.iter().any(|(name, _)| new.attribute(name).is_none())
}

/// An op keeps what it does not know as a discardable attribute, which means nothing to it.
fn demoted_property<'o>(knowing: &'o Op, other: &Op) -> Option<&'o str> {
    knowing.properties.iter().map(|(name, _)| name).find(|name| other.attributes.get(name).is_some())
}
