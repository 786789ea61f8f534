//! How ops differ, or may differ, in other versions of MLIR.
//!
//! Nothing here has a version number. The compiler crate asks a build which of these hold for it.

use mlir_hunt_ir::Op;

use crate::DIALECTS;

pub enum Drift {
    /// An op that has not changed for long, to see whether a build has a dialect that programs are generated with. It stands
    /// in a function, and `%i` is an `index`.
    Probe(&'static str),
    /// Ops in custom syntax that every version should read, with as many operands and attributes as they can have. What
    /// a build makes of them tells how its generic form differs.
    Sample(&'static str),
    /// A property of later versions that only makes fewer programs defined. An interpreter that passes over it may miss a
    /// fault, and sees none that is not there.
    Promise {
        op: &'static str,
        property: &'static str,
    },
    Numbered(NumberedEnum),
    Rewritten(Rewrite),
}

/// An enum that generic form has as a bare number, which each version is free to choose.
pub struct NumberedEnum {
    /// For each case, a function in custom syntax with an op that has it. Its name is `@f`.
    pub samples: fn() -> Vec<String>,
    /// The ops and their properties. The first is that of the samples.
    pub users: &'static [(&'static str, &'static str)],
}

/// A change that goes too deep to be learnt from a sample. It applies if a build refuses the sample as it is, and takes it
/// once it is rewritten.
pub struct Rewrite {
    pub op: &'static str,
    /// In the reference's syntax.
    pub sample: &'static str,
    /// Both leave an op as it is, and return `None`, if the other side has no form for it.
    pub to_subject: fn(&mut Op) -> Option<()>,
    pub to_reference: fn(&mut Op) -> Option<()>,
}

impl Drift {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        DIALECTS.iter().flat_map(|dialect| dialect.drift).copied().flatten()
    }
}
