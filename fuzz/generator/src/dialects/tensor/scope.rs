//! The tensors in scope: how an op finds its operands, and how results reach the output.

use mlir_hunt_ir::{Dim, Type, Value};
use mlir_hunt_ops::{arith, tensor};

use super::{MAX_ELEMENTS, MAX_MAGNITUDE, MAX_RANK, Tensor};
use crate::Generator;
use crate::base::Loops;
use crate::dialect::{Boundary, Passed, Scoped};

/// Looking further back would make large programs quadratic.
const REACH: usize = 10;

#[derive(Default)]
pub struct ScopeState {
    /// Each with whether an op has used it.
    visible: Vec<(Tensor, bool)>,
    /// Where the innermost scope's own begin.
    first_own: usize,
}

#[derive(Clone, Default)]
pub struct ContextState {
    /// Other calls of such a function expect only scalars.
    is_in_reusable_function: bool,
}

impl Scoped for ScopeState {
    type Outer = usize;

    fn enter(&mut self) -> usize {
        std::mem::replace(&mut self.first_own, self.visible.len())
    }

    fn leave(&mut self, outer: usize) {
        self.visible.truncate(std::mem::replace(&mut self.first_own, outer));
    }
}

impl Generator<'_, '_> {
    pub fn define_tensor(&mut self, tensor: Tensor) -> Option<()> {
        // Its share of the ops that will observe it.
        self.emitted += 3;
        // Each op has a rule for the sizes of its result, which matters where the type does not state them.
        if self.dims_of(tensor.value).contains(&Dim::Dynamic) && self.one_in(3) {
            super::elements::size_of(self, &tensor);
        }
        // And one for each element, which a fold may use in place of the whole result.
        if !tensor.sizes.contains(&0) && self.one_in(6) {
            super::elements::extract_known(self, &tensor);
        }
        self.scope.of.tensor.visible.push((tensor, false));
        Some(())
    }

    /// A visible one, and most often the latest that nothing has used.
    pub fn tensor_where(&mut self, fits: impl Fn(&Tensor) -> bool) -> Option<Tensor> {
        let visible = &self.scope.of.tensor.visible;
        let is_usable = |it: &Tensor| {
            it.magnitude <= MAX_MAGNITUDE && it.element_count() <= MAX_ELEMENTS && it.sizes.len() <= MAX_RANK
        };
        let recent = visible.len().saturating_sub(REACH)..visible.len();
        let fitting = Vec::from_iter(recent.filter(|&it| is_usable(&visible[it].0) && fits(&visible[it].0)));
        let unused = fitting.iter().copied().rfind(|&it| !visible[it].1);
        let position = unused.filter(|_| !self.one_in(3)).or_else(|| self.pick_recent(fitting))?;
        let (tensor, is_used) = &mut self.scope.of.tensor.visible[position];
        *is_used = true;
        Some(tensor.clone())
    }

    /// A new one is made only if none is visible that fits, and it need not fit either.
    pub fn tensor_that(&mut self, fits: impl Fn(&Tensor) -> bool) -> Option<Tensor> {
        self.tensor_where(&fits).or_else(|| {
            super::sources::introduce(self);
            self.tensor_where(&fits)
        })
    }

    pub fn any_tensor(&mut self) -> Option<Tensor> {
        self.tensor_that(|_| true)
    }

    /// A visible one, a slice of one, or a new one.
    pub fn tensor_of(&mut self, sizes: &[i64], element: &Type) -> Tensor {
        let is_larger = |it: &Tensor| {
            it.sizes.len() == sizes.len() && it.sizes.iter().zip(sizes).all(|(outer, inner)| outer >= inner)
        };
        if !self.one_in(5)
            && let Some(same) = self.tensor_where(|it| it.sizes == sizes && it.element == *element)
        {
            return same;
        } else if self.tries(super::TENSOR_SLICES, 2)
            && let Some(larger) =
                self.tensor_where(|it| is_larger(it) && it.can_be_sliced() && it.element == *element)
        {
            return self.slice_of(&larger, sizes);
        }
        let new = self.new_tensor(sizes, element);
        self.scope.of.tensor.visible.push((new.clone(), true));
        new
    }

    /// One that can stand for `model`, with its very type.
    pub fn tensor_like(&mut self, model: &Tensor) -> Tensor {
        let found = self.tensor_of(&model.sizes, &model.element);
        self.cast_to(&found, self.dims_of(model.value))
    }
}

pub fn enter(g: &mut Generator, boundary: Boundary) {
    if let Boundary::Function { is_reusable } = boundary {
        g.context.of.tensor.is_in_reusable_function = is_reusable;
    }
}

/// Into a function or out of it. One tensor may go twice.
pub fn pass(g: &mut Generator) -> Option<Passed> {
    if g.scope.of.tensor.visible.is_empty()
        || g.context.is_on_device
        || g.context.of.tensor.is_in_reusable_function
    {
        return None;
    }
    let tensors = (0..g.within(1..=3)).filter_map(|_| g.tensor_where(|_| true)).collect();
    Some(Passed::new(tensors, |it| it.value, |g, it, value| _ = g.define_tensor(it.with(value, &it.sizes))))
}

/// Some that were used are read again, because bufferization must not have let their users overwrite them.
pub fn observe(g: &mut Generator) {
    let state = &g.scope.of.tensor;
    let (own, mut reread) = (state.visible[state.first_own..].to_vec(), 0);
    for (tensor, is_used) in own {
        if !is_used || reread < 2 && g.one_in(4) {
            reread += usize::from(is_used);
            let start = g.literal(1, &Type::I64);
            let digest = digest(g, &tensor, &mut Vec::new(), start);
            g.scope.values.push(digest);
            g.scope.unused.push(digest);
        }
    }
    let state = &mut g.scope.of.tensor;
    state.visible[state.first_own..].iter_mut().for_each(|(_, is_used)| *is_used = true);
}

/// Of the elements that begin with these indices.
fn digest(g: &mut Generator, tensor: &Tensor, indices: &mut Vec<Value>, total: Value) -> Value {
    let Some(&size) = tensor.sizes.get(indices.len()) else {
        let mut element =
            g.emit_one(tensor::Extract::build().tensor(tensor.value).indices(indices), &tensor.element);
        // Padding or splitting a sum may change the sign of a zero.
        if tensor.is_float() {
            element = g.convert(arith::FPToSI::NAME, &[element], &Type::I64);
        }
        return g.mix(total, element);
    };
    let bounds = [0, size, 1].map(|bound| g.literal(bound, &Type::Index));
    let mut inner = |g: &mut Generator, index, total| {
        indices.push(index);
        let total = digest(g, tensor, indices, total);
        indices.pop();
        total
    };
    if size == 1 {
        return inner(g, bounds[0], total);
    }
    g.emit_loop(bounds, &[total], |g, index, carried| vec![inner(g, index, carried[0])])[0]
}
