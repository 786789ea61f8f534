//! Appends ops to a block.

use mlir_hunt_ir::{Attribute, Block, Module, Op, Type, Value};
use mlir_hunt_ops::index::IndexCmpPredicate;
use mlir_hunt_ops::{arith, index, scf};

pub struct Writer<'m> {
    module: &'m mut Module,
    ops: Vec<Op>,
}

/// Takes an element's indices and the value that is carried along, and gives the next.
type Visit<'v> = &'v mut dyn FnMut(&mut Writer, &[Value], Value) -> Value;

impl Writer<'_> {
    pub fn block(module: &mut Module, types: &[Type], build: impl FnOnce(&mut Writer, &[Value])) -> Block {
        let arguments = Vec::from_iter(types.iter().map(|ty| module.new_value(ty.clone())));
        let mut writer = Writer { module, ops: Vec::new() };
        build(&mut writer, &arguments);
        Block { arguments, ops: writer.ops }
    }

    pub fn inner_block(&mut self, types: &[Type], build: impl FnOnce(&mut Writer, &[Value])) -> Block {
        Writer::block(self.module, types, build)
    }

    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(value).clone()
    }

    pub fn emit_all(&mut self, op: impl Into<Op>, types: &[Type]) -> Vec<Value> {
        let results = Vec::from_iter(types.iter().map(|ty| self.module.new_value(ty.clone())));
        self.ops.push(op.into().with_results(&results));
        results
    }

    pub fn emit(&mut self, op: impl Into<Op>, ty: &Type) -> Value {
        self.emit_all(op, std::slice::from_ref(ty))[0]
    }

    pub fn effect(&mut self, op: impl Into<Op>) {
        self.emit_all(op, &[]);
    }

    pub fn compute(&mut self, name: &str, operands: &[Value], ty: &Type) -> Value {
        self.emit(Op::new(name).with_operands(operands), ty)
    }

    /// A scalar, or a splat.
    pub fn constant(&mut self, bits: u64, ty: &Type) -> Value {
        let value = Attribute::from_bits(bits, ty).expect("only numbers are given to it");
        self.emit(arith::Constant::build().value(value), ty)
    }

    pub fn index(&mut self, number: i64) -> Value {
        self.emit(index::Constant::build().value(number), &Type::Index)
    }

    /// An op of `index`, with a constant on its right.
    pub fn index_op(&mut self, name: &str, left: Value, right: i64) -> Value {
        let right = self.index(right);
        self.compute(name, &[left, right], &Type::Index)
    }

    /// `total * factor + term`.
    pub fn mix(&mut self, total: Value, factor: i64, term: Value) -> Value {
        let scaled = self.index_op(index::Mul::NAME, total, factor);
        self.compute(index::Add::NAME, &[scaled, term], &Type::Index)
    }

    /// Loops over all indices below `sizes` that begin with `outer`, and carries an index along.
    pub fn for_each(&mut self, sizes: &[Value], outer: &[Value], initial: Value, visit: Visit) -> Value {
        let Some((&size, inner)) = sizes.split_first() else { return visit(self, outer, initial) };
        let (types, zero) = ([Type::Index, Type::Index], self.index(0));
        let before = self.inner_block(&types, |writer, arguments| {
            let goes_on = writer.emit(
                index::Cmp::build().pred(IndexCmpPredicate::Slt).lhs(arguments[0]).rhs(size),
                &Type::I1,
            );
            writer.effect(scf::Condition::build().condition(goes_on).args(arguments));
        });
        let after = self.inner_block(&types, |writer, arguments| {
            let carried = writer.for_each(inner, &[outer, &arguments[..1]].concat(), arguments[1], visit);
            let next = writer.index_op(index::Add::NAME, arguments[0], 1);
            writer.effect(scf::Yield::build().yielded(&[next, carried]));
        });
        self.emit_all(scf::While::build().inits(&[zero, initial]).before(before).after(after), &types)[1]
    }
}
