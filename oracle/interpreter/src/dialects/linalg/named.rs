//! The named ops. Each carries its body, so only its indexing is known here, as [subscripts](Nest::of_subscripts).

use mlir_hunt_ir::{Attribute, Region, Value};
use mlir_hunt_ops::linalg;

use super::nest::{Nest, identity_maps, maps_of};
use super::structured::run;
use crate::dialect::Table;
use crate::outcome::OrUnsupported;
use crate::step::Step;
use crate::task::Next;

pub const OPS: Table = &[
    (linalg::Abs::NAME, pointwise),
    (linalg::Add::NAME, pointwise),
    (linalg::Ceil::NAME, pointwise),
    (linalg::Copy::NAME, pointwise),
    (linalg::Div::NAME, pointwise),
    (linalg::DivUnsigned::NAME, pointwise),
    (linalg::Erf::NAME, pointwise),
    (linalg::Exp::NAME, pointwise),
    (linalg::Fill::NAME, pointwise),
    (linalg::FillRng2D::NAME, pointwise),
    (linalg::Floor::NAME, pointwise),
    (linalg::Log::NAME, pointwise),
    (linalg::Max::NAME, pointwise),
    (linalg::Min::NAME, pointwise),
    (linalg::Mul::NAME, pointwise),
    (linalg::NegF::NAME, pointwise),
    (linalg::PowF::NAME, pointwise),
    (linalg::Reciprocal::NAME, pointwise),
    (linalg::Round::NAME, pointwise),
    (linalg::Rsqrt::NAME, pointwise),
    (linalg::Select::NAME, pointwise),
    (linalg::Sqrt::NAME, pointwise),
    (linalg::Square::NAME, pointwise),
    (linalg::Sub::NAME, pointwise),
    (linalg::Tanh::NAME, pointwise),
    (linalg::Contract::NAME, |step| mapped(step, None)),
    (linalg::Elementwise::NAME, |step| mapped(step, None)),
    (linalg::BatchMatmul::NAME, |step| mapped(step, Some("bmk,bkn->bmn"))),
    (linalg::BatchReduceMatmul::NAME, |step| mapped(step, Some("bmk,bkn->mn"))),
    (linalg::Matmul::NAME, |step| mapped(step, Some("mk,kn->mn"))),
    (linalg::BatchMatvec::NAME, |step| contraction(step, "bmk,bk->bm")),
    (linalg::BatchMmt4d::NAME, |step| contraction(step, "bmkxz,bnkyz->bmnxy")),
    (linalg::BatchVecmat::NAME, |step| contraction(step, "bk,bkn->bn")),
    (linalg::Conv1D::NAME, |step| contraction(step, "W,w->W")),
    (linalg::Conv2D::NAME, |step| contraction(step, "HW,hw->HW")),
    (linalg::Conv3D::NAME, |step| contraction(step, "DHW,dhw->DHW")),
    (linalg::Dot::NAME, |step| contraction(step, "k,k->")),
    (linalg::Matvec::NAME, |step| contraction(step, "mk,k->m")),
    (linalg::Mmt4d::NAME, |step| contraction(step, "mkxz,nkyz->mnxy")),
    (linalg::QuantizedBatchMatmul::NAME, |step| contraction(step, "bmk,bkn,,->bmn")),
    (linalg::QuantizedMatmul::NAME, |step| contraction(step, "mk,kn,,->mn")),
    (linalg::Vecmat::NAME, |step| contraction(step, "k,kn->n")),
    (linalg::Conv1DNcwFcw::NAME, |step| windowed(step, "ncW,fcw->nfW")),
    (linalg::Conv1DNwcWcf::NAME, |step| windowed(step, "nWc,wcf->nWf")),
    (linalg::Conv2DNchwFchw::NAME, |step| windowed(step, "ncHW,fchw->nfHW")),
    (linalg::Conv2DNchwFchwQ::NAME, |step| windowed(step, "ncHW,fchw,,->nfHW")),
    (linalg::Conv2DNgchwFgchw::NAME, |step| windowed(step, "ngcHW,fgchw->ngfHW")),
    (linalg::Conv2DNgchwGfchw::NAME, |step| windowed(step, "ngcHW,gfchw->ngfHW")),
    (linalg::Conv2DNgchwGfchwQ::NAME, |step| windowed(step, "ngcHW,gfchw,,->ngfHW")),
    (linalg::Conv2DNhwcFhwc::NAME, |step| windowed(step, "nHWc,fhwc->nHWf")),
    (linalg::Conv2DNhwcFhwcQ::NAME, |step| windowed(step, "nHWc,fhwc,,->nHWf")),
    (linalg::Conv2DNhwcHwcf::NAME, |step| windowed(step, "nHWc,hwcf->nHWf")),
    (linalg::Conv2DNhwcHwcfQ::NAME, |step| windowed(step, "nHWc,hwcf,,->nHWf")),
    (linalg::Conv2DNhwgcGfhwc::NAME, |step| windowed(step, "nHWgc,gfhwc->nHWgf")),
    (linalg::Conv2DNhwgcGfhwcQ::NAME, |step| windowed(step, "nHWgc,gfhwc,,->nHWgf")),
    (linalg::Conv3DNcdhwFcdhw::NAME, |step| windowed(step, "ncDHW,fcdhw->nfDHW")),
    (linalg::Conv3DNdhwcDhwcf::NAME, |step| windowed(step, "nDHWc,dhwcf->nDHWf")),
    (linalg::Conv3DNdhwcDhwcfQ::NAME, |step| windowed(step, "nDHWc,dhwcf,,->nDHWf")),
    (linalg::DepthwiseConv1DNcwCw::NAME, |step| windowed(step, "ncW,cw->ncW")),
    (linalg::DepthwiseConv1DNwcWc::NAME, |step| windowed(step, "nWc,wc->nWc")),
    (linalg::DepthwiseConv1DNwcWcm::NAME, |step| windowed(step, "nWc,wcm->nWcm")),
    (linalg::DepthwiseConv2DNchwChw::NAME, |step| windowed(step, "ncHW,chw->ncHW")),
    (linalg::DepthwiseConv2DNhwcHwc::NAME, |step| windowed(step, "nHWc,hwc->nHWc")),
    (linalg::DepthwiseConv2DNhwcHwcQ::NAME, |step| windowed(step, "nHWc,hwc,,->nHWc")),
    (linalg::DepthwiseConv2DNhwcHwcm::NAME, |step| windowed(step, "nHWc,hwcm->nHWcm")),
    (linalg::DepthwiseConv2DNhwcHwcmQ::NAME, |step| windowed(step, "nHWc,hwcm,,->nHWcm")),
    (linalg::DepthwiseConv3DNcdhwCdhw::NAME, |step| windowed(step, "ncDHW,cdhw->ncDHW")),
    (linalg::DepthwiseConv3DNdhwcDhwc::NAME, |step| windowed(step, "nDHWc,dhwc->nDHWc")),
    (linalg::DepthwiseConv3DNdhwcDhwcm::NAME, |step| windowed(step, "nDHWc,dhwcm->nDHWcm")),
    (linalg::PoolingNchwMax::NAME, |step| windowed(step, "ncHW,hw->ncHW")),
    (linalg::PoolingNchwSum::NAME, |step| windowed(step, "ncHW,hw->ncHW")),
    (linalg::PoolingNcwMax::NAME, |step| windowed(step, "ncW,w->ncW")),
    (linalg::PoolingNcwSum::NAME, |step| windowed(step, "ncW,w->ncW")),
    (linalg::PoolingNdhwcMax::NAME, |step| windowed(step, "nDHWc,dhw->nDHWc")),
    (linalg::PoolingNdhwcMin::NAME, |step| windowed(step, "nDHWc,dhw->nDHWc")),
    (linalg::PoolingNdhwcSum::NAME, |step| windowed(step, "nDHWc,dhw->nDHWc")),
    (linalg::PoolingNhwcMax::NAME, |step| windowed(step, "nHWc,hw->nHWc")),
    (linalg::PoolingNhwcMaxUnsigned::NAME, |step| windowed(step, "nHWc,hw->nHWc")),
    (linalg::PoolingNhwcMin::NAME, |step| windowed(step, "nHWc,hw->nHWc")),
    (linalg::PoolingNhwcMinUnsigned::NAME, |step| windowed(step, "nHWc,hw->nHWc")),
    (linalg::PoolingNhwcSum::NAME, |step| windowed(step, "nHWc,hw->nHWc")),
    (linalg::PoolingNwcMax::NAME, |step| windowed(step, "nWc,w->nWc")),
    (linalg::PoolingNwcMaxUnsigned::NAME, |step| windowed(step, "nWc,w->nWc")),
    (linalg::PoolingNwcMin::NAME, |step| windowed(step, "nWc,w->nWc")),
    (linalg::PoolingNwcMinUnsigned::NAME, |step| windowed(step, "nWc,w->nWc")),
    (linalg::PoolingNwcSum::NAME, |step| windowed(step, "nWc,w->nWc")),
];

fn pointwise<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: linalg::Pointwise = step.view()?;
    run_pointwise(step, op.inputs(), op.outputs(), op.body())
}

pub fn run_pointwise<'m>(
    step: &mut Step<'_, 'm>,
    inputs: &'m [Value],
    outputs: &'m [Value],
    body: &'m Region,
) -> Next<'m> {
    run(step, &Nest::new(inputs, outputs, body, identity_maps(step, &step.op.operands))?)
}

/// An op that may state its maps. Without them it has the `default` subscripts, or is pointwise.
fn mapped<'m>(step: &mut Step<'_, 'm>, default: Option<&str>) -> Next<'m> {
    let op: linalg::Mapped = step.view()?;
    let (inputs, outputs, body) = (op.inputs(), op.outputs(), op.body());
    match (op.indexing_maps().filter(|maps| !maps.is_empty()), default) {
        (Some(maps), _) => run(step, &Nest::new(inputs, outputs, body, maps_of(maps)?)?),
        (None, Some(subscripts)) => {
            run(step, &Nest::of_subscripts(inputs, outputs, body, subscripts, [&[]; 2])?)
        }
        (None, None) => run_pointwise(step, inputs, outputs, body),
    }
}

fn contraction<'m>(step: &mut Step<'_, 'm>, subscripts: &str) -> Next<'m> {
    let op: linalg::Contraction = step.view()?;
    run(step, &Nest::of_subscripts(op.inputs(), op.outputs(), op.body(), subscripts, [&[]; 2])?)
}

fn windowed<'m>(step: &mut Step<'_, 'm>, subscripts: &str) -> Next<'m> {
    let op: linalg::Windowed = step.view()?;
    let factors = |attribute: Option<&'m Attribute>| match attribute {
        Some(Attribute::Dense(factors, _)) => Ok(&factors[..]),
        other => other.is_none().then_some(&[][..]).or_unsupported(),
    };
    let factors = [factors(op.strides())?, factors(op.dilations())?];
    run(step, &Nest::of_subscripts(op.inputs(), op.outputs(), op.body(), subscripts, factors)?)
}
