//! The helpers of MLIR's runner libraries that print or fill a memref. They print its address as `0x0`.

use crate::number::{Brain, Half, Number};
use crate::print::print;
use crate::support::{Descriptor, UnrankedMemRef};
use crate::{Symbol, symbols};

pub const SYMBOLS: &[Symbol] = symbols! {
    "printMemrefI32" => print_by_fields::<i32>,
    "printMemrefI64" => print_by_fields::<i64>,
    "printMemrefInd" => print_by_fields::<u64>,
    "printMemrefF32" => print_by_fields::<f32>,
    "printMemrefF64" => print_by_fields::<f64>,
    "printMemrefC32" => print_by_fields::<[f32; 2]>,
    "printMemrefC64" => print_by_fields::<[f64; 2]>,
    "_mlir_ciface_printMemrefI8" => print_unranked::<u8>,
    "_mlir_ciface_printMemrefI16" => print_unranked::<i16>,
    "_mlir_ciface_printMemrefI32" => print_unranked::<i32>,
    "_mlir_ciface_printMemrefI64" => print_unranked::<i64>,
    "_mlir_ciface_printMemrefInd" => print_unranked::<u64>,
    "_mlir_ciface_printMemrefF16" => print_unranked::<Half>,
    "_mlir_ciface_printMemrefBF16" => print_unranked::<Brain>,
    "_mlir_ciface_printMemrefF32" => print_unranked::<f32>,
    "_mlir_ciface_printMemrefF64" => print_unranked::<f64>,
    "_mlir_ciface_printMemrefC32" => print_unranked::<[f32; 2]>,
    "_mlir_ciface_printMemrefC64" => print_unranked::<[f64; 2]>,
    "_mlir_ciface_printMemrefShapeI8" => print_shape,
    "_mlir_ciface_printMemrefShapeI32" => print_shape,
    "_mlir_ciface_printMemrefShapeI64" => print_shape,
    "_mlir_ciface_printMemrefShapeInd" => print_shape,
    "_mlir_ciface_printMemrefShapeF32" => print_shape,
    "_mlir_ciface_printMemrefShapeF64" => print_shape,
    "_mlir_ciface_printMemrefShapeC32" => print_shape,
    "_mlir_ciface_printMemrefShapeC64" => print_shape,
    "_mlir_ciface_printMemref1dI8" => print_ranked::<u8, 1>,
    "_mlir_ciface_printMemref1dI32" => print_ranked::<i32, 1>,
    "_mlir_ciface_printMemref1dI64" => print_ranked::<i64, 1>,
    "_mlir_ciface_printMemref1dInd" => print_ranked::<u64, 1>,
    "_mlir_ciface_printMemref1dF64" => print_ranked::<f64, 1>,
    "_mlir_ciface_printMemref1dC32" => print_ranked::<[f32; 2], 1>,
    "_mlir_ciface_printMemref1dC64" => print_ranked::<[f64; 2], 1>,
    "_mlir_ciface_printMemref0dF32" => print_ranked::<f32, 0>,
    "_mlir_ciface_printMemref1dF32" => print_ranked::<f32, 1>,
    "_mlir_ciface_printMemref2dF32" => print_ranked::<f32, 2>,
    "_mlir_ciface_printMemref3dF32" => print_ranked::<f32, 3>,
    "_mlir_ciface_printMemref4dF32" => print_ranked::<f32, 4>,
    "_mlir_ciface_fillResource1DFloat" => fill::<f32, 1>,
    "_mlir_ciface_fillResource2DFloat" => fill::<f32, 2>,
    "_mlir_ciface_fillResource3DFloat" => fill::<f32, 3>,
    "_mlir_ciface_fillResource1DInt" => fill::<i32, 1>,
    "_mlir_ciface_fillResource2DInt" => fill::<i32, 2>,
    "_mlir_ciface_fillResource3DInt" => fill::<i32, 3>,
    "_mlir_ciface_fillResource1DInt8" => fill::<u8, 1>,
    "_mlir_ciface_fillResource2DInt8" => fill::<u8, 2>,
    "_mlir_ciface_fillResource3DInt8" => fill::<u8, 3>,
};

fn print_layout(kind: &str, Descriptor { offset, sizes, strides, .. }: &Descriptor) {
    let rank = sizes.len();
    print(&format!(
        "{kind} base@ = 0x0 rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides:?}"
    ));
}

unsafe extern "C" fn print_shape(memref: &UnrankedMemRef) {
    // SAFETY: lowered code passes a live memref.
    print_layout("Unranked Memref", &unsafe { memref.descriptor() });
    print("\n");
}

unsafe extern "C" fn print_by_fields<T: Number>(rank: usize, descriptor: *const i64) {
    // SAFETY: these are the two fields of an unranked memref.
    unsafe { print_unranked::<T>(&UnrankedMemRef { rank, descriptor }) }
}

unsafe extern "C" fn print_unranked<T: Number>(memref: &UnrankedMemRef) {
    // SAFETY: lowered code passes a live memref whose elements are `T`s.
    unsafe { print_memref::<T>("Unranked Memref", memref) }
}

unsafe extern "C" fn print_ranked<T: Number, const RANK: usize>(descriptor: *const i64) {
    // SAFETY: lowered code passes a live memref of this rank whose elements are `T`s.
    unsafe { print_memref::<T>("Memref", &UnrankedMemRef { rank: RANK, descriptor }) }
}

unsafe fn print_memref<T: Number>(kind: &str, memref: &UnrankedMemRef) {
    // SAFETY: the caller passes a live memref whose elements are `T`s.
    let descriptor @ Descriptor { data, offset, sizes, strides } = unsafe { memref.descriptor() };
    print_layout(kind, &descriptor);
    print(if sizes.is_empty() { " data = \n[" } else { " data = \n" });
    // SAFETY: as above.
    unsafe { print_elements(data.cast::<T>().wrapping_offset(offset as isize), sizes, strides, 1) };
    print(if sizes.is_empty() { "]\n" } else { "\n" });
}

unsafe fn print_elements<T: Number>(first: *const T, sizes: &[i64], strides: &[i64], depth: usize) {
    let (Some((&size, sizes)), Some((&stride, strides))) = (sizes.split_first(), strides.split_first())
    else {
        // SAFETY: the caller passes an element of a live memref.
        print(&unsafe { first.read() }.text());
        return;
    };
    print("[");
    for index in 0..size {
        if index > 0 {
            print(&format!(", {}{:depth$}", if sizes.is_empty() { "" } else { "\n" }, ""));
        }
        // SAFETY: the index is within the memref.
        unsafe {
            print_elements(first.wrapping_offset((index * stride) as isize), sizes, strides, depth + 1)
        };
    }
    print("]");
}

unsafe extern "C" fn fill<T: Copy, const RANK: usize>(descriptor: *const i64, value: T) {
    let memref = UnrankedMemRef { rank: RANK, descriptor };
    // SAFETY: lowered code passes a live memref of this rank whose elements are `T`s.
    unsafe {
        let descriptor = memref.descriptor();
        for position in 0..descriptor.sizes.iter().product() {
            descriptor.element(position, size_of::<T>() as i64).cast::<T>().write(value);
        }
    }
}
