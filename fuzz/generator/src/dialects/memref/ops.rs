//! Single ops, for the core and for other dialects. The caller sees to it that they do not race.

use mlir_hunt_ir::{Attribute, Op, Type, Value};
use mlir_hunt_ops::arith::AtomicRMWKind;
use mlir_hunt_ops::memref;

use super::fixed_type;
use crate::Generator;
use crate::base::Globals;

pub fn allocation(is_on_stack: bool, dynamic_sizes: &[Value]) -> Op {
    memref::Allocation::build(if is_on_stack { memref::Alloca::NAME } else { memref::Alloc::NAME })
        .dynamic_sizes(dynamic_sizes)
        .finish()
}

pub fn get_global(name: &str) -> Op {
    memref::GetGlobal::build().name(name).finish()
}

impl Generator<'_, '_> {
    pub fn load(&mut self, memref: Value, indices: &[Value]) -> Value {
        let element =
            self.module.type_of(memref).shaped().expect("only a memref is loaded from").element.clone();
        self.emit_one(memref::Load::build().memref(memref).indices(indices), &element)
    }

    pub fn store(&mut self, value: Value, memref: Value, indices: &[Value]) {
        self.emit(memref::Store::build().value(value).memref(memref).indices(indices), &[]);
    }

    /// Returns what the element held.
    pub fn atomic_rmw(
        &mut self,
        kind: AtomicRMWKind,
        value: Value,
        memref: Value,
        indices: &[Value],
    ) -> Value {
        self.emit_one(
            memref::AtomicRMW::build().kind(kind).value(value).memref(memref).indices(indices),
            &self.type_of(value),
        )
    }

    pub fn copy(&mut self, source: Value, target: Value) {
        self.emit(memref::Copy::build().source(source).target(target), &[]);
    }

    pub fn dealloc(&mut self, memref: Value) {
        self.emit(memref::Dealloc::build().memref(memref), &[]);
    }

    pub fn add_global(&mut self, name: &str, ty: &Type, elements: Vec<u64>, is_constant: bool) {
        let shaped = ty.shaped().expect("a global is a memref").clone();
        let global = memref::Global::build()
            .sym_name(name)
            .ty(ty.clone())
            .initial_value(Attribute::Dense(elements.into(), Type::Tensor(shaped.into())))
            .constant(is_constant)
            .sym_visibility(is_constant.then_some("private"));
        self.module.push(global.finish());
        self.emitted += 1;
    }
}

impl Globals for Generator<'_, '_> {
    fn add_scalar_global(&mut self, name: &str, bits: u64, ty: &Type) {
        self.add_global(name, &fixed_type(&[], ty, None), vec![bits], false);
    }

    fn load_global(&mut self, name: &str, ty: &Type) -> Value {
        let global = self.emit_one(get_global(name), &fixed_type(&[], ty, None));
        self.load(global, &[])
    }

    fn add_atomically(&mut self, name: &str, term: Value) {
        let global = self.emit_one(get_global(name), &fixed_type(&[], &self.type_of(term), None));
        self.atomic_rmw(AtomicRMWKind::Addi, term, global, &[]);
    }
}
