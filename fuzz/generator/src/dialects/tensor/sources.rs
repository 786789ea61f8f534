//! Tensors that are made of no others.

use mlir_hunt_ir::{Attribute, FloatKind, Type, Value};
use mlir_hunt_ops::{arith, bufferization, tensor};

use super::{
    MANAGED_TENSORS, TENSOR_BUFFERS, TENSOR_FLOATS, TENSOR_MIXED_WIDTHS, Tensor, dims_from, fixed_dims,
    tensor_type,
};
use crate::Generator;
use crate::base::Arithmetic;
use crate::dialects::memref::{fixed_type, get_global};

/// Of a new float.
const MAGNITUDE: i64 = 4;

pub fn introduce(g: &mut Generator) -> Option<()> {
    // There is no loop to map without a dimension.
    let rank = g.pick(&[1, 2, 2, 2, 3, 3, 1, 0]).max(i32::from(g.has(MANAGED_TENSORS)));
    let sizes = Vec::from_iter((0..rank).map(|_| g.some_size()));
    let element = match g.tries(TENSOR_FLOATS, 2) {
        true => Type::Float(g.pick(&[FloatKind::F32, FloatKind::F32, FloatKind::F64])),
        false => g.integer_element(),
    };
    let tensor = g.new_tensor(&sizes, &element);
    g.define_tensor(tensor)
}

impl Generator<'_, '_> {
    pub fn integer_element(&mut self) -> Type {
        if self.tries(TENSOR_MIXED_WIDTHS, 2) { Type::int(self.pick(&[8, 8, 16, 64])) } else { Type::I32 }
    }

    /// The bits of an element. A float is never -0.
    fn element_bits(&mut self, element: &Type) -> u64 {
        match element {
            Type::Float(kind) => kind.encode(self.within(-MAGNITUDE..=MAGNITUDE) as f64),
            _ => self.interesting_bits(element),
        }
    }

    /// With its magnitude. It is often the neutral element of a sum, which rewrites look for.
    pub fn scalar_element(&mut self, element: &Type) -> (Value, i64) {
        let is_float = matches!(element, Type::Float(_));
        let value = match self.below(3) {
            0 => self.literal(0, element),
            1 if !is_float => self.value(element),
            _ => {
                let bits = self.element_bits(element);
                self.known(bits as i64, element)
            }
        };
        (value, if is_float { MAGNITUDE } else { 0 })
    }

    /// It must be overwritten before it is read.
    pub fn empty_tensor(&mut self, sizes: &[i64], element: &Type) -> Tensor {
        let (fixed, dynamic) = self.mixed_indices(sizes);
        let op = match self.tries(TENSOR_BUFFERS, 6) {
            true => bufferization::AllocTensor::build().dynamic_sizes(&dynamic).finish(),
            false => tensor::Empty::build().dynamic_sizes(&dynamic).finish(),
        };
        let value = self.emit_one(op, &tensor_type(dims_from(&fixed), element));
        Tensor { value, sizes: sizes.to_vec(), element: element.clone(), magnitude: 0 }
    }

    pub fn new_tensor(&mut self, sizes: &[i64], element: &Type) -> Tensor {
        let (count, ty) = (sizes.iter().product::<i64>(), tensor_type(fixed_dims(sizes), element));
        let (which, is_managed) = (self.below(8), self.tries(MANAGED_TENSORS, 1));
        let value = match which {
            0 | 1 if self.has_linalg() => return self.filled_tensor(sizes, element),
            2 if count > 0 && self.tries(TENSOR_BUFFERS, 1) => {
                let bits = (0..count).map(|_| self.element_bits(element)).collect();
                self.global_tensor(sizes, element, bits)
            }
            3 | 6 | 7 if !sizes.is_empty() && (which == 3 || is_managed) => {
                self.generated_tensor(sizes, element)
            }
            4 if (1..=4).contains(&count) => {
                let elements = Vec::from_iter((0..count).map(|_| self.scalar_element(element).0));
                self.emit_one(tensor::FromElements::build().elements(&elements), &ty)
            }
            _ if which == 5 || count == 0 || is_managed => {
                let ((fixed, dynamic), (scalar, _)) =
                    (self.mixed_indices(sizes), self.scalar_element(element));
                let op = tensor::Splat::build().input(scalar).dynamic_sizes(&dynamic);
                self.emit_one(op, &tensor_type(dims_from(&fixed), element))
            }
            _ => {
                let count = if self.one_in(6) { 1 } else { count };
                let bits = (0..count).map(|_| self.element_bits(element)).collect();
                self.emit_constant(Attribute::Dense(bits, ty.clone()), &ty)
            }
        };
        let magnitude = if matches!(element, Type::Float(_)) { MAGNITUDE } else { 0 };
        Tensor { value, sizes: sizes.to_vec(), element: element.clone(), magnitude }
    }

    /// Folding cannot see its elements.
    pub fn global_tensor(&mut self, sizes: &[i64], element: &Type, bits: Vec<u64>) -> Value {
        let (name, ty) = (self.fresh_symbol("weights"), fixed_type(sizes, element, None));
        self.add_global(&name, &ty, bits, false);
        let buffer = self.emit_one(get_global(&name), &ty);
        let op = bufferization::ToTensor::build().buffer(buffer).restrict(true);
        self.emit_one(op, &tensor_type(fixed_dims(sizes), element))
    }

    fn generated_tensor(&mut self, sizes: &[i64], element: &Type) -> Value {
        let ((fixed, dynamic), indices) =
            (self.mixed_indices(sizes), self.fresh(&vec![Type::Index; sizes.len()]));
        let body = self.region(&indices, false, |g| {
            let number = indices[1..].iter().fold(indices[0], |outer, &index| {
                let scaled = g.compute_with(arith::MulI::NAME, outer, 7);
                g.add(scaled, index)
            });
            let (value, _) = g.element_from_index(number, element);
            g.emit(tensor::Yield::build().value(value), &[]);
        });
        let op = tensor::Generate::build().dynamic_extents(&dynamic).body(body);
        self.emit_one(op, &tensor_type(dims_from(&fixed), element))
    }

    /// With its magnitude.
    pub fn element_from_index(&mut self, index: Value, element: &Type) -> (Value, i64) {
        if !matches!(element, Type::Float(_)) {
            return (self.resize(index, element, true), 0);
        }
        let small = self.unsigned_remainder(index, MAGNITUDE + 1);
        let integer = self.resize(small, &Type::I32, true);
        (self.convert(arith::SIToFP::NAME, &[integer], element), MAGNITUDE)
    }
}
