//! Products as `convert-vector-to-gpu` takes them. All lanes compute the same, so the program is defined as it stands too.

use mlir_hunt_ir::{AffineExpr, AffineMap, Attribute, Dim, Shaped, Type, Value};
use mlir_hunt_ops::gpu::MatrixRole;
use mlir_hunt_ops::vector::{CombiningKind, IteratorType};
use mlir_hunt_ops::{Keyword, arith, gpu, vector};

use super::product::{F64, Instruction, Notation, Operand, product};
use super::{WMMA_ANY_ELEMENTWISE, wmma};
use crate::Generator;
use crate::base::Vectors;
use crate::builder::is_float;

struct Contractions {
    instruction: Instruction,
    /// For `nvgpu`, the right factor's vector has `k` as its last dimension.
    is_for_nvgpu: bool,
}

pub fn for_wmma(g: &mut Generator) -> Option<()> {
    let instruction = wmma::any_instruction(g);
    product(g, &Contractions { instruction, is_for_nvgpu: false })
}

pub fn for_nvgpu(g: &mut Generator, instruction: Instruction) -> Option<()> {
    product(g, &Contractions { instruction, is_for_nvgpu: true })
}

/// From so many dimensions to two of them.
pub fn map_to(count: usize, dims: [usize; 2]) -> AffineMap {
    AffineMap { dims: count, symbols: 0, results: dims.map(AffineExpr::Dim).into() }
}

pub fn vector_type(size: [i64; 2], element: &Type) -> Type {
    Type::Vector(Shaped::new(size.map(|it| Dim::Fixed(it as u64)), element.clone()).into())
}

fn permutation(is_transposed: bool) -> AffineMap {
    map_to(2, if is_transposed { [1, 0] } else { [0, 1] })
}

impl Notation for Contractions {
    fn instruction(&self) -> &Instruction {
        &self.instruction
    }

    fn may_transpose(&self, role: MatrixRole) -> bool {
        role != MatrixRole::C
    }

    fn has_splats(&self) -> bool {
        self.is_for_nvgpu || self.instruction.sum != F64
    }

    fn load(
        &self,
        g: &mut Generator,
        Operand { role, memref, is_transposed, .. }: Operand,
        corner: [Value; 2],
    ) -> Value {
        let (mut size, element) = (self.instruction.size_of(role), self.instruction.element_of(role));
        let is_turned = self.is_for_nvgpu && role == MatrixRole::B;
        size.rotate_left(is_turned.into());
        let op =
            vector::TransferRead::build().base(memref).indices(&corner).padding(g.whole_number(0, element));
        let op = op.permutation_map(permutation(is_transposed != is_turned)).in_bounds(&[true; 2][..]);
        g.emit_one(op, &vector_type(size, element))
    }

    fn splat(&self, g: &mut Generator, number: i64) -> Value {
        let ty = vector_type(self.instruction.size_of(MatrixRole::C), &self.instruction.sum);
        if self.is_for_nvgpu {
            return g.whole_number(number, &ty);
        }
        // A constant would be hoisted out of the launch, and become a matrix on the host.
        let block = g.emit_one(gpu::BlockId::build().dimension(gpu::Dimension::X), &Type::Index);
        let sum = g.scaled(block, 1, number);
        let scalar = g.number_as(sum, ty.element());
        g.broadcast(scalar, &ty)
    }

    fn multiply(&self, g: &mut Generator, factors: [(Operand, Value); 2], sum: Value) -> Value {
        // The conversion reads the signedness of integers from their extension.
        let is_extended = !self.is_for_nvgpu && !is_float(&self.instruction.sum);
        let extension = g.pick(&[arith::ExtSI::NAME, arith::ExtUI::NAME]);
        let [a, b] = factors.map(|(_, factor)| match is_extended {
            true => g.convert(extension, &[factor], &vector_type(g.size_of(factor), &self.instruction.sum)),
            false => factor,
        });
        let maps = [[0, 2], if self.is_for_nvgpu { [1, 2] } else { [2, 1] }, [0, 1]];
        let iterators = [IteratorType::Parallel, IteratorType::Parallel, IteratorType::Reduction];
        let op = vector::Contraction::build().lhs(a).rhs(b).acc(sum).kind(CombiningKind::Add);
        let op = op.indexing_maps(maps.map(|dims| Attribute::AffineMap(map_to(3, dims).into())).to_vec());
        g.emit_one(op.iterator_types(iterators.map(Keyword::encode).to_vec()), &g.type_of(sum))
    }

    fn combine(&self, g: &mut Generator, sum: Value, other: Value) -> Value {
        let name = match (is_float(&self.instruction.sum), g.tries(WMMA_ANY_ELEMENTWISE, 2)) {
            _ if self.is_for_nvgpu => return sum,
            (true, false) if !self.has_splats() => arith::AddF::NAME,
            (true, false) => g.pick(&[arith::AddF::NAME, arith::MulF::NAME, arith::MaximumF::NAME]),
            (true, true) => arith::SubF::NAME,
            (false, true) => arith::AddI::NAME,
            (false, false) => return sum,
        };
        let other = if name == arith::MaximumF::NAME { self.splat(g, 2) } else { other };
        g.compute(name, &[sum, other])
    }

    fn store(&self, g: &mut Generator, sum: Value, operand: Operand, corner: [Value; 2]) {
        let op = vector::TransferWrite::build().value_to_store(sum).base(operand.memref).indices(&corner);
        g.emit(op.permutation_map(permutation(false)).in_bounds(&[true; 2][..]), &[]);
    }
}
