//! `acc`.
//!
//! Most of its ops take the same clauses in different places, and some clauses once for each type of device. So beside the
//! views, [`Clauses`] reads and writes a clause of any op.

mod clauses;
mod drift;
mod groups;
mod loops;
mod ops;
mod recipes;

use mlir_hunt_ir::{Attribute, Op, Region, Type};

pub use self::clauses::Clauses;
pub use self::groups::Group;
pub use self::loops::{Level, Sharing, with_gang_argument_kinds};
pub use self::ops::*;
pub use self::recipes::Recipe;
use crate::{Dialect, Flags, Keyword, OpExt, View};

pub const DIALECT: Dialect = Dialect { namespace: "acc", ops: &[ops::OPS], drift: &[drift::DRIFT] };

/// The groups that give a gang or a thread its own copy of a variable.
pub const PRIVATISING: [Group; 3] = [Group::Private, Group::Firstprivate, Group::Reduction];

/// The attribute with which a `declare` directive marks the op of a variable.
pub const DECLARE: &str = "acc.declare";
/// The attribute with which a function names its `acc.routine`s.
pub const ROUTINE_INFO: &str = "acc.routine_info";
/// The attribute of the copy of a routine that a pass has made for the device.
pub const SPECIALIZED_ROUTINE: &str = "acc.specialized_routine";

pub fn bounds_type() -> Type {
    Type::opaque("!acc.data_bounds_ty")
}

pub fn declare_token_type() -> Type {
    Type::opaque("!acc.declare_token")
}

/// An op without operands and regions, with the segment sizes that it needs, for [`Clauses`] to fill.
pub fn new_op(name: &str) -> Op {
    match groups::layout(name) {
        [] | [_] => Op::new(name),
        groups => Op::new(name).with_segments(&vec![&[][..]; groups.len()]),
    }
}

pub fn is_compute(op: &Op) -> bool {
    op.isa::<Compute>()
}

/// Whether it is the half of a data clause that stands before its construct.
pub fn is_entry(op: &Op) -> bool {
    op.isa::<DataEntry>()
}

/// Whether it is the half of a data clause that stands after its construct.
pub fn is_exit(op: &Op) -> bool {
    op.isa::<CopyingExit>() || op.isa::<PlainExit>()
}

/// The region of a compute or data construct, or of a loop.
pub fn body(construct: &Op) -> Option<&Region> {
    construct.regions.first()
}

/// What `default(…)` says, on a compute or data construct.
pub fn default_clause(construct: &Op) -> Option<ClauseDefaultValue> {
    ClauseDefaultValue::decode(construct.attribute("defaultAttr")?)
}

/// The clause that an entry or exit op is half of, if it says.
pub fn data_clause(op: &Op) -> Option<DataClause> {
    DataClause::decode(op.attribute("dataClause")?)
}

/// Whether an entry or exit op has this modifier, by itself or as part of its clause.
pub fn has_modifier(op: &Op, modifier: DataClauseModifier) -> bool {
    Flags::of(op.attribute("modifiers")).contains(modifier)
        || data_clause(op)
            .is_some_and(|clause| clause.keyword().rsplit('_').next() == Some(modifier.keyword()))
}

/// Whether an entry or exit op uses the structured count, and not the dynamic one.
pub fn is_structured(op: &Op) -> bool {
    op.attribute("structured").is_none_or(|flag| flag.as_integer() != Some(0))
}

/// The clause of the `declare` directive that a variable's op is marked with.
pub fn declared_clause(variable: &Op) -> Option<DataClause> {
    variable.attribute(DECLARE)?.keywords().find_map(DataClause::named)
}

pub fn set_declared_clause(variable: &mut Op, clause: DataClause) {
    let text = format!("#acc.declare<dataClause = {}>", clause.keyword());
    variable.attributes.set(DECLARE, Attribute::opaque(&text));
}

/// The first `acc.routine` that a function names.
pub fn routine_name(function: &Op) -> Option<&str> {
    Some(function.attribute(ROUTINE_INFO)?.keywords().next()?.trim_matches(['[', ']', '@']))
}

pub fn set_routine_name(function: &mut Op, routine: &str) {
    function.attributes.set(ROUTINE_INFO, Attribute::opaque(&format!("#acc.routine_info<[@{routine}]>")));
}

impl<'a> Routine<'a> {
    /// The function that it is bound to on our device.
    pub fn bound_name(self) -> Option<&'a str> {
        [
            (self.bind_id_name(), self.bind_id_name_device_type()),
            (self.bind_str_name(), self.bind_str_name_device_type()),
        ]
        .into_iter()
        .find_map(|(names, devices)| names?.get(DeviceType::own_position(&devices?)?)?.as_str())
    }
}

impl DeviceType {
    /// Those whose clauses apply to the one device that there is. An earlier one overrides a later one.
    pub const OWN: [Self; 3] = [Self::Nvidia, Self::Star, Self::None];

    /// Where a list has the one that applies to our device.
    pub fn own_position(devices: &[Self]) -> Option<usize> {
        Self::OWN.iter().find_map(|own| devices.iter().position(|device| device == own))
    }
}

/// The entry op among `siblings` that puts on the device the variable which `entry` only asks to be present there.
pub fn provider_of<'o>(entry: &Op, siblings: &[&'o Op]) -> Option<&'o Op> {
    let variable = DataEntry::of(entry).filter(|_| entry.isa::<Present>() || entry.isa::<NoCreate>())?.var();
    let provides = |other: &&Op| {
        (other.isa::<Copyin>() || other.isa::<Create>()) && other.first(Group::Var) == Some(variable)
    };
    siblings.iter().copied().find(provides)
}

/// Whether a variable's op is marked by a `declare` directive.
pub fn is_declared(variable: &Op) -> bool {
    variable.attribute(DECLARE).is_some()
}

/// Whether a compute construct is combined with its loop.
pub fn is_combined(construct: &Op) -> bool {
    construct.view().is_some_and(Compute::combined)
}

pub fn has_if_present(op: &Op) -> bool {
    op.view().is_some_and(Update::if_present) || op.view().is_some_and(HostData::if_present)
}

/// The attributes of clauses and directives that have no operands. Each set means something only as a whole.
pub const OPTIONAL_ATTRIBUTES: [&[&str]; 9] = [
    &["collapse", "collapseDeviceType"],
    &["combined"],
    &["inclusiveUpperbound"],
    &["defaultAttr"],
    &["finalize"],
    &["ifPresent"],
    &[ROUTINE_INFO],
    &[DECLARE],
    &["bindStrName", "bindStrNameDeviceType"],
];

/// Where an atomic op has the operand of its `if` clause.
pub fn atomic_condition_position(op: &Op) -> Option<usize> {
    crate::definition(&op.name).filter(|_| op.isa::<AnyAtomic>())?.operand_range(op, "if_cond")?.next()
}

/// Sets the region of a compute or data construct, or of a loop.
pub fn with_body(mut construct: Op, body: Region) -> Op {
    construct.regions = vec![body];
    construct
}
