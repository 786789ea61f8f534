//! The few primitive changes that all passes are written in, and how a set of them makes a candidate.

mod apply;
mod repair;
mod stand_ins;

use mlir_hunt_ir::{Attribute, Op, Retyping, Type, Value};

pub use self::apply::apply;
pub use self::stand_ins::{StandIn, StandIns};
use crate::analysis::Site;

/// Changes that make sense only together.
pub type Edit = Vec<Change>;

type BuildOp = Box<dyn Fn(&[Value]) -> Op>;

/// A change need not care for the users of what it removes: [`repair`] does. Positions are those that things have
/// before any change.
pub enum Change {
    /// Puts these ops in place of one.
    Splice(Site, Vec<Op>),
    /// See [`Self::build`].
    Build(Site, Vec<Type>, BuildOp),
    /// See [`Self::update`].
    Update(Site, Box<dyn Fn(&mut Op)>),
    /// Puts the body of one of its regions, but for the terminator, in place of an op.
    Hoist(Site, usize),
    DropOperand(Site, usize),
    SetOperandToConstant(Site, usize, u64),
    /// Gives the op's region its own copy of a constant from outside.
    SinkConstant(Site, Op),
    DropRegion(Site, usize),
    DropSuccessor(Site, usize),
    /// From the list in the attribute of this name, or from the results of its map or set.
    DropEntry(Site, String, usize),
    /// An unused dimension or symbol of the map or set in the attribute of this name.
    DropMapInput(Site, String, usize),
    /// From a function's signature. If it has a block argument, that must be dropped too.
    DropParameter(Site, usize),
    /// From a function's signature.
    DropFunctionResult(Site, usize),
    /// Joins each block of the op's to its predecessor, where that is its only one and leads nowhere else.
    MergeBlocks(Site),
    /// A result or a block argument.
    DropValue(Value),
    Replace(Value, Value),
    DropModuleAttribute(String),
    Retype(Retyping),
    /// From the [struct](crate::interfaces::fields) with this text. No op may still reach into the field.
    DropField(String, usize),
    DropBlob(String),
    /// What [`repair`] is to give the users of missing values.
    Supply(StandIns),
    /// Keeps a constant that loses its last user.
    Keep(Value),
}

impl Change {
    pub fn erase(site: Site) -> Self {
        Self::Splice(site, Vec::new())
    }

    /// Puts in place of an op one that is built from new values of these types. Those that it only uses get stand-ins.
    pub fn build(site: Site, types: Vec<Type>, build: impl Fn(&[Value]) -> Op + 'static) -> Self {
        Self::Build(site, types, Box::new(build))
    }

    /// Changes an op in place, as other updates and dropped operands have left it. It must not add or remove regions.
    pub fn update(site: Site, update: impl Fn(&mut Op) + 'static) -> Self {
        Self::Update(site, Box::new(update))
    }

    pub fn drop_attribute(site: Site, name: &str) -> Self {
        let name = name.to_owned();
        Self::update(site, move |op| drop_attribute(op, &name))
    }

    pub fn set_attribute(site: Site, name: &str, value: Attribute) -> Self {
        let name = name.to_owned();
        Self::update(site, move |op| op.attribute_mut(&name).into_iter().for_each(|old| *old = value.clone()))
    }

    /// `None` for a change that is not to one op.
    fn site(&self) -> Option<Site> {
        match *self {
            Self::Splice(site, _)
            | Self::Build(site, ..)
            | Self::Update(site, _)
            | Self::Hoist(site, _)
            | Self::DropOperand(site, _)
            | Self::SetOperandToConstant(site, ..)
            | Self::SinkConstant(site, _)
            | Self::DropRegion(site, _)
            | Self::DropSuccessor(site, _)
            | Self::DropEntry(site, ..)
            | Self::DropMapInput(site, ..)
            | Self::DropParameter(site, _)
            | Self::DropFunctionResult(site, _)
            | Self::MergeBlocks(site) => Some(site),
            Self::DropValue(_)
            | Self::Replace(..)
            | Self::DropModuleAttribute(_)
            | Self::Retype(_)
            | Self::DropField(..)
            | Self::DropBlob(_)
            | Self::Supply(_)
            | Self::Keep(_) => None,
        }
    }
}

fn drop_attribute(op: &mut Op, name: &str) {
    op.properties.remove(name);
    op.attributes.remove(name);
}

/// Where a group that a view gives lies among `all` the op's operands, or regions.
pub fn positions<'a, T>(group: &'a [T], all: &'a [T]) -> impl Iterator<Item = usize> {
    group.iter().filter_map(|item| all.element_offset(item))
}
