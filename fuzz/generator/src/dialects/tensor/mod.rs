//! `tensor`, and the tensors that `linalg` and `vector` compute with.
//!
//! Each tensor's sizes at run time are known, whatever its type says, and all its elements are initialised. A float is a whole
//! number of known magnitude, so that sums are exact in any order.

mod control;
mod elements;
mod scope;
mod shapes;
mod slices;
mod sources;

use mlir_hunt_ir::{Dim, Shaped, Type, Value};

pub use self::scope::{ContextState, ScopeState};
pub use self::shapes::factors;
use crate::Generator;
use crate::dialect::Dialect;
use crate::production::{Production, on_host};

features! {
    TENSOR_VALUES = "tensor-values", 8 in 8;
    TENSOR_DYNAMIC_SIZES = "tensor-dynamic-sizes", 4 in 8;
    TENSOR_EMPTY_SIZES = "tensor-empty-sizes", 1 in 8;
    TENSOR_FLOATS = "tensor-floats", 3 in 8;
    TENSOR_MIXED_WIDTHS = "tensor-mixed-widths", 3 in 8;
    TENSOR_ELEMENTS = "tensor-elements", 4 in 8;
    TENSOR_ARITHMETIC = "tensor-arithmetic", 3 in 8;
    TENSOR_SLICES = "tensor-slices", 5 in 8;
    TENSOR_PADDING = "tensor-padding", 3 in 8;
    TENSOR_RESHAPES = "tensor-reshapes", 4 in 8;
    TENSOR_CONTROL_FLOW = "tensor-control-flow", 4 in 8;
    TENSOR_TILED_LOOPS = "tensor-tiled-loops", 3 in 8;
    TENSOR_BUFFERS = "tensor-buffers", 3 in 8;
    /// No tensor is a constant or a global, which a kernel could not read, and none is read as a vector.
    MANAGED_TENSORS = "managed-tensors", 8 in 8;
}

const PRODUCTIONS: &[Production] = &[
    on_host(TENSOR_VALUES, 4, sources::introduce),
    on_host(TENSOR_DYNAMIC_SIZES, 8, shapes::cast),
    on_host(TENSOR_DYNAMIC_SIZES, 3, elements::dim),
    on_host(TENSOR_ELEMENTS, 12, elements::extract),
    on_host(TENSOR_ELEMENTS, 20, elements::insert),
    on_host(TENSOR_ARITHMETIC, 20, elements::arithmetic),
    on_host(TENSOR_SLICES, 25, slices::extract),
    on_host(TENSOR_SLICES, 30, slices::insert),
    on_host(TENSOR_PADDING, 25, shapes::pad),
    on_host(TENSOR_PADDING, 12, shapes::concatenate),
    on_host(TENSOR_RESHAPES, 20, shapes::collapse),
    on_host(TENSOR_RESHAPES, 20, shapes::expand),
    on_host(TENSOR_RESHAPES, 4, shapes::reshape),
    on_host(TENSOR_CONTROL_FLOW, 18, control::for_loop),
    on_host(TENSOR_CONTROL_FLOW, 12, control::conditional),
    on_host(TENSOR_TILED_LOOPS, 20, control::tiled_loop),
    on_host(TENSOR_BUFFERS, 12, elements::copy),
];

pub const DIALECT: Dialect = Dialect {
    features: FEATURES,
    productions: PRODUCTIONS,
    excludes: &[(MANAGED_TENSORS, &[TENSOR_BUFFERS, super::vector::TRANSFERS])],
    enter: scope::enter,
    pass_arguments: scope::pass,
    pass_results: scope::pass,
    observe: scope::observe,
    ..Dialect::EMPTY
};

/// Of a tensor that is to be an operand.
pub const MAX_ELEMENTS: i64 = 100;
pub const MAX_RANK: usize = 4;
/// Of a float that is to be an operand.
pub const MAX_MAGNITUDE: i64 = 64;

#[derive(Clone)]
pub struct Tensor {
    pub value: Value,
    pub sizes: Vec<i64>,
    pub element: Type,
    /// No float in it is greater. It is 0 for integers.
    pub magnitude: i64,
}

impl Tensor {
    pub fn element_count(&self) -> i64 {
        self.sizes.iter().product()
    }

    /// MLIR takes any offset into an empty dimension to be out of bounds.
    pub fn can_be_sliced(&self) -> bool {
        !self.sizes.is_empty() && self.element_count() > 0
    }

    pub fn is_float(&self) -> bool {
        matches!(self.element, Type::Float(_))
    }

    /// One with elements of the same kind.
    pub fn with(&self, value: Value, sizes: &[i64]) -> Self {
        Self { value, sizes: sizes.to_vec(), ..self.clone() }
    }
}

pub fn fixed_dims(sizes: &[i64]) -> Vec<Dim> {
    sizes.iter().map(|&size| Dim::Fixed(size as u64)).collect()
}

pub fn tensor_type(dims: Vec<Dim>, element: &Type) -> Type {
    Type::Tensor(Shaped::new(dims, element.clone()).into())
}

impl Generator<'_, '_> {
    pub fn dims_of(&self, value: Value) -> Vec<Dim> {
        self.module.type_of(value).shaped().and_then(|shaped| shaped.dims.clone()).unwrap_or_default()
    }

    pub fn some_size(&mut self) -> i64 {
        if self.tries(TENSOR_EMPTY_SIZES, 6) { 0 } else { self.pick(&[2, 3, 4, 1, 1, 2, 4, 5]) }
    }

    pub fn some_order(&mut self, length: usize) -> Vec<usize> {
        let mut rest = Vec::from_iter(0..length);
        if self.one_in(2) { rest } else { (0..length).map(|_| rest.remove(self.below(rest.len()))).collect() }
    }

    /// The static list of an op's sizes or offsets, and the operands that stand for some of them.
    pub fn mixed_indices(&mut self, numbers: &[i64]) -> (Vec<i64>, Vec<Value>) {
        let (mut fixed, mut dynamic) = (numbers.to_vec(), Vec::new());
        for number in &mut fixed {
            if self.tries(TENSOR_DYNAMIC_SIZES, 3) {
                dynamic.push(self.known(std::mem::replace(number, mlir_hunt_ir::DYNAMIC), &Type::Index));
            }
        }
        (fixed, dynamic)
    }
}

/// Of a static list of sizes.
pub fn dims_from(fixed: &[i64]) -> Vec<Dim> {
    fixed.iter().map(|&size| u64::try_from(size).map_or(Dim::Dynamic, Dim::Fixed)).collect()
}
