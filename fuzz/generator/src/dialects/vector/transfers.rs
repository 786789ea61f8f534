//! Reads a vector from a tensor, changes it, and writes it to a tensor: with permutations, masks and padding.

use mlir_hunt_ir::{AffineExpr, AffineMap, Attribute, Type, Value};
use mlir_hunt_ops::vector;

use super::TRANSFER_MASKS;
use super::shapes::{Vector, changed, vector_type};
use crate::Generator;
use crate::base::Loops;
use crate::dialects::affine::projection;
use crate::dialects::tensor::Tensor;

/// A place in a tensor.
#[derive(Clone)]
struct Window {
    tensor: Tensor,
    /// For each dimension of the vector, the tensor's that it runs along.
    dims: Vec<usize>,
    shape: Vec<i64>,
    indices: Vec<Value>,
    in_bounds: Vec<bool>,
}

impl Window {
    /// Without a `shape`, it often covers the whole of its dimensions.
    fn of(g: &mut Generator, tensor: Tensor, shape: Option<&[i64]>) -> Self {
        let rank = tensor.sizes.len();
        let length = shape.map_or_else(
            || g.within(1..=rank.min(3) as i64).max(g.within(1..=rank.min(2) as i64)) as usize,
            <[i64]>::len,
        );
        let (dims, is_whole) = (g.some_order(rank).split_off(rank - length), g.one_in(2));
        let size = |&dim: &usize| if is_whole { tensor.sizes[dim].min(5) } else { g.within(1..=4) };
        let shape = shape.map_or_else(|| dims.iter().map(size).collect(), <[i64]>::to_vec);
        let starts = Vec::from_iter(
            tensor.sizes.iter().map(|&size| if is_whole { 0 } else { g.within(0..=size - 1) }),
        );
        let fits = |(&dim, lanes): (&usize, &i64)| starts[dim] + lanes <= tensor.sizes[dim] && !g.one_in(3);
        let in_bounds = dims.iter().zip(&shape).map(fits).collect();
        let indices = starts.iter().map(|&start| g.known(start, &Type::Index)).collect();
        Self { tensor, dims, shape, indices, in_bounds }
    }

    fn map(&self) -> AffineMap {
        projection(self.indices.len(), &self.dims)
    }

    /// A mask has its dimensions in the tensor's order.
    fn some_mask(&self, g: &mut Generator) -> Option<Value> {
        let mut lanes = Vec::from_iter(self.dims.iter().zip(self.shape.iter().copied()));
        lanes.sort();
        g.tries(TRANSFER_MASKS, 3).then(|| mask(g, &Vec::from_iter(lanes.iter().map(|it| it.1))))
    }

    fn read(&self, g: &mut Generator) -> Vector {
        let (mask, (padding, _)) = (self.some_mask(g), g.scalar_element(&self.tensor.element));
        let (mut map, mut shape, mut in_bounds) = (self.map(), self.shape.clone(), self.in_bounds.clone());
        if mask.is_none() && shape.len() < 3 && g.one_in(8) {
            let position = g.below(shape.len() + 1);
            map.results.insert(position, AffineExpr::Constant(0));
            shape.insert(position, g.within(1..=3));
            in_bounds.insert(position, true);
        }
        let op =
            vector::TransferRead::build().base(self.tensor.value).indices(&self.indices).padding(padding);
        let op = op.mask(mask).permutation_map(map).in_bounds(&*in_bounds);
        Vector { value: g.emit_one(op, &vector_type(&shape, &self.tensor.element)), shape }
    }

    /// Returns the same place in the result.
    fn write(self, g: &mut Generator, vector: &Vector) -> Self {
        let op = vector::TransferWrite::build().value_to_store(vector.value).base(self.tensor.value);
        let op = op
            .indices(&self.indices)
            .mask(self.some_mask(g))
            .permutation_map(self.map())
            .in_bounds(&*self.in_bounds);
        let value = g.emit_one(op, &g.type_of(self.tensor.value));
        Self { tensor: Tensor { value, ..self.tensor }, ..self }
    }
}

pub fn mask(g: &mut Generator, shape: &[i64]) -> Value {
    let ty = vector_type(shape, &Type::I1);
    match g.below(3) {
        0 => {
            let bits = (0..shape.iter().product()).map(|_| g.below(2) as u64).collect();
            g.constant(Attribute::Dense(bits, ty.clone()), &ty)
        }
        1 => {
            let bounds = shape.iter().map(|&size| g.within(1..=size)).collect::<Vec<_>>();
            g.emit_one(vector::ConstantMask::build().mask_dim_sizes(bounds), &ty)
        }
        _ => {
            let bound = |&size: &i64| {
                let bound = g.within(-1..=size + 1).max(g.within(-1..=size));
                g.known(bound, &Type::Index)
            };
            let bounds = Vec::from_iter(shape.iter().map(bound));
            g.emit_one(vector::CreateMask::build().bounds(&bounds), &ty)
        }
    }
}

/// Writing back to the place that was read, and reading what was just written, is what folds and hoisting look for.
pub fn read_and_write(g: &mut Generator) -> Option<()> {
    let is_fit = |it: &Tensor| !it.is_float() && it.can_be_sliced();
    let source = g.tensor_that(is_fit)?;
    let mut window = Window::of(g, source, None);
    for _ in 0..g.pick(&[1, 1, 1, 2]) {
        let read = window.read(g);
        let vector = (0..g.pick(&[0, 1, 1, 2, 3, 4])).fold(read, |vector, _| changed(g, vector));
        if vector.shape != window.shape || g.one_in(3) {
            let element = window.tensor.element.clone();
            let has_room =
                |it: &Tensor| is_fit(it) && it.element == element && it.sizes.len() >= vector.shape.len();
            let holds_all =
                |it: &Tensor| it.sizes.iter().rev().zip(vector.shape.iter().rev()).all(|(a, b)| a >= b);
            let dest = g
                .tensor_where(|it| has_room(it) && holds_all(it))
                .unwrap_or_else(|| g.tensor_of(&vector.shape, &element));
            window = Window::of(g, dest, Some(&vector.shape));
        }
        window = window.write(g, &vector);
    }
    g.define_tensor(window.tensor)
}

/// As a tiled reduction has it: each round of a loop changes the same place of the tensor that it carries.
pub fn update_in_loop(g: &mut Generator) -> Option<()> {
    let initial = g.tensor_that(|it| !it.is_float() && it.can_be_sliced())?;
    let window = Window::of(g, initial.clone(), None);
    let bounds = [0, g.within(0..=3), 1].map(|bound| g.known(bound, &Type::Index));
    let results = g.emit_loop(bounds, &[initial.value], |g, _, carried| {
        let window = Window { tensor: initial.with(carried[0], &initial.sizes), ..window };
        let read = window.read(g);
        let result = Some(changed(g, read)).filter(|it| it.shape == window.shape);
        vec![result.map_or(carried[0], |it| window.clone().write(g, &it).tensor.value)]
    });
    g.define_tensor(Tensor { value: results[0], ..initial })
}
