//! Appends ops to the block that is being built.

use mlir_hunt_ir::{Attribute, Block, Dim, Module, Op, Region, Type, Value};
use mlir_hunt_ops::{acc, arith, memref, scf};

use crate::Lowered;

pub struct Builder {
    /// Only for its table of types, until the ops are put into it.
    pub module: Module,
    pub ops: Vec<Op>,
}

/// A memref with its first indices. With all of them, it is one element.
pub struct Slice {
    pub memref: Value,
    pub indices: Vec<Value>,
}

impl Builder {
    /// The values of `source` stay valid in what it builds.
    pub fn new(source: &Module) -> Self {
        Self { module: source.clone(), ops: Vec::new() }
    }
}

impl Slice {
    pub fn whole(memref: Value) -> Self {
        Self { memref, indices: Vec::new() }
    }

    pub fn at(&self, index: Value) -> Self {
        Self { memref: self.memref, indices: [&self.indices[..], &[index]].concat() }
    }
}

pub trait Build: Sized {
    fn builder(&mut self) -> &mut Builder;

    fn type_of(&mut self, value: Value) -> Type {
        self.builder().module.type_of(value).clone()
    }

    fn new_value(&mut self, ty: Type) -> Value {
        self.builder().module.new_value(ty)
    }

    fn push(&mut self, op: impl Into<Op>) {
        self.builder().ops.push(op.into());
    }

    /// Gives the op one result.
    fn emit(&mut self, op: impl Into<Op>, ty: Type) -> Value {
        let result = self.new_value(ty);
        self.push(op.into().with_results(&[result]));
        result
    }

    fn integer(&mut self, value: i64, ty: Type) -> Value {
        self.emit(arith::Constant::build().value(Attribute::Integer(value.into(), ty.clone())), ty)
    }

    fn index(&mut self, value: i64) -> Value {
        self.integer(value, Type::Index)
    }

    /// `name` is that of an [`arith::IntegerBinary`].
    fn binary(&mut self, name: &str, lhs: Value, rhs: Value) -> Value {
        let ty = self.type_of(rhs);
        self.emit(arith::IntegerBinary::build(name).lhs(lhs).rhs(rhs), ty)
    }

    fn binary_with(&mut self, name: &str, lhs: Value, constant: i64) -> Value {
        let ty = self.type_of(lhs);
        let rhs = self.integer(constant, ty);
        self.binary(name, lhs, rhs)
    }

    fn add(&mut self, lhs: Value, rhs: Value) -> Value {
        self.binary(arith::AddI::NAME, lhs, rhs)
    }

    fn subtract(&mut self, lhs: Value, rhs: Value) -> Value {
        self.binary(arith::SubI::NAME, lhs, rhs)
    }

    fn multiply(&mut self, lhs: Value, rhs: Value) -> Value {
        self.binary(arith::MulI::NAME, lhs, rhs)
    }

    fn compare(&mut self, predicate: arith::CmpIPredicate, lhs: Value, rhs: Value) -> Value {
        self.emit(arith::CmpI::build().predicate(predicate).lhs(lhs).rhs(rhs), Type::I1)
    }

    fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        let ty = self.type_of(if_false);
        self.emit(arith::Select::build().condition(condition).true_value(if_true).false_value(if_false), ty)
    }

    /// Between `index` and an integer type, with the sign.
    fn cast(&mut self, value: Value, to: Type) -> Value {
        if self.type_of(value) == to { value } else { self.emit(arith::IndexCast::build().input(value), to) }
    }

    /// Returns the ops that `build` emits, for another place.
    fn detached<T>(&mut self, build: impl FnOnce(&mut Self) -> Lowered<T>) -> Lowered<(Vec<Op>, T)> {
        let outer = std::mem::take(&mut self.builder().ops);
        let built = build(self)?;
        Ok((std::mem::replace(&mut self.builder().ops, outer), built))
    }

    fn block(&mut self, arguments: &[Value], build: impl FnOnce(&mut Self) -> Lowered) -> Lowered<Block> {
        Ok(Block { arguments: arguments.to_vec(), ops: self.detached(build)?.0 })
    }

    /// A region for an op of `scf` without results.
    fn region(&mut self, arguments: &[Value], build: impl FnOnce(&mut Self) -> Lowered) -> Lowered<Region> {
        let mut block = self.block(arguments, build)?;
        block.ops.push(scf::Yield::build().finish());
        Ok(block.into())
    }

    /// Without a condition, the code always runs.
    fn if_then(&mut self, condition: Option<Value>, build: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        let Some(condition) = condition else { return build(self) };
        let then = self.region(&[], build)?;
        self.push(scf::If::build().condition(condition).then_region(then));
        Ok(())
    }

    fn for_loop(
        &mut self,
        [first, end, step]: [Value; 3],
        build: impl FnOnce(&mut Self, Value) -> Lowered,
    ) -> Lowered {
        let counter = self.new_value(Type::Index);
        let body = self.region(&[counter], |this| build(this, counter))?;
        self.push(scf::For::build().lower_bound(first).upper_bound(end).step(step).body(body));
        Ok(())
    }

    fn count_to(&mut self, end: Value, build: impl FnOnce(&mut Self, Value) -> Lowered) -> Lowered {
        let bounds = [self.index(0), end, self.index(1)];
        self.for_loop(bounds, build)
    }

    fn dims_of(&mut self, memref: Value) -> Vec<Dim> {
        self.type_of(memref).shaped().and_then(|shaped| shaped.dims.clone()).unwrap_or_default()
    }

    fn size_of(&mut self, memref: Value, dimension: usize) -> Value {
        if let Some(&Dim::Fixed(size)) = self.dims_of(memref).get(dimension) {
            return self.index(size as i64);
        }
        let dimension = self.index(dimension as i64);
        self.emit(memref::Dim::build().source(memref).index(dimension), Type::Index)
    }

    fn dynamic_sizes(&mut self, memref: Value) -> Vec<Value> {
        let dims = self.dims_of(memref).into_iter().enumerate().filter(|(_, dim)| *dim == Dim::Dynamic);
        dims.map(|(dimension, _)| self.size_of(memref, dimension)).collect()
    }

    fn load(&mut self, element: &Slice) -> Value {
        let ty = self.type_of(element.memref).element().clone();
        self.emit(memref::Load::build().memref(element.memref).indices(&element.indices), ty)
    }

    fn store(&mut self, value: Value, element: &Slice) {
        self.push(memref::Store::build().value(value).memref(element.memref).indices(&element.indices));
    }

    /// The two have one shape.
    fn copy_elements(&mut self, source: &Slice, target: &Slice) -> Lowered {
        if self.dims_of(source.memref).len() <= source.indices.len() {
            let element = self.load(source);
            self.store(element, target);
            return Ok(());
        }
        let size = self.size_of(source.memref, source.indices.len());
        self.count_to(size, |this, index| this.copy_elements(&source.at(index), &target.at(index)))
    }

    /// The first and the last index.
    fn ends_of(&mut self, bounds: acc::DataBounds) -> [Value; 2] {
        let [lower, upper, extent] = [bounds.lower_bound(), bounds.upper_bound(), bounds.extent()]
            .map(|given| given.map(|value| self.cast(value, Type::Index)));
        let lower = lower.unwrap_or_else(|| self.index(0));
        let upper = upper.unwrap_or_else(|| {
            let end = extent.map_or(lower, |extent| self.add(lower, extent));
            self.binary_with(arith::SubI::NAME, end, 1)
        });
        [lower, upper]
    }

    /// The number of indices from `first` to `last`.
    fn extent(&mut self, first: Value, last: Value) -> Value {
        let distance = self.subtract(last, first);
        self.binary_with(arith::AddI::NAME, distance, 1)
    }
}

impl Build for Builder {
    fn builder(&mut self) -> &mut Builder {
        self
    }
}
