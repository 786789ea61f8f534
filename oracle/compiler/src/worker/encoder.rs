//! Takes [snapshots](crate::snapshot) of a module, through MLIR's C API.

use std::ffi::c_void;
use std::iter::successors;

use mlir_sys as sys;
use rustc_hash::FxHashMap;

use super::api;
use super::mlir::{Module, text_from, text_of};
use crate::snapshot::Snapshot;

/// Numbers things by their addresses, in the order in which they are met.
#[derive(Default)]
struct Numbering(FxHashMap<*const c_void, u32>);

impl Numbering {
    fn of(&mut self, address: *const c_void, introduce: impl FnOnce()) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(address).or_insert_with(|| {
            introduce();
            next
        })
    }
}

/// For one case. Its context interns names, types and attributes, and frees none.
#[derive(Default)]
pub struct Encoder {
    names: Numbering,
    attributes: Numbering,
    values: Numbering,
    snapshot: Snapshot,
}

impl Encoder {
    /// The module must have been verified.
    pub fn take(&mut self, module: &Module) -> Snapshot {
        self.values.0.clear();
        // SAFETY: the module is alive, and so is all that it holds.
        unsafe { self.op(module.op(), &Numbering::default()) };
        std::mem::take(&mut self.snapshot)
    }

    fn write(&mut self, number: u32) {
        self.snapshot.shape.root.push(number);
    }

    fn list<T>(&mut self, items: impl Iterator<Item = T>, write: impl Fn(&mut Self, T)) {
        let length = self.snapshot.shape.root.len();
        self.write(0);
        for item in items {
            self.snapshot.shape.root[length] += 1;
            write(self, item);
        }
    }

    /// `siblings` are the blocks of its region.
    unsafe fn op(&mut self, op: sys::MlirOperation, siblings: &Numbering) {
        // SAFETY: the op is alive, and each position is below the count that MLIR gives.
        unsafe {
            self.name(api::mlirOperationGetName(op));
            self.list(0..api::mlirOperationGetNumOperands(op), |it, at| {
                it.value(api::mlirOperationGetOperand(op, at))
            });
            self.list(0..api::mlirOperationGetNumResults(op), |it, at| {
                it.value(api::mlirOperationGetResult(op, at))
            });
            self.list(0..api::mlirOperationGetNumSuccessors(op), |it, at| {
                it.write(siblings.0[&api::mlirOperationGetSuccessor(op, at).ptr.cast_const()])
            });
            // Without these, the probe of the library finds its snapshots wanting, and text takes their place.
            match (api::optional().mlirOperationGetNumAttributes, api::optional().mlirOperationGetAttribute) {
                (Some(count), Some(get)) => {
                    self.list(0..count(op), |it, at| it.named_attribute(op, get(op, at)))
                }
                _ => self.write(0),
            }
            self.list(0..api::mlirOperationGetNumRegions(op), |it, at| {
                it.region(api::mlirOperationGetRegion(op, at))
            });
        }
    }

    unsafe fn region(&mut self, region: sys::MlirRegion) {
        // SAFETY: the region is alive, and each list is followed only up to its null.
        unsafe {
            let some_block = |block: sys::MlirBlock| (!block.ptr.is_null()).then_some(block);
            let some_op = |op: sys::MlirOperation| (!op.ptr.is_null()).then_some(op);
            let first = some_block(api::mlirRegionGetFirstBlock(region));
            let blocks = successors(first, |&block| some_block(api::mlirBlockGetNextInRegion(block)));
            let siblings = Numbering(blocks.clone().map(|block| block.ptr.cast_const()).zip(0..).collect());
            self.list(blocks, |it, block| {
                it.list(0..api::mlirBlockGetNumArguments(block), |it, at| {
                    it.value(api::mlirBlockGetArgument(block, at))
                });
                let first = some_op(api::mlirBlockGetFirstOperation(block));
                let ops = successors(first, |&op| some_op(api::mlirOperationGetNextInBlock(op)));
                it.list(ops, |it, op| it.op(op, &siblings));
            });
        }
    }

    unsafe fn name(&mut self, name: sys::MlirIdentifier) {
        // SAFETY: the name is alive.
        let number = self.names.of(name.ptr, || self.snapshot.new_names.push(unsafe { text_of(name) }));
        self.write(number);
    }

    unsafe fn named_attribute(
        &mut self,
        op: sys::MlirOperation,
        sys::MlirNamedAttribute { name, attribute }: sys::MlirNamedAttribute,
    ) {
        // SAFETY: the op and its attribute are alive.
        unsafe {
            self.name(name);
            let number = self.attributes.of(attribute.ptr, || {
                let text = text_from(|callback, data| api::mlirAttributePrint(attribute, callback, data));
                self.snapshot.new_attributes.push(text);
            });
            self.write(number);
            let discardable =
                api::mlirOperationGetDiscardableAttributeByName(op, api::mlirIdentifierStr(name));
            self.write((!discardable.ptr.is_null()).into());
        }
    }

    unsafe fn value(&mut self, value: sys::MlirValue) {
        // SAFETY: the value is alive.
        let number = self.values.of(value.ptr, || unsafe {
            let ty = api::mlirValueGetType(value);
            self.snapshot.shape.value_types.push(self.attributes.of(ty.ptr, || {
                let text = text_from(|callback, data| api::mlirTypePrint(ty, callback, data));
                self.snapshot.new_attributes.push(text);
            }));
        });
        self.write(number);
    }
}
