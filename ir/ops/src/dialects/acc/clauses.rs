//! Reading, adding and removing clauses.

use std::ops::Range;

use mlir_hunt_ir::{Attribute, Op, Type, Value};

use super::DeviceType;
use super::groups::{Group, companions, layout};
use crate::Keyword;

pub trait Clauses: Sized {
    /// The groups that this op can have.
    fn groups(&self) -> &'static [Group];
    /// The operands of a group, for all device types.
    fn group(&self, group: Group) -> &[Value];
    fn first(&self, group: Group) -> Option<Value> {
        self.group(group).first().copied()
    }
    /// The operands of the clause that applies to our device. A bare keyword has none.
    fn clause(&self, group: Group) -> Option<&[Value]>;

    /// Adds a clause for one device type. With no operands, it is the bare keyword.
    fn with_for(self, device: DeviceType, group: Group, operands: &[Value]) -> Self;
    /// Adds a clause for any device.
    fn with(self, group: Group, operands: &[Value]) -> Self {
        self.with_for(DeviceType::None, group, operands)
    }

    /// Removes the group's clauses for all device types.
    fn without(self, group: Group) -> Self;
}

fn range_of(op: &Op, group: Group) -> Option<Range<usize>> {
    match layout(&op.name) {
        [only] => (*only == group).then_some(0..op.operands.len()),
        groups => op.segment_ranges().nth(groups.iter().position(|&other| other == group)?),
    }
}

fn set_group(mut op: Op, group: Group, operands: &[Value]) -> Op {
    let groups: Vec<Vec<Value>> = (op.groups().iter())
        .map(|&other| if other == group { operands } else { op.group(other) }.to_vec())
        .collect();
    if groups.len() > 1 {
        return op.with_segments(&groups.iter().map(Vec::as_slice).collect::<Vec<_>>());
    }
    op.operands = groups.concat();
    op
}

fn with_item(op: Op, list: &str, item: Attribute) -> Op {
    let mut items = op.attribute(list).and_then(Attribute::as_array).unwrap_or_default().to_vec();
    items.push(item);
    op.with_property(list, Attribute::Array(items))
}

pub(super) fn position_of(op: &Op, list: &str, device: DeviceType) -> Option<usize> {
    op.attribute(list)?.as_array()?.iter().position(|item| DeviceType::decode(item) == Some(device))
}

/// Where the operands of the clause at `position` lie in their group.
pub(super) fn span(op: &Op, group: Group, position: usize) -> Option<Range<usize>> {
    match op.attribute(companions(&op.name, group).lengths).and_then(Attribute::as_integers) {
        Some(lengths) => {
            let start = lengths.get(..position)?.iter().sum::<i64>() as usize;
            Some(start..start + *lengths.get(position)? as usize)
        }
        None => Some(position..position + 1),
    }
}

impl Clauses for Op {
    fn groups(&self) -> &'static [Group] {
        layout(&self.name)
    }

    fn group(&self, group: Group) -> &[Value] {
        range_of(self, group).and_then(|range| self.operands.get(range)).unwrap_or_default()
    }

    fn clause(&self, group: Group) -> Option<&[Value]> {
        let (names, operands) = (companions(&self.name, group), self.group(group));
        if names.device_types.is_empty() {
            return (!operands.is_empty() || self.attribute(names.keyword).is_some()).then_some(operands);
        }
        DeviceType::OWN.into_iter().find_map(|device| match position_of(self, names.device_types, device) {
            Some(position) => {
                let has_device_number = self.attribute("hasWaitDevnum").filter(|_| group == Group::Wait);
                let skipped =
                    has_device_number.and_then(|flags| flags.as_array()?.get(position)?.as_integer());
                operands.get(span(self, group, position)?)?.get(usize::from(skipped.unwrap_or(0) != 0)..)
            }
            None => position_of(self, names.bare, device).map(|_| &[][..]),
        })
    }

    fn with_for(self, device: DeviceType, group: Group, operands: &[Value]) -> Self {
        let (names, all) = (companions(&self.name, group), [self.group(group), operands].concat());
        let mut op = set_group(self, group, &all);
        match (operands, names.device_types) {
            ([], _) if !names.keyword.is_empty() => return op.with_property(names.keyword, Attribute::Unit),
            ([], _) if !names.bare.is_empty() => return with_item(op, names.bare, device.encode()),
            ([], _) | (_, "") => return op,
            _ => op = with_item(op, names.device_types, device.encode()),
        }
        if !names.lengths.is_empty() {
            let earlier = op.attribute(names.lengths).and_then(Attribute::as_integers).unwrap_or_default();
            let lengths = [earlier, &[operands.len() as i64]].concat();
            op = op.with_property(names.lengths, Attribute::IntegerArray(lengths, 32));
        }
        if group == Group::Wait { with_item(op, names.other, Attribute::Integer(0, Type::I1)) } else { op }
    }

    fn without(self, group: Group) -> Self {
        let (names, mut op) = (companions(&self.name, group), set_group(self, group, &[]));
        for name in [names.device_types, names.lengths, names.bare, names.keyword, names.other] {
            op.properties.remove(name);
        }
        op
    }
}

#[cfg(test)]
mod tests {
    use mlir_hunt_ir::Module;

    use super::*;
    use crate::acc::{Parallel, new_op};

    #[test]
    fn the_clause_for_our_device_overrides_the_general_one() {
        let mut module = Module::default();
        let [a, b, c] = [(); 3].map(|()| module.new_value(Type::I32));
        let general =
            new_op(Parallel::NAME).with_for(DeviceType::Radeon, Group::Wait, &[c]).with(Group::Wait, &[a, b]);
        assert_eq!(general.clause(Group::Wait), Some(&[a, b][..]));
        let specific = general.with(Group::Async, &[c]).with_for(DeviceType::Nvidia, Group::Wait, &[]);
        assert_eq!(specific.clause(Group::Wait), Some(&[][..]));
        let plain = specific.without(Group::Wait);
        assert_eq!((plain.clause(Group::Wait), &plain.operands), (None, &vec![c]));
    }
}
