//! The runner's `printMemref*` functions. A memref's address differs from run to run, and is `0x0` here.

use itertools::Itertools;
use mlir_hunt_ir::Type;
use mlir_hunt_ops::complex;

use crate::datum::{Datum, observed};
use crate::descriptor::MemRef;
use crate::format::format_scalar;
use crate::memory::Storage;
use crate::outcome::{Checked, unspecified, unsupported};
use crate::step::Step;

/// What the names of the functions end in, for each type of element.
const SUFFIXES: [(&str, &str); 11] = [
    ("i8", "I8"),
    ("i16", "I16"),
    ("i32", "I32"),
    ("i64", "I64"),
    ("index", "Ind"),
    ("f16", "F16"),
    ("bf16", "BF16"),
    ("f32", "F32"),
    ("f64", "F64"),
    ("complex<f32>", "C32"),
    ("complex<f64>", "C64"),
];

/// What the function of this name, with or without a C interface, prints of a memref of type `ty`. `None` if the runner
/// has no such function.
pub fn printed_memref(
    step: &mut Step,
    (name, has_c_interface): (&str, bool),
    ty: &Type,
    memref: &Datum,
) -> Checked<Option<String>> {
    let (element, rank) = (ty.element(), ty.shaped().and_then(|shaped| shaped.dims.as_ref()).map(Vec::len));
    let Some(&(_, suffix)) = SUFFIXES.iter().find(|(known, _)| *known == element.to_string()) else {
        return Ok(None);
    };
    let is_short = matches!(suffix, "I16" | "F16" | "BF16");
    let form = name.strip_prefix("printMemref").and_then(|rest| rest.strip_suffix(suffix));
    let exists = match (form, rank) {
        (Some(""), None) => has_c_interface || !is_short && suffix != "I8",
        (Some("Shape"), None) | (Some("1d"), Some(1)) => has_c_interface && !is_short,
        (Some(form), Some(rank @ 0..=4)) => has_c_interface && suffix == "F32" && form == format!("{rank}d"),
        _ => false,
    };
    if !exists {
        return Ok(None);
    }
    let view = memref.memref()?;
    let header = format!("{}Memref {}", if rank.is_none() { "Unranked " } else { "" }, layout(step, &view)?);
    Ok(Some(match form {
        Some("Shape") => header + "\n",
        _ => format!("{header} data = \n{}\n", nested_elements(step, &view, element)?),
    }))
}

fn layout(step: &Step, view: &MemRef) -> Checked<String> {
    let is_of_tensor = step.world.memory.storage(view.allocation) == Some(Storage::Tensor);
    if view.element_count() == 0 || view.has_open_stride && !is_of_tensor {
        return unspecified("a memref is printed that is empty, or whose strides are open");
    }
    let MemRef { offset, sizes, strides, .. } = view;
    // Bufferization chooses a tensor's layout.
    let [offset, strides] =
        [offset.to_string(), format!("{strides:?}")].map(|it| if is_of_tensor { "?".to_owned() } else { it });
    Ok(format!("base@ = 0x0 rank = {} offset = {offset} sizes = {sizes:?} strides = {strides}", sizes.len()))
}

fn nested_elements(step: &mut Step, view: &MemRef, element: &Type) -> Checked<String> {
    step.world.consume_fuel(view.element_count())?;
    let mut parts: Vec<String> =
        view.addresses().map(|address| format_element(&step.load(address)?, element)).try_collect()?;
    let rank = view.sizes.len();
    for (dim, &size) in view.sizes.iter().enumerate().rev() {
        let separator = format!(", {}{}", if dim + 1 < rank { "\n" } else { "" }, " ".repeat(dim + 1));
        parts = parts.chunks(size as usize).map(|row| format!("[{}]", row.join(&separator))).collect();
    }
    Ok(if rank == 0 { format!("[{}]", parts.concat()) } else { parts.concat() })
}

/// As C++ writes it, to which a byte is a character.
fn format_element(datum: &Datum, ty: &Type) -> Checked<String> {
    if let Some(kind) = complex::part_of(ty) {
        let part = |position| format_scalar(datum.field(position)?, &Type::Float(kind));
        return Ok(format!("({},{})", part(0)?, part(1)?));
    } else if *ty != Type::int(8) {
        return format_scalar(datum.lane(0)?, ty);
    }
    match observed(datum.lane(0)?)? as u8 {
        byte if byte.is_ascii() => Ok(char::from(byte).to_string()),
        _ => unsupported("printing a byte that is not ASCII"),
    }
}
