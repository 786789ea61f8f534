//! `linalg.generic`, with permuted and broadcast maps.

use mlir_hunt_ir::{AffineExpr, AffineMap, Op, Region, Type, Value};
use mlir_hunt_ops::linalg::{self, IteratorType};

use super::body::{Binary, Scalar, expression, region};
use super::{LINALG_INDICES, LINALG_REDUCTIONS, maps_attribute, select};
use crate::Generator;
use crate::dialects::affine::projection;
use crate::dialects::tensor::{MAX_RANK, Tensor};

pub type Operand = (Tensor, AffineMap);

pub fn build(inputs: &[Operand], outputs: &[Operand], iterators: &[IteratorType], body: Region) -> Op {
    let values = |operands: &[Operand]| operands.iter().map(|it| it.0.value).collect::<Vec<Value>>();
    let maps = maps_attribute(inputs.iter().chain(outputs).map(|it| it.1.clone()));
    let op = linalg::Generic::build().inputs(&values(inputs)).outputs(&values(outputs));
    op.indexing_maps(maps).iterator_types(iterators).body(body).finish()
}

/// Of floats, the same as `other`.
pub fn element_beside(g: &mut Generator, other: &Tensor) -> Type {
    if other.is_float() || !g.one_in(3) { other.element.clone() } else { g.integer_element() }
}

fn further_input(g: &mut Generator, first: &Tensor, sizes: &[i64]) -> Operand {
    let is_broadcast = g.one_in(2);
    let dims =
        Vec::from_iter(g.some_order(sizes.len()).into_iter().filter(|_| !is_broadcast || !g.one_in(3)));
    let (mut map, mut own) = (projection(sizes.len(), &dims), select(sizes, &dims));
    if own.len() < MAX_RANK && g.one_in(8) {
        let (position, size) = (g.below(own.len() + 1), g.within(1..=2));
        map.results.insert(position, AffineExpr::Constant(g.within(0..=size - 1)));
        own.insert(position, size);
    }
    let element = element_beside(g, first);
    (g.tensor_of(&own, &element), map)
}

/// The arguments of the body that it may compute with, and perhaps a loop's index and a value from outside.
fn leaves(
    g: &mut Generator,
    arguments: &[Scalar],
    outside: Option<(Value, i64)>,
    loops: usize,
    element: &Type,
) -> Vec<Scalar> {
    let index = (loops > 0 && g.tries(LINALG_INDICES, 3)).then(|| {
        let op = linalg::LoopIndex::build().dim(g.below(loops) as i64);
        let index = g.emit_one(op, &Type::Index);
        g.element_from_index(index, element)
    });
    let others = index.into_iter().chain(outside).map(|(value, magnitude)| Scalar { value, magnitude });
    arguments.iter().copied().chain(others).collect()
}

pub fn any(g: &mut Generator) -> Option<()> {
    let first = g.any_tensor()?;
    let extra = (first.sizes.len() < 3 && g.one_in(2)).then(|| g.some_size());
    let order = g.some_order(first.sizes.len() + usize::from(extra.is_some()));
    let mut sizes = vec![extra.unwrap_or(1); order.len()];
    order.iter().zip(&first.sizes).for_each(|(&dim, &size)| sizes[dim] = size);
    let mut inputs = vec![(first.clone(), projection(sizes.len(), &order[..first.sizes.len()]))];
    for _ in 0..g.pick(&[0, 1, 1, 1, 2]) {
        inputs.push(further_input(g, &first, &sizes));
    }
    let reduces = g.tries(LINALG_REDUCTIONS, 2);
    let is_given = |dim| inputs.iter().any(|(_, map)| map.results.contains(&AffineExpr::Dim(dim)));
    let is_reduced = Vec::from_iter((0..sizes.len()).map(|dim| reduces && is_given(dim) && g.one_in(2)));
    let terms: i64 = (0..sizes.len()).filter(|&dim| is_reduced[dim]).map(|dim| sizes[dim]).product();
    let (reduces, reads_init) = (is_reduced.contains(&true), g.one_in(3));
    let output = |g: &mut Generator| {
        let dims = Vec::from_iter(g.some_order(sizes.len()).into_iter().filter(|&dim| !is_reduced[dim]));
        let (own, element) = (select(&sizes, &dims), element_beside(g, &first));
        let init = match (reduces, reads_init) {
            (true, _) => g.accumulator(&own, &element),
            (_, true) => g.tensor_of(&own, &element),
            _ => g.unread_init(&own, &element),
        };
        (init, projection(sizes.len(), &dims))
    };
    let outputs = Vec::from_iter((0..g.pick(&[1, 1, 1, 1, 2])).map(|_| output(g)));
    let outside = g.one_in(6).then(|| g.scalar_element(&first.element));
    let operands = Vec::from_iter(inputs.iter().chain(&outputs).map(|it| &it.0));
    let (body, magnitude) = region(g, &operands, |g, arguments| {
        let (ins, outs) = arguments.split_at(inputs.len());
        let result = |(&init, (output, _)): (&Scalar, &Operand)| {
            let mut leaves = leaves(g, ins, outside, sizes.len(), &output.element);
            leaves.extend((reads_init && !reduces).then_some(init));
            let term = expression(g, &leaves, &output.element);
            if reduces { Binary::combiner(g, &output.element).accumulate(g, init, term, terms) } else { term }
        };
        outs.iter().zip(&outputs).map(result).collect()
    });
    let iterators =
        is_reduced.iter().map(|&it| if it { IteratorType::Reduction } else { IteratorType::Parallel });
    let types = Vec::from_iter(outputs.iter().map(|it| g.type_of(it.0.value)));
    let results = g.emit(build(&inputs, &outputs, &Vec::from_iter(iterators), body), &types);
    outputs
        .into_iter()
        .zip(results)
        .try_for_each(|((init, _), value)| g.define_tensor(Tensor { value, magnitude, ..init }))
}

impl Generator<'_, '_> {
    /// It needs no sizes, so they may vary from one run to the next.
    pub fn pointwise_generic(&mut self, input: &Tensor, output: &Tensor) -> Tensor {
        let rank = input.sizes.len();
        let operands = [input, output].map(|it| (it.clone(), projection(rank, &Vec::from_iter(0..rank))));
        let (body, magnitude) = region(self, &[input, output], |g, arguments| {
            let leaves = leaves(g, arguments, None, rank, &output.element);
            vec![expression(g, &leaves, &output.element)]
        });
        let op = build(&operands[..1], &operands[1..], &vec![IteratorType::Parallel; rank], body);
        self.emit_into(op, output, magnitude)
    }
}
