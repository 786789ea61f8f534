//! `gpu.printf`, by one thread of the grid.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::arith::CmpIPredicate;
use mlir_hunt_ops::{arith, gpu};

use crate::Generator;
use crate::builder::{is_float, width_of};

/// A value that prints in one way only, and a conversion for it.
fn argument(g: &mut Generator) -> (Value, &'static str) {
    let ty = g
        .type_where(|ty| ty.shaped().is_none() && matches!(width_of(ty), 8 | 16 | 32 | 64))
        .unwrap_or(Type::I32);
    if is_float(&ty) {
        let small = g.value(&Type::int(8));
        return (g.convert(arith::SIToFP::NAME, &[small], &ty), g.pick(&["%f", "%g", "%8.2f"]));
    }
    let value = g.value(&ty);
    match width_of(&ty) {
        64 => (value, g.pick(&["%lld", "%llu", "%lx"])),
        32 => (value, g.pick(&["%d", "%u", "%08x", "%-4d"])),
        _ => (g.compute_with(arith::AndI::NAME, value, 0x7F), "%d"),
    }
}

pub fn printf(g: &mut Generator) -> Option<()> {
    let printer = g.state.gpu.printer.filter(|_| !g.context.is_in_parallel_loop && !g.is_memory_hidden())?;
    let (values, conversions): (Vec<Value>, Vec<&str>) = (0..g.below(4)).map(|_| argument(g)).unzip();
    let format = format!("{}{}\n", g.pick(&["> ", "%% "]), conversions.join(" "));
    let rank = g.rank();
    let rank = g.in_grid(rank);
    let is_printer = g.compare_with(CmpIPredicate::Eq, rank, printer);
    // The other threads' values are still to be observed.
    let unused = g.scope.unused.clone();
    g.guarded(is_printer, &[], |g| {
        g.emit(gpu::Printf::build().args(&values).format(&*format), &[]);
        Vec::new()
    });
    g.scope.unused = unused;
    Some(())
}
