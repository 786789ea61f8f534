//! `linalg` on [tensors](super::tensor).

mod body;
mod generic;
mod lookalikes;
mod named;
mod packing;

use mlir_hunt_ir::{AffineMap, Attribute, Op, Type};

use super::tensor::Tensor;
use crate::Generator;
use crate::dialect::Dialect;
use crate::production::{Production, on_host};

features! {
    LINALG_GENERIC = "linalg-generic", 7 in 8;
    LINALG_REDUCTIONS = "linalg-reductions", 5 in 8;
    LINALG_INDICES = "linalg-indices", 4 in 8;
    LINALG_POINTWISE = "linalg-pointwise", 4 in 8;
    LINALG_LAYOUTS = "linalg-layouts", 4 in 8;
    LINALG_CONTRACTIONS = "linalg-contractions", 4 in 8;
    LINALG_WINDOWS = "linalg-windows", 3 in 8;
    LINALG_LOOKALIKES = "linalg-lookalikes", 4 in 8;
    /// No pass lowers these.
    PACKING = "packing-tiles", 6 in 8;
}

const PRODUCTIONS: &[Production] = &[
    on_host(LINALG_GENERIC, 50, generic::any),
    on_host(LINALG_POINTWISE, 20, named::pointwise),
    on_host(LINALG_POINTWISE, 12, named::map),
    on_host(LINALG_POINTWISE, 8, named::copy),
    on_host(LINALG_LAYOUTS, 18, named::transpose),
    on_host(LINALG_LAYOUTS, 14, named::broadcast),
    on_host(LINALG_REDUCTIONS, 12, named::reduce),
    on_host(LINALG_CONTRACTIONS, 30, named::contraction),
    on_host(LINALG_WINDOWS, 25, named::windowed),
    on_host(LINALG_LOOKALIKES, 25, lookalikes::pointwise),
    on_host(LINALG_LOOKALIKES, 20, lookalikes::contraction),
    on_host(PACKING, 40, packing::pack),
];

pub const DIALECT: Dialect = Dialect { features: FEATURES, productions: PRODUCTIONS, ..Dialect::EMPTY };

fn maps_attribute(maps: impl IntoIterator<Item = AffineMap>) -> Vec<Attribute> {
    maps.into_iter().map(|map| Attribute::AffineMap(map.into())).collect()
}

fn select<T: Copy>(items: &[T], positions: &[usize]) -> Vec<T> {
    positions.iter().map(|&position| items[position]).collect()
}

impl Generator<'_, '_> {
    pub fn has_linalg(&mut self) -> bool {
        self.tries(LINALG_GENERIC, 1)
    }

    /// For an op that overwrites all of it.
    fn unread_init(&mut self, sizes: &[i64], element: &Type) -> Tensor {
        if self.one_in(3) { self.tensor_of(sizes, element) } else { self.empty_tensor(sizes, element) }
    }

    /// For a reduction. A sum of floats that begins with -0 may have either sign.
    fn accumulator(&mut self, sizes: &[i64], element: &Type) -> Tensor {
        match element {
            _ if self.one_in(3) => self.filled_tensor(sizes, element),
            Type::Float(_) => self.new_tensor(sizes, element),
            _ => self.tensor_of(sizes, element),
        }
    }

    fn emit_into(&mut self, op: impl Into<Op>, init: &Tensor, magnitude: i64) -> Tensor {
        Tensor { value: self.emit_one(op, &self.type_of(init.value)), magnitude, ..init.clone() }
    }
}
