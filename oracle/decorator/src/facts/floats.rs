//! The magnitudes of scalar floats.

use mlir_hunt_ir::{Attribute, FloatKind, Type, Value};
use mlir_hunt_ops::{OpExt, llvm};

use super::{Facts, MAX_DEPTH};

/// So far below the largest `f32` that rounding cannot matter.
const MAX_MAGNITUDE: f64 = 1e36;

impl Facts<'_> {
    /// Whether an `f32` or `f64` is neither infinite nor a NaN.
    pub fn is_finite(&self, value: Value) -> bool {
        self.magnitude(value, MAX_DEPTH).is_some()
    }

    /// A bound, to within rounding.
    fn magnitude(&self, value: Value, depth: u32) -> Option<f64> {
        let is_wide = matches!(self.module.type_of(value), Type::Float(FloatKind::F32 | FloatKind::F64));
        let op = self.defining_ops.get(&value).filter(|_| is_wide && depth > 0)?;
        let magnitude = |operand| self.magnitude(operand, depth - 1);
        let arg = || op.view().map(llvm::Cast::arg);
        let magnitudes =
            || op.view().and_then(|op: llvm::Binary| Some((magnitude(op.lhs())?, magnitude(op.rhs())?)));
        let bound = match &*op.name {
            llvm::Constant::NAME => match *op.view::<llvm::Constant>()?.value()? {
                Attribute::Float(bits, kind) => kind.decode(bits).abs(),
                _ => return None,
            },
            llvm::SIToFP::NAME | llvm::UIToFP::NAME => f64::from(self.width(arg()?)?).exp2(),
            llvm::FPExt::NAME => magnitude(arg()?)?,
            llvm::FNeg::NAME => magnitude(op.view::<llvm::FNeg>()?.operand())?,
            llvm::FAdd::NAME | llvm::FSub::NAME => magnitudes().map(|(a, b)| a + b)?,
            llvm::FMul::NAME => magnitudes().map(|(a, b)| a * b)?,
            _ => return None,
        };
        (bound < MAX_MAGNITUDE).then_some(bound)
    }
}
