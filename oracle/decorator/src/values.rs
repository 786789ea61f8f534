//! Promises about numbers.

use mlir_hunt_ir::{Attribute, Module, Op};
use mlir_hunt_ops::OpExt;
use mlir_hunt_ops::llvm::{self, FastmathFlags, OverflowFlags};

use crate::facts::{Facts, Range, with_facts};
use crate::{functions, ops_in};

pub fn overflow_flags(module: &mut Module, _: &str) {
    with_facts(module, |module, facts| {
        for op in functions(module).flat_map(ops_in) {
            if op.view().is_some_and(|cast: llvm::WithNonNegFlag| facts.is_non_negative(cast.arg())) {
                llvm::WithNonNegFlag::edit(op).map(|cast| cast.non_neg(true));
            } else if let Some(flags) = op.view().and_then(|op| proved_overflow_flags(op, facts)) {
                llvm::WithOverflowFlags::edit(op).map(|op| op.overflow_flags(flags));
            }
        }
    });
}

/// With those that it has.
fn proved_overflow_flags(op: llvm::WithOverflowFlags, facts: &Facts) -> Option<OverflowFlags> {
    let width = facts.width(*op.results.first()?)?;
    let range = facts.exact_range(&op).filter(|range| range.fits(width))?;
    let is_non_negative = range.min >= 0 && op.arguments().iter().all(|&it| facts.is_non_negative(it));
    Some(OverflowFlags { nsw: true, nuw: is_non_negative || op.overflow_flags().nuw })
}

/// The other flags allow a result to change.
pub fn fast_math_flags(module: &mut Module, _: &str) {
    with_facts(module, |module, facts| {
        for op in functions(module).flat_map(ops_in).filter(|op| op.isa::<llvm::WithFastmathFlags>()) {
            // A result is proved finite only by way of its operands.
            let floats = if op.isa::<llvm::FCmp>() { &op.operands } else { &op.results };
            if floats.iter().all(|&value| facts.is_finite(value)) {
                let flags = [FastmathFlags::Nnan, FastmathFlags::Ninf];
                llvm::WithFastmathFlags::edit(op).map(|op| op.fastmath_flags(&flags[..]));
            }
        }
    });
}

pub fn result_ranges(module: &mut Module, _: &str) {
    with_facts(module, |module, facts| {
        for function in functions(module) {
            if function.view().and_then(llvm::Func::res_attrs).is_none()
                && let Some(attributes) = range_of_result(function, facts)
            {
                llvm::Func::edit(function).map(|function| function.res_attrs(attributes));
            }
        }
    });
}

fn range_of_result(function: &Op, facts: &Facts) -> Option<Attribute> {
    let returns = function.walk().filter_map(|op| op.view::<llvm::Return>());
    let returned: Vec<_> = returns.map(llvm::Return::arg).collect::<Option<_>>()?;
    let ranges: Vec<_> = returned.iter().map(|&value| facts.range(value)).collect::<Option<_>>()?;
    let Range { min, max } = ranges.into_iter().reduce(Range::union)?;
    let width = facts.width(returned[0]).filter(|&width| width > 1 && max < Range::full(width).max)?;
    let end = max + 1;
    Some(Attribute::opaque(&format!("[{{llvm.range = #llvm.constant_range<i{width}, {min}, {end}>}}]")))
}
