//! The functions of MLIR's runner libraries, which a module only declares.

use itertools::Itertools;
use mlir_hunt_ir::{FloatKind, Op, Type};
use mlir_hunt_ops::llvm;

use super::memref_printing::printed_memref;
use crate::datum::{Datum, Taint};
use crate::descriptor::MemRef;
use crate::format::format_scalar;
use crate::outcome::{Checked, OrUnsupported, unspecified, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next};

pub fn call_helper<'m>(step: &mut Step<'_, 'm>, function: &Op, arguments: &[Datum]) -> Next<'m> {
    let name = function.symbol_name().or_unsupported()?;
    let signature = function.function_type().or_unsupported()?;
    // With a C interface, the library's symbol is the name after `_mlir_ciface_`.
    let has_c_interface = llvm::emits_c_interface(function);
    let text = match (name, &signature.inputs[..], &signature.results[..], arguments) {
        ("rtclock", [], [Type::Float(FloatKind::F64)], _) if !has_c_interface => return time(),
        ("nanoTime", [], [ty], _) if has_c_interface && *ty == Type::I64 => return time(),
        // It writes to stderr.
        ("printFlops", [Type::Float(FloatKind::F64)], [], _) if !has_c_interface => return Flow::DONE,
        (_, [ty @ Type::MemRef(_), element], [], [memref, value])
            if has_c_interface && is_fill(name, ty, element) =>
        {
            return fill(step, &*memref.memref()?, value);
        }
        (_, [ty @ (Type::MemRef(_) | Type::Tensor(_))], [], [memref]) => {
            printed_memref(step, (name, has_c_interface), ty, memref)?
        }
        (_, inputs, [], _) if !has_c_interface => printed_scalar(name, inputs, arguments)?,
        _ => None,
    };
    match text {
        Some(text) => step.print(&text),
        None => unsupported(format_args!(
            "the external function `@{name}({})`",
            signature.inputs.iter().join(", ")
        )),
    }
}

fn time<'m>() -> Next<'m> {
    Ok(Flow::Result(Datum::Scalar(Err(Taint::UNSPECIFIED))))
}

/// `None` if there is no such function.
fn printed_scalar(name: &str, inputs: &[Type], arguments: &[Datum]) -> Checked<Option<String>> {
    let number = |ty: Type| format_scalar(arguments.first().or_unsupported()?.lane(0)?, &ty);
    Ok(Some(match (name, inputs.iter().join(", ").as_str()) {
        ("printI64", "i64" | "index") => number(Type::I64)?,
        ("printU64", "i64" | "index") => number(Type::Index)?,
        ("printF16", "i16") => number(Type::Float(FloatKind::F16))?,
        ("printBF16", "i16") => number(Type::Float(FloatKind::BF16))?,
        ("printF32", "f32") => number(Type::Float(FloatKind::F32))?,
        ("printF64", "f64") => number(Type::Float(FloatKind::F64))?,
        ("printNewline", "") => "\n".to_owned(),
        ("printComma", "") => ", ".to_owned(),
        ("printOpen", "") => "( ".to_owned(),
        ("printClose", "") => " )".to_owned(),
        _ => return Ok(None),
    }))
}

/// Such as `fillResource2DFloat`.
fn is_fill(name: &str, memref: &Type, element: &Type) -> bool {
    let rank = memref.shaped().and_then(|shaped| shaped.dims.as_ref()).map_or(0, Vec::len);
    let suffix = match element {
        Type::Float(FloatKind::F32) => "Float",
        Type::Integer(32, _) => "Int",
        Type::Integer(8, _) => "Int8",
        _ => return false,
    };
    (1..=3).contains(&rank) && memref.element() == element && name == format!("fillResource{rank}D{suffix}")
}

fn fill<'m>(step: &mut Step<'_, 'm>, view: &MemRef, value: &Datum) -> Next<'m> {
    // Upstream's starts at the allocation, whatever the layout.
    if view.is_derived {
        return unspecified("a view of an allocation is filled");
    }
    view.addresses().try_for_each(|address| step.store(address, value.clone())).and(Flow::DONE)
}
