//! Where the section of a data clause lies in the host's memory.

use mlir_hunt_ir::{Type, Value};
use mlir_hunt_ops::{acc, arith, memref};

use crate::builder::{Build, Builder};
use crate::{Lowered, unsupported};

/// The address of the variable, and in bytes the section's offset, its span and its size. The last two differ if it is
/// not contiguous. `bounds` begin with the innermost dimension's.
pub fn locate(builder: &mut Builder, variable: Value, bounds: &[acc::DataBounds]) -> Lowered<[Value; 4]> {
    let ty = builder.type_of(variable);
    let has_default_layout =
        matches!(&ty, Type::MemRef(shaped) if shaped.dims.is_some() && shaped.parameters.is_empty());
    let Some(width) =
        ty.element().bit_width().filter(|_| has_default_layout && ty.element().shaped().is_none())
    else {
        return unsupported("data that is not a memref of scalars with the default layout");
    };
    let address = builder.emit(memref::ExtractAlignedPointerAsIndex::build().source(variable), Type::Index);
    let element = builder.index(width.div_ceil(8).next_power_of_two().into());
    let (zero, mut stride, mut size) = (builder.index(0), element, element);
    let (mut first, mut last) = (zero, zero);
    for (position, dimension) in (0..builder.dims_of(variable).len()).rev().enumerate() {
        let extent = builder.size_of(variable, dimension);
        let [lower, upper] = match bounds.get(position) {
            Some(&bounds) => builder.ends_of(bounds),
            None => [zero, builder.binary_with(arith::SubI::NAME, extent, 1)],
        };
        [first, last] = [(first, lower), (last, upper)].map(|(sum, index)| {
            let bytes = builder.multiply(index, stride);
            builder.add(sum, bytes)
        });
        let count = builder.extent(lower, upper);
        let count = builder.binary(arith::MaxSI::NAME, count, zero);
        (size, stride) = (builder.multiply(size, count), builder.multiply(stride, extent));
    }
    let distance = builder.subtract(last, first);
    Ok([address, first, builder.add(distance, element), size])
}
