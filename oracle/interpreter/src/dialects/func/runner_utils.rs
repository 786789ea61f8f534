//! The print helpers of MLIR's runner libraries. A memref's address differs from run to run, and is `0x0` here.

use itertools::Itertools;
use mlir_hunt_ir::{Op, Type};
use mlir_hunt_ops::llvm;

use crate::datum::Datum;
use crate::descriptor::MemRef;
use crate::format::format_scalar;
use crate::memory::Storage;
use crate::outcome::{Checked, OrUnsupported, unspecified, unsupported};
use crate::step::Step;
use crate::task::Next;

/// Calls a function that the module only declares.
pub fn call_helper<'m>(step: &mut Step<'_, 'm>, function: &Op, arguments: &[Datum]) -> Next<'m> {
    let name = function.symbol_name().or_unsupported()?;
    let signature = function.function_type().or_unsupported()?;
    let is_plain = !llvm::emits_c_interface(function);
    let suffix = name.strip_prefix("print").filter(|_| signature.results.is_empty()).unwrap_or_default();
    let type_names = signature.inputs.iter().join(", ").replace("tensor<", "memref<");
    let text = match (suffix, type_names.as_str(), arguments) {
        ("I64", "i64" | "index", [value]) if is_plain => format_scalar(value.lane(0)?, &Type::I64)?,
        ("U64", "i64" | "index", [value]) if is_plain => format_scalar(value.lane(0)?, &Type::Index)?,
        ("F32", "f32", [value]) | ("F64", "f64", [value]) if is_plain => {
            format_scalar(value.lane(0)?, &signature.inputs[0])?
        }
        ("Newline", "", []) if is_plain => "\n".to_owned(),
        ("Comma", "", []) if is_plain => ", ".to_owned(),
        ("Open", "", []) if is_plain => "( ".to_owned(),
        ("Close", "", []) if is_plain => " )".to_owned(),
        ("MemrefF32", "memref<*xf32>", [memref])
        | ("MemrefF64", "memref<*xf64>", [memref])
        | ("MemrefI32", "memref<*xi32>", [memref])
        | ("MemrefI64", "memref<*xi64>", [memref])
        | ("MemrefInd", "memref<*xindex>", [memref]) => {
            unranked_memref(step, &*memref.memref()?, signature.inputs[0].element())?
        }
        _ => return unsupported(format_args!("the external function `@{name}({type_names})`")),
    };
    step.print(&text)
}

fn unranked_memref(step: &mut Step, view: &MemRef, element: &Type) -> Checked<String> {
    let is_of_tensor = step.world.memory.storage(view.allocation) == Some(Storage::Tensor);
    if view.element_count() == 0 || view.has_open_stride && !is_of_tensor {
        return unspecified("a memref is printed that is empty, or whose strides are open");
    }
    step.world.consume_fuel(view.element_count())?;
    let mut parts: Vec<String> =
        view.addresses().map(|address| format_scalar(step.load(address)?.lane(0)?, element)).try_collect()?;
    let rank = view.sizes.len();
    for (dim, &size) in view.sizes.iter().enumerate().rev() {
        let separator = format!(", {}{}", if dim + 1 < rank { "\n" } else { "" }, " ".repeat(dim + 1));
        parts = parts.chunks(size as usize).map(|row| format!("[{}]", row.join(&separator))).collect();
    }
    let data = if rank == 0 { format!("[{}]", parts.concat()) } else { parts.concat() };
    let MemRef { offset, sizes, strides, .. } = view;
    // Bufferization chooses a tensor's layout.
    let [offset, strides] =
        [offset.to_string(), format!("{strides:?}")].map(|it| if is_of_tensor { "?".to_owned() } else { it });
    Ok(format!(
        "Unranked Memref base@ = 0x0 rank = {rank} offset = {offset} sizes = {sizes:?} strides = {strides} data = \n{data}\n"
    ))
}
