//! Appends ops to the region that is being built.

use mlir_hunt_ir::{Attribute, Block, Op, Region, Type, Value};

use crate::Generator;

pub struct Cursor {
    blocks: Vec<Block>,
    current: usize,
    pub may_branch: bool,
}

impl Default for Cursor {
    fn default() -> Self {
        Self { blocks: vec![Block::default()], current: 0, may_branch: false }
    }
}

pub fn i64_attribute(value: i64) -> Attribute {
    Attribute::Integer(value.into(), Type::I64)
}

/// A scalar or a vector like `ty`, of another element type.
pub fn with_element(ty: &Type, element: Type) -> Type {
    match ty.shaped().and_then(|shaped| shaped.element_count()) {
        Some(lanes) => Type::vector(lanes, element),
        None => element,
    }
}

pub fn width_of(ty: &Type) -> u32 {
    ty.element().bit_width().expect("programs compute with scalars and vectors of them")
}

pub fn is_float(ty: &Type) -> bool {
    matches!(ty.element(), Type::Float(_))
}

impl Generator<'_, '_> {
    pub fn type_of(&self, value: Value) -> Type {
        self.module.type_of(value).clone()
    }

    pub fn types_of(&self, values: &[Value]) -> Vec<Type> {
        values.iter().map(|&value| self.type_of(value)).collect()
    }

    pub fn fresh(&mut self, types: &[Type]) -> Vec<Value> {
        types.iter().map(|ty| self.module.new_value(ty.clone())).collect()
    }

    pub fn fresh_symbol(&mut self, stem: &str) -> String {
        self.symbols += 1;
        format!("{stem}{}", self.symbols)
    }

    pub fn emit(&mut self, op: impl Into<Op>, result_types: &[Type]) -> Vec<Value> {
        let (op, results): (Op, _) = (op.into(), self.fresh(result_types));
        self.scope.unused.retain(|value| !op.operands.contains(value));
        self.cursor.blocks[self.cursor.current].ops.push(op.with_results(&results));
        self.emitted += 1;
        results
    }

    pub fn emit_one(&mut self, op: impl Into<Op>, ty: &Type) -> Value {
        self.emit(op, std::slice::from_ref(ty))[0]
    }

    /// An op without results that treats all its operands alike, such as a terminator.
    pub fn effect(&mut self, name: &str, operands: &[Value]) {
        self.emit(Op::new(name).with_operands(operands), &[]);
    }

    /// An op with one result that treats all its operands alike, such as a cast.
    pub fn convert(&mut self, name: &str, operands: &[Value], ty: &Type) -> Value {
        self.emit_one(Op::new(name).with_operands(operands), ty)
    }

    /// An elementwise op whose result has the type of its last operand.
    pub fn compute(&mut self, name: &str, operands: &[Value]) -> Value {
        self.convert(name, operands, &self.type_of(operands[operands.len() - 1]))
    }

    pub fn compute_with(&mut self, name: &str, value: Value, constant: i64) -> Value {
        let constant = self.literal(constant, &self.type_of(value));
        self.compute(name, &[value, constant])
    }

    pub fn add_function(&mut self, function: impl Into<Op>) {
        match &mut self.nested_functions {
            Some(functions) => functions.push(function.into()),
            None => self.module.push(function.into()),
        }
        self.emitted += 1;
    }

    /// Builds a region whose entry block has `arguments`. `build` ends it with a terminator.
    pub fn region(&mut self, arguments: &[Value], may_branch: bool, build: impl FnOnce(&mut Self)) -> Region {
        let entry = Block { arguments: arguments.to_vec(), ops: Vec::new() };
        let outer =
            std::mem::replace(&mut self.cursor, Cursor { blocks: vec![entry], current: 0, may_branch });
        let lengths = (self.scope.constants.len(), self.scope.cached.len());
        build(self);
        self.scope.constants.truncate(lengths.0);
        self.scope.cached.truncate(lengths.1);
        Region { blocks: std::mem::replace(&mut self.cursor, outer).blocks }
    }

    pub fn add_block(&mut self, arguments: &[Value]) -> usize {
        self.cursor.blocks.push(Block { arguments: arguments.to_vec(), ops: Vec::new() });
        self.cursor.blocks.len() - 1
    }

    pub fn go_to_block(&mut self, block: usize) {
        self.cursor.current = block;
    }
}
