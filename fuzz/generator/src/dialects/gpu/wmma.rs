//! `gpu.subgroup_mma_*`.

use mlir_hunt_ir::{Signedness, Type, Value};
use mlir_hunt_ops::gpu::MatrixOperation::*;
use mlir_hunt_ops::gpu::{self, MatrixRole, MatrixType};

use super::product::{F16, F32, F64, Instruction, Notation, Operand, product};
use super::{MATRIX_TYPES, WMMA_ANY_ELEMENTWISE};
use crate::Generator;
use crate::builder::is_float;

pub const ON_HALVES: [Instruction; 6] = [
    Instruction::new([16, 16, 16], F16, F16),
    Instruction::new([16, 16, 16], F16, F32),
    Instruction::new([32, 8, 16], F16, F16),
    Instruction::new([32, 8, 16], F16, F32),
    Instruction::new([8, 32, 16], F16, F16),
    Instruction::new([8, 32, 16], F16, F32),
];
pub const ON_OTHERS: [Instruction; 4] = [
    Instruction::new([16, 16, 16], Type::int(8), Type::I32),
    Instruction::new([32, 8, 16], Type::int(8), Type::I32),
    Instruction::new([16, 16, 8], F32, F32),
    Instruction::new([8, 8, 4], F64, F64),
];

struct Wmma {
    instruction: Instruction,
    signedness: Signedness,
}

pub fn any_instruction(g: &mut Generator) -> Instruction {
    if g.tries(MATRIX_TYPES, 2) { g.pick(&ON_OTHERS) } else { g.pick(&ON_HALVES) }
}

pub fn kernel(g: &mut Generator) -> Option<()> {
    let notation = Wmma {
        instruction: any_instruction(g),
        signedness: g.pick(&[Signedness::Signed, Signedness::Unsigned]),
    };
    product(g, &notation)
}

impl Wmma {
    fn type_of(&self, role: MatrixRole) -> Type {
        let element = match self.instruction.element_of(role) {
            Type::Integer(8, _) => Type::Integer(8, self.signedness),
            other => other.clone(),
        };
        MatrixType { size: self.instruction.size_of(role), element, role }.to_type()
    }
}

impl Notation for Wmma {
    fn instruction(&self) -> &Instruction {
        &self.instruction
    }

    fn may_transpose(&self, _: MatrixRole) -> bool {
        true
    }

    fn has_splats(&self) -> bool {
        self.instruction.sum != F64
    }

    fn load(
        &self,
        g: &mut Generator,
        Operand { role, memref, is_transposed, .. }: Operand,
        corner: [Value; 2],
    ) -> Value {
        let op = gpu::MatrixLoad::build().memref(memref).indices(&corner).transpose(is_transposed);
        g.emit_one(op.lead_dimension(g.size_of(memref)[1]), &self.type_of(role))
    }

    fn splat(&self, g: &mut Generator, number: i64) -> Value {
        let value = g.whole_number(number, &self.instruction.sum);
        g.emit_one(gpu::MatrixConstant::build().value(value), &self.type_of(MatrixRole::C))
    }

    fn multiply(
        &self,
        g: &mut Generator,
        [(left, a), (right, b)]: [(Operand, Value); 2],
        sum: Value,
    ) -> Value {
        let op = gpu::MatrixCompute::build().a(a).b(b).c(sum);
        g.emit_one(op.a_transpose(left.is_transposed).b_transpose(right.is_transposed), &g.type_of(sum))
    }

    fn combine(&self, g: &mut Generator, sum: Value, other: Value) -> Value {
        let operation = match (is_float(&self.instruction.sum), g.tries(WMMA_ANY_ELEMENTWISE, 2)) {
            (true, false) if !self.has_splats() => g.pick(&[AddF, MulF]),
            (true, false) => g.pick(&[AddF, MulF, DivF, MaxF, MinF]),
            (true, true) => g.pick(&[SubF, NegateF]),
            (false, true) => g.pick(&[AddI, SubI, MulI, DivS, NegateS]),
            (false, false) => return sum,
        };
        let operands = match operation {
            NegateF | NegateS => vec![sum],
            DivF | DivS | MaxF | MinF => vec![sum, self.splat(g, 2)],
            _ => vec![sum, other],
        };
        g.emit_one(gpu::MatrixElementwise::build().args(&operands).operation(operation), &g.type_of(sum))
    }

    fn store(
        &self,
        g: &mut Generator,
        sum: Value,
        Operand { memref, is_transposed, .. }: Operand,
        corner: [Value; 2],
    ) {
        let op =
            gpu::MatrixStore::build().matrix(sum).memref(memref).indices(&corner).transpose(is_transposed);
        g.emit(op.lead_dimension(g.size_of(memref)[1]), &[]);
    }
}
