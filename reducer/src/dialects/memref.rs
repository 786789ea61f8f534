//! `memref`.

use mlir_hunt_ir::{Attribute, Module, Shaped, Type, Value};
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::memref::{AtomicRMW, GetGlobal, Global, Load, Store};

use crate::dialect::Dialect;
use crate::edit::StandIn;

pub const DIALECT: Dialect = Dialect {
    namespace: "memref",
    hidden_constant: Some(load_from_global),
    has_open_regions: true,
    has_effect: |op| op.isa::<AtomicRMW>(),
    stored_value: |op| op.view().map(Store::value).or_else(|| op.view().map(AtomicRMW::value)),
    ..Dialect::DEFAULT
};

fn load_from_global(module: &mut Module, bits: u64, result: Value) -> Option<StandIn> {
    let shaped = Shaped::new([], module.type_of(result).clone());
    let initial = Attribute::from_bits(bits, &Type::Tensor(shaped.clone().into()))?;
    let (name, ty) = (format!("opaque{}", result.index()), Type::MemRef(shaped.into()));
    let memref = module.new_value(ty.clone());
    Some(StandIn {
        ops: vec![
            GetGlobal::build().name(&*name).results(&[memref]).finish(),
            Load::build().memref(memref).results(&[result]).finish(),
        ],
        globals: vec![Global::build().sym_name(&*name).ty(ty).initial_value(initial).finish()],
    })
}
