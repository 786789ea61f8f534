//! The ops of `tosa` that are generated.

use mlir_hunt_ir::Type;

use crate::kinds::*;
use crate::{Dialect, Drift};

pub const DIALECT: Dialect = Dialect { namespace: "tosa", ops: &[OPS], drift: &[DRIFT] };

ops! {
    Abs = "tosa.abs", Cast = "tosa.cast", Identity = "tosa.identity" { traits(Pure) operands(input: One) }
    Add = "tosa.add", BitwiseAnd = "tosa.bitwise_and", BitwiseOr = "tosa.bitwise_or",
    BitwiseXor = "tosa.bitwise_xor", Equal = "tosa.equal" {
        traits(Commutative, Pure)
        operands(lhs: One, rhs: One)
    }
    Clamp = "tosa.clamp" {
        traits(Pure)
        operands(input: One)
        properties(min_val = "min_val": Any, max_val = "max_val": Any, nan_mode = "nan_mode": Any)
    }
    Concat = "tosa.concat" { traits(Pure) operands(inputs: Variadic) properties(axis = "axis": I32) }
    CondIf = "tosa.cond_if" { operands(condition: One, inputs: Variadic) regions(then_graph, else_graph) }
    Const = "tosa.const", ConstShape = "tosa.const_shape" {
        traits(ConstantLike, Pure)
        properties(values = "values": Any)
    }
    Conv2D = "tosa.conv2d", DepthwiseConv2D = "tosa.depthwise_conv2d" as Convolution {
        traits(Pure)
        operands(input: One, weight: One, bias: One, input_zp: One, weight_zp: One)
        properties(
            pad = "pad": I64Array, stride = "stride": I64Array, dilation = "dilation": I64Array,
            acc_type = "acc_type": AnyType
        )
    }
    Greater = "tosa.greater", GreaterEqual = "tosa.greater_equal", IntDiv = "tosa.intdiv", Sub = "tosa.sub" {
        traits(Pure)
        operands(lhs: One, rhs: One)
    }
    MatMul = "tosa.matmul" { traits(Pure) operands(a: One, b: One, a_zp: One, b_zp: One) }
    Maximum = "tosa.maximum", Minimum = "tosa.minimum" {
        traits(Commutative, Pure)
        operands(lhs: One, rhs: One)
        properties(nan_mode = "nan_mode": Any)
    }
    Mul = "tosa.mul" { traits(Pure) operands(lhs: One, rhs: One, shift: One) }
    Negate = "tosa.negate" { traits(Pure) operands(input: One, input_zp: One, output_zp: One) }
    Pad = "tosa.pad" { traits(Pure) operands(input: One, padding: One, pad_const: One) }
    ReduceMax = "tosa.reduce_max", ReduceMin = "tosa.reduce_min", ReduceSum = "tosa.reduce_sum" as Reduce {
        traits(Pure)
        operands(input: One)
        properties(axis = "axis": I32, nan_mode = "nan_mode": Any)
    }
    Reshape = "tosa.reshape", Tile = "tosa.tile" { traits(Pure) operands(input: One, shape: One) }
    Reverse = "tosa.reverse" { traits(Pure) operands(input: One) properties(axis = "axis": I32) }
    Select = "tosa.select" { traits(Pure) operands(condition: One, on_true: One, on_false: One) }
    Slice = "tosa.slice" { traits(Pure) operands(input: One, start: One, size: One) }
    Transpose = "tosa.transpose" { traits(Pure) operands(input: One) properties(perms = "perms": I32Array) }
    Yield = "tosa.yield" { traits(Pure, Terminator) operands(inputs: Variadic) }
}

pub fn shape_type(rank: usize) -> Type {
    Type::opaque(&format!("!tosa.shape<{rank}>"))
}

const DRIFT: &[Drift] =
    &[Drift::Probe("%r = \"tosa.const\"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>")];
