//! The structured ops whose name implies their body. In generic form they have that body all the same.

use mlir_hunt_ir::{Attribute, Op};

use crate::kinds::*;

ops! {
    Abs = "linalg.abs", Add = "linalg.add", Ceil = "linalg.ceil", Copy = "linalg.copy", Div = "linalg.div",
    DivUnsigned = "linalg.div_unsigned", Erf = "linalg.erf", Exp = "linalg.exp", Fill = "linalg.fill",
    FillRng2D = "linalg.fill_rng_2d", Floor = "linalg.floor", Log = "linalg.log", Max = "linalg.max",
    Min = "linalg.min", Mul = "linalg.mul", NegF = "linalg.negf", PowF = "linalg.powf",
    Reciprocal = "linalg.reciprocal", Round = "linalg.round", Rsqrt = "linalg.rsqrt",
    Select = "linalg.select", Sqrt = "linalg.sqrt", Square = "linalg.square", Sub = "linalg.sub",
    Tanh = "linalg.tanh" as Pointwise {
        operands(inputs: Variadic, outputs: Variadic)
        regions(body)
    }
    BatchMatmul = "linalg.batch_matmul", BatchReduceMatmul = "linalg.batch_reduce_matmul",
    Contract = "linalg.contract", Elementwise = "linalg.elementwise", Matmul = "linalg.matmul" as Mapped {
        operands(inputs: Variadic, outputs: Variadic)
        properties(indexing_maps = "indexing_maps": Array)
        regions(body)
    }
    BatchMatvec = "linalg.batch_matvec", BatchMmt4d = "linalg.batch_mmt4d",
    BatchVecmat = "linalg.batch_vecmat", Conv1D = "linalg.conv_1d", Conv2D = "linalg.conv_2d",
    Conv3D = "linalg.conv_3d", Dot = "linalg.dot", Matvec = "linalg.matvec", Mmt4d = "linalg.mmt4d",
    QuantizedBatchMatmul = "linalg.quantized_batch_matmul", QuantizedMatmul = "linalg.quantized_matmul",
    Vecmat = "linalg.vecmat" as Contraction {
        operands(inputs: Variadic, outputs: Variadic)
        regions(body)
    }
    Conv1DNcwFcw = "linalg.conv_1d_ncw_fcw", Conv1DNwcWcf = "linalg.conv_1d_nwc_wcf",
    Conv2DNchwFchw = "linalg.conv_2d_nchw_fchw", Conv2DNchwFchwQ = "linalg.conv_2d_nchw_fchw_q",
    Conv2DNgchwFgchw = "linalg.conv_2d_ngchw_fgchw", Conv2DNgchwGfchw = "linalg.conv_2d_ngchw_gfchw",
    Conv2DNgchwGfchwQ = "linalg.conv_2d_ngchw_gfchw_q", Conv2DNhwcFhwc = "linalg.conv_2d_nhwc_fhwc",
    Conv2DNhwcFhwcQ = "linalg.conv_2d_nhwc_fhwc_q", Conv2DNhwcHwcf = "linalg.conv_2d_nhwc_hwcf",
    Conv2DNhwcHwcfQ = "linalg.conv_2d_nhwc_hwcf_q", Conv2DNhwgcGfhwc = "linalg.conv_2d_nhwgc_gfhwc",
    Conv2DNhwgcGfhwcQ = "linalg.conv_2d_nhwgc_gfhwc_q", Conv3DNcdhwFcdhw = "linalg.conv_3d_ncdhw_fcdhw",
    Conv3DNdhwcDhwcf = "linalg.conv_3d_ndhwc_dhwcf", Conv3DNdhwcDhwcfQ = "linalg.conv_3d_ndhwc_dhwcf_q",
    DepthwiseConv1DNcwCw = "linalg.depthwise_conv_1d_ncw_cw",
    DepthwiseConv1DNwcWc = "linalg.depthwise_conv_1d_nwc_wc",
    DepthwiseConv1DNwcWcm = "linalg.depthwise_conv_1d_nwc_wcm",
    DepthwiseConv2DNchwChw = "linalg.depthwise_conv_2d_nchw_chw",
    DepthwiseConv2DNhwcHwc = "linalg.depthwise_conv_2d_nhwc_hwc",
    DepthwiseConv2DNhwcHwcQ = "linalg.depthwise_conv_2d_nhwc_hwc_q",
    DepthwiseConv2DNhwcHwcm = "linalg.depthwise_conv_2d_nhwc_hwcm",
    DepthwiseConv2DNhwcHwcmQ = "linalg.depthwise_conv_2d_nhwc_hwcm_q",
    DepthwiseConv3DNcdhwCdhw = "linalg.depthwise_conv_3d_ncdhw_cdhw",
    DepthwiseConv3DNdhwcDhwc = "linalg.depthwise_conv_3d_ndhwc_dhwc",
    DepthwiseConv3DNdhwcDhwcm = "linalg.depthwise_conv_3d_ndhwc_dhwcm",
    PoolingNchwMax = "linalg.pooling_nchw_max", PoolingNchwSum = "linalg.pooling_nchw_sum",
    PoolingNcwMax = "linalg.pooling_ncw_max", PoolingNcwSum = "linalg.pooling_ncw_sum",
    PoolingNdhwcMax = "linalg.pooling_ndhwc_max", PoolingNdhwcMin = "linalg.pooling_ndhwc_min",
    PoolingNdhwcSum = "linalg.pooling_ndhwc_sum", PoolingNhwcMax = "linalg.pooling_nhwc_max",
    PoolingNhwcMaxUnsigned = "linalg.pooling_nhwc_max_unsigned", PoolingNhwcMin = "linalg.pooling_nhwc_min",
    PoolingNhwcMinUnsigned = "linalg.pooling_nhwc_min_unsigned", PoolingNhwcSum = "linalg.pooling_nhwc_sum",
    PoolingNwcMax = "linalg.pooling_nwc_max", PoolingNwcMaxUnsigned = "linalg.pooling_nwc_max_unsigned",
    PoolingNwcMin = "linalg.pooling_nwc_min", PoolingNwcMinUnsigned = "linalg.pooling_nwc_min_unsigned",
    PoolingNwcSum = "linalg.pooling_nwc_sum" as Windowed {
        operands(inputs: Variadic, outputs: Variadic)
        properties(strides = "strides": Any, dilations = "dilations": Any)
        regions(body)
    }
}

/// Completes a contraction among the [`Mapped`] ops. `is_signed` says how it widens its inputs.
pub fn with_maps(op: Op, maps: Vec<Attribute>, is_signed: bool) -> Op {
    let cast = if is_signed { "#linalg.type_fn<cast_signed>" } else { "#linalg.type_fn<cast_unsigned>" };
    op.with_property("indexing_maps", Attribute::Array(maps)).with_property("cast", Attribute::opaque(cast))
}

/// Completes one of the [`Windowed`] ops.
pub fn with_window(op: Op, [strides, dilations]: [Attribute; 2]) -> Op {
    op.with_property("strides", strides).with_property("dilations", dilations)
}
