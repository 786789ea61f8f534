//! The named ops, each with the body that its name implies.

use std::collections::BTreeMap;

use itertools::Itertools;
use mlir_hunt_ir::{Attribute, Op, Region, Type};
use mlir_hunt_ops::linalg;

use super::body::{Binary, expression, region};
use super::generic::element_beside;
use super::{maps_attribute, select};
use crate::Generator;
use crate::dialects::affine::projection;
use crate::dialects::tensor::{MAX_RANK, Tensor, fixed_dims, tensor_type};

/// With subscripts as in `einsum`, and whether the op states them as maps.
const CONTRACTIONS: &[(&str, &str, bool)] = &[
    (linalg::Matmul::NAME, "mk,kn->mn", true),
    (linalg::Matmul::NAME, "mk,kn->mn", true),
    (linalg::Matmul::NAME, "km,kn->mn", true),
    (linalg::Matmul::NAME, "mk,nk->mn", true),
    (linalg::Matmul::NAME, "k,kn->mn", true),
    (linalg::BatchMatmul::NAME, "bmk,bkn->bmn", true),
    (linalg::BatchMatmul::NAME, "bmk,kn->bmn", true),
    (linalg::Contract::NAME, "kbm,nbk->bmn", true),
    (linalg::Matvec::NAME, "mk,k->m", false),
    (linalg::Vecmat::NAME, "k,kn->n", false),
    (linalg::BatchMatvec::NAME, "bmk,bk->bm", false),
    (linalg::Dot::NAME, "k,k->", false),
    (linalg::Mmt4d::NAME, "mkxz,nkyz->mnxy", false),
];

/// A capital is a position of the output, and its small letter one of the window. Pooling has its combiner.
const WINDOWS: &[(&str, &str, Option<Binary>)] = &[
    (linalg::Conv1DNwcWcf::NAME, "nWc,wcf->nWf", None),
    (linalg::Conv1DNcwFcw::NAME, "ncW,fcw->nfW", None),
    (linalg::Conv2DNhwcHwcf::NAME, "nHWc,hwcf->nHWf", None),
    (linalg::Conv2DNchwFchw::NAME, "ncHW,fchw->nfHW", None),
    (linalg::DepthwiseConv1DNwcWc::NAME, "nWc,wc->nWc", None),
    (linalg::DepthwiseConv2DNhwcHwc::NAME, "nHWc,hwc->nHWc", None),
    (linalg::PoolingNwcSum::NAME, "nWc,w->nWc", Some(Binary::Add)),
    (linalg::PoolingNwcMax::NAME, "nWc,w->nWc", Some(Binary::Max)),
    (linalg::PoolingNhwcMin::NAME, "nHWc,hw->nHWc", Some(Binary::Min)),
    (linalg::PoolingNchwMax::NAME, "ncHW,hw->ncHW", Some(Binary::Max)),
];

/// They all have the operands of `linalg.dot`.
fn named(name: &str, inputs: &[&Tensor], init: &Tensor, body: Region) -> Op {
    let inputs = inputs.iter().map(|it| it.value).collect_vec();
    let mut op = linalg::Dot::build().inputs(&inputs).outputs(&[init.value]).body(body).finish();
    op.name = name.into();
    op
}

/// The body of an op that only moves elements.
fn forwarding(g: &mut Generator, input: &Tensor, init: &Tensor) -> Region {
    region(g, &[input, init], |g, arguments| vec![arguments[0].cast(g, &init.element, true)]).0
}

impl Generator<'_, '_> {
    pub fn filled_tensor(&mut self, sizes: &[i64], element: &Type) -> Tensor {
        let ((value, magnitude), init) = (self.scalar_element(element), self.empty_tensor(sizes, element));
        let scalar = init.with(value, &[]);
        let op = named(linalg::Fill::NAME, &[&scalar], &init, forwarding(self, &scalar, &init));
        self.emit_into(op, &init, magnitude)
    }

    fn define_into(&mut self, op: impl Into<Op>, init: &Tensor, magnitude: i64) -> Option<()> {
        let result = self.emit_into(op, init, magnitude);
        self.define_tensor(result)
    }
}

pub fn copy(g: &mut Generator) -> Option<()> {
    let input = g.any_tensor()?;
    let element = element_beside(g, &input);
    let init = g.unread_init(&input.sizes, &element);
    let op = named(linalg::Copy::NAME, &[&input], &init, forwarding(g, &input, &init));
    g.define_into(op, &init, input.magnitude)
}

pub fn pointwise(g: &mut Generator) -> Option<()> {
    let left = g.any_tensor()?;
    let (right, init) = (g.tensor_of(&left.sizes, &left.element), g.unread_init(&left.sizes, &left.element));
    let (name, binary) = g.pick(&[
        (linalg::Add::NAME, Binary::Add),
        (linalg::Sub::NAME, Binary::Sub),
        (linalg::Mul::NAME, Binary::Mul),
        (linalg::Max::NAME, Binary::Max),
        (linalg::Min::NAME, Binary::Min),
    ]);
    let (body, magnitude) = region(g, &[&left, &right, &init], |g, it| vec![binary.apply(g, it[0], it[1])]);
    g.define_into(named(name, &[&left, &right], &init, body), &init, magnitude)
}

pub fn map(g: &mut Generator) -> Option<()> {
    let mut operands = vec![g.any_tensor()?];
    let (sizes, element) = (operands[0].sizes.clone(), operands[0].element.clone());
    operands.extend(g.one_in(2).then(|| g.tensor_like(&operands[0])));
    let (inputs, reads_init) = (operands.iter().map(|it| it.value).collect_vec(), g.one_in(4));
    let init = if reads_init { g.tensor_of(&sizes, &element) } else { g.unread_init(&sizes, &element) };
    let init = g.cast_to(&init, g.dims_of(inputs[0]));
    let (body, magnitude) = region(g, &operands.iter().chain([&init]).collect_vec(), |g, arguments| {
        vec![expression(g, &arguments[..inputs.len() + usize::from(reads_init)], &element)]
    });
    g.define_into(linalg::Mapping::build().inputs(&inputs).init(init.value).mapper(body), &init, magnitude)
}

fn numbers(positions: &[usize]) -> Vec<i64> {
    positions.iter().map(|&position| position as i64).collect()
}

/// These ops want the types of their operands to agree, and not just their sizes.
fn fitted(g: &mut Generator, tensor: &Tensor, other: &Tensor, dims: &[usize]) -> Tensor {
    g.cast_to(tensor, select(&g.dims_of(other.value), dims))
}

pub fn transpose(g: &mut Generator) -> Option<()> {
    let input = g.tensor_that(|it| it.sizes.len() > 1)?;
    let mut order = g.some_order(input.sizes.len());
    order.rotate_left(g.below(2));
    let init = g.unread_init(&select(&input.sizes, &order), &input.element);
    let (init, body) = (fitted(g, &init, &input, &order), forwarding(g, &input, &init));
    let op = linalg::Transpose::build().input(input.value).init(init.value).permutation(numbers(&order));
    g.define_into(op.body(body), &init, input.magnitude)
}

pub fn broadcast(g: &mut Generator) -> Option<()> {
    let input = g.tensor_that(|it| it.sizes.len() < MAX_RANK)?;
    let (added, mut sizes) = (g.below(input.sizes.len() + 1), input.sizes.clone());
    sizes.insert(added, g.some_size());
    let init = g.unread_init(&sizes, &input.element);
    let input = fitted(g, &input, &init, &(0..sizes.len()).filter(|&dim| dim != added).collect_vec());
    let op = linalg::Broadcast::build().input(input.value).init(init.value).dimensions(numbers(&[added]));
    let body = forwarding(g, &input, &init);
    g.define_into(op.body(body), &init, input.magnitude)
}

pub fn reduce(g: &mut Generator) -> Option<()> {
    let input = g.tensor_that(|it| !it.sizes.is_empty())?;
    let one = g.below(input.sizes.len());
    let (reduced, kept): (Vec<_>, Vec<_>) =
        (0..input.sizes.len()).partition(|&dim| dim == one || g.one_in(3));
    let init = g.accumulator(&select(&input.sizes, &kept), &input.element);
    let (init, terms) = (fitted(g, &init, &input, &kept), select(&input.sizes, &reduced).iter().product());
    let (body, magnitude) = region(g, &[&input, &init], |g, it| {
        vec![Binary::combiner(g, &init.element).accumulate(g, it[1], it[0], terms)]
    });
    let op =
        linalg::Reduce::build().inputs_and_inits(&[input.value, init.value]).dimensions(numbers(&reduced));
    g.define_into(op.combiner(body), &init, magnitude)
}

/// The letters of the two inputs and of the output.
fn split(subscripts: &str) -> [&str; 3] {
    subscripts
        .split([',', '-', '>'])
        .enumerate()
        .filter(|&(nth, _)| nth != 2)
        .map(|it| it.1)
        .collect_array()
        .unwrap_or_default()
}

/// Adds up the products of the inputs, or with a `combiner` the first input alone.
fn sum(
    g: &mut Generator,
    name: &str,
    operands: [&Tensor; 3],
    terms: i64,
    combiner: Option<Binary>,
    is_signed: bool,
) -> Op {
    let [left, right, init] = operands;
    let (body, _) = region(g, &operands, |g, arguments| {
        let mut term = arguments[0].cast(g, &init.element, is_signed);
        if combiner.is_none() {
            let factor = arguments[1].cast(g, &init.element, is_signed);
            term = Binary::Mul.apply(g, term, factor);
        }
        vec![combiner.unwrap_or(Binary::Add).accumulate(g, arguments[2], term, terms)]
    });
    named(name, &[left, right], init, body)
}

fn magnitude_of_sum([left, right, init]: [&Tensor; 3], terms: i64) -> i64 {
    init.magnitude + terms * left.magnitude * right.magnitude.max(1)
}

pub fn contraction(g: &mut Generator) -> Option<()> {
    let (name, subscripts, has_maps) = g.pick(CONTRACTIONS);
    let letters = split(subscripts);
    let seed = g.tensor_that(|it| it.sizes.len() == letters[0].len()).or_else(|| g.any_tensor())?;
    let mut sizes: BTreeMap<char, i64> = letters[0].chars().zip(seed.sizes.iter().copied()).collect();
    let [left, right, out] = letters.map(|it| {
        it.chars().map(|letter| *sizes.entry(letter).or_insert_with(|| g.some_size().min(4))).collect_vec()
    });
    let left = if seed.sizes == left { seed } else { g.tensor_of(&left, &seed.element) };
    let (right, element) = (g.tensor_of(&right, &left.element), element_beside(g, &left));
    let (init, is_signed) = (g.accumulator(&out, &element), !has_maps || !g.one_in(4));
    let loops = letters[2].chars().chain(letters[0].chars()).unique().collect_vec();
    let terms = loops[out.len()..].iter().map(|letter| sizes[letter]).product();
    let mut op = sum(g, name, [&left, &right, &init], terms, None, is_signed);
    if has_maps {
        let dims = |letters: &str| {
            letters.chars().filter_map(|it| loops.iter().position(|&own| own == it)).collect_vec()
        };
        op = linalg::with_maps(
            op,
            maps_attribute(letters.map(|it| projection(loops.len(), &dims(it)))),
            is_signed,
        );
    }
    g.define_into(op, &init, magnitude_of_sum([&left, &right, &init], terms))
}

pub fn windowed(g: &mut Generator) -> Option<()> {
    let (name, subscripts, combiner) = g.pick(WINDOWS);
    let (letters, element) = (split(subscripts), g.any_tensor()?.element);
    let sizes: BTreeMap<char, i64> =
        letters.concat().chars().unique().map(|it| (it, g.pick(&[1, 1, 2, 2, 3]))).collect();
    let spatial = letters[2].chars().filter(char::is_ascii_uppercase).collect_vec();
    let [strides, dilations] = [(); 2].map(|()| spatial.iter().map(|_| g.pick(&[1, 1, 2])).collect_vec());
    let extent = |letter: char| match spatial.iter().position(|&it| it == letter) {
        Some(nth) => {
            (sizes[&letter] - 1) * strides[nth]
                + (sizes[&letter.to_ascii_lowercase()] - 1) * dilations[nth]
                + 1
        }
        None => sizes[&letter],
    };
    let [window, out] =
        [letters[1], letters[2]].map(|it| it.chars().map(|letter| sizes[&letter]).collect_vec());
    let image = g.tensor_of(&letters[0].chars().map(extent).collect_vec(), &element);
    let window =
        if combiner.is_some() { g.empty_tensor(&window, &element) } else { g.tensor_of(&window, &element) };
    let element = element_beside(g, &image);
    let (init, terms) = (g.accumulator(&out, &element), window.element_count());
    let op = sum(g, name, [&image, &window, &init], terms, combiner, true);
    let ty = tensor_type(fixed_dims(&[spatial.len() as i64]), &Type::I64);
    let factors =
        [strides, dilations].map(|it| Attribute::Dense(it.iter().map(|&it| it as u64).collect(), ty.clone()));
    g.define_into(linalg::with_window(op, factors), &init, magnitude_of_sum([&image, &window, &init], terms))
}
