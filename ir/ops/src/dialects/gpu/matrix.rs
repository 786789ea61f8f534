//! The matrices that a subgroup holds together.

use mlir_hunt_ir::Type;

use crate::Keyword;
use crate::kinds::*;

keywords! {
    MatrixOperation = "#gpu<mma_element_wise " {
        AddF = "addf", MulF = "mulf", SubF = "subf", MaxF = "maxf", MinF = "minf", DivF = "divf", AddI = "addi",
        MulI = "muli", SubI = "subi", DivS = "divs", DivU = "divu", NegateF = "negatef", NegateS = "negates", ExtF = "extf"
    }
    MatrixRole { A = "AOp", B = "BOp", C = "COp" }
}

ops! {
    MatrixCompute = "gpu.subgroup_mma_compute" {
        traits(Pure)
        operands(a: One, b: One, c: One)
        properties(a_transpose = "a_transpose": Unit, b_transpose = "b_transpose": Unit)
    }
    MatrixConstant = "gpu.subgroup_mma_constant_matrix" { traits(Pure) operands(value: One) }
    MatrixElementwise = "gpu.subgroup_mma_elementwise" {
        traits(Pure)
        operands(args: Variadic)
        properties(operation = "opType": MatrixOperation)
    }
    MatrixLoad = "gpu.subgroup_mma_load_matrix" {
        operands(memref: One, indices: Variadic)
        properties(lead_dimension = "leadDimension": Index, transpose = "transpose": Unit)
    }
    MatrixStore = "gpu.subgroup_mma_store_matrix" {
        operands(matrix: One, memref: One, indices: Variadic)
        properties(lead_dimension = "leadDimension": Index, transpose = "transpose": Unit)
    }
}

/// `!gpu.mma_matrix`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MatrixType {
    pub size: [i64; 2],
    pub element: Type,
    pub role: MatrixRole,
}

impl MatrixType {
    pub fn of(ty: &Type) -> Option<Self> {
        let Type::Opaque(text) = ty else { return None };
        let (shape, role) = text.strip_prefix("!gpu.mma_matrix<")?.strip_suffix("\">")?.split_once(", \"")?;
        let mut parts = shape.splitn(3, 'x');
        let mut size = || parts.next()?.parse().ok().filter(|size| (1..=256).contains(size));
        let size = [size()?, size()?];
        Some(Self { size, element: parts.next()?.parse().ok()?, role: MatrixRole::named(role)? })
    }

    pub fn to_type(&self) -> Type {
        let Self { size: [rows, columns], element, role } = self;
        Type::opaque(&format!("!gpu.mma_matrix<{rows}x{columns}x{element}, \"{}\">", role.keyword()))
    }
}
