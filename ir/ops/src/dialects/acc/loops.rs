//! What the clauses of an `acc.loop` say of its iterations.

use mlir_hunt_ir::{Op, Value};

use super::clauses::{position_of, span};
use super::{Clauses, DeviceType, GangArgType, Group, Loop};
use crate::OpExt;
use crate::kinds::{Each, Kind};

/// A level of parallelism, from the finest to the coarsest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Vector,
    Worker,
    /// With its dimension, from 0 to 2.
    Gang(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sharing {
    /// Whether the program promises that no iteration depends on another.
    pub is_independent: bool,
    /// Those that the loop names, from the coarsest to the finest. A `seq` loop has none.
    pub levels: Vec<Level>,
}

impl Sharing {
    /// `None` if the loop's `gang(dim:)` is not 1, 2 or 3 by `constant`.
    pub fn of(op: &Op, constant: impl FnOnce(Value) -> Option<i64>) -> Option<Self> {
        let mode_for = |device| {
            ["seq", "independent", "auto_"].into_iter().find(|mode| position_of(op, mode, device).is_some())
        };
        let mode = DeviceType::OWN.into_iter().find_map(mode_for);
        let dimension = gang_dimension(op).map_or(Some(1), constant).filter(|dim| (1..=3).contains(dim))?;
        let levels = [
            (Group::Gang, Level::Gang(dimension as usize - 1)),
            (Group::Worker, Level::Worker),
            (Group::Vector, Level::Vector),
        ];
        let named =
            levels.into_iter().filter(|&(group, _)| mode != Some("seq") && op.clause(group).is_some());
        Some(Self {
            is_independent: mode == Some("independent"),
            levels: named.map(|(_, level)| level).collect(),
        })
    }

    /// The dimension of gangs among which the iterations are shared out. An independent loop that could have a `gang`
    /// clause is treated as if it had one, unless it is in a routine. `outer` is the finest level that is in use.
    pub fn gangs(&self, op: &Op, outer: Option<Level>, is_orphan: bool) -> Option<usize> {
        let names_gang = |inner: &Op| inner.isa::<Loop>() && inner.clause(Group::Gang).is_some();
        match self.levels.first() {
            _ if !self.is_independent => None,
            Some(&Level::Gang(dimension)) => Some(dimension),
            _ if is_orphan || outer.is_some_and(|outer| outer <= Level::Gang(0)) => None,
            _ => (!op.walk().any(names_gang)).then_some(0),
        }
    }
}

const GANG_ARGUMENT_KINDS: &str = "gangOperandsArgType";

fn gang_dimension(op: &Op) -> Option<Value> {
    let kinds = Each::<GangArgType>::read(op.attribute(GANG_ARGUMENT_KINDS))?;
    let own =
        DeviceType::OWN.into_iter().find_map(|device| position_of(op, "gangOperandsDeviceType", device))?;
    let position =
        span(op, Group::Gang, own)?.find(|&position| kinds.get(position) == Some(&GangArgType::Dim))?;
    op.group(Group::Gang).get(position).copied()
}

/// Says what each operand of a loop's `gang` clauses is.
pub fn with_gang_argument_kinds(op: Op, kinds: &[GangArgType]) -> Op {
    Each::write(kinds).into_iter().fold(op, |op, kinds| op.with_property(GANG_ARGUMENT_KINDS, kinds))
}
