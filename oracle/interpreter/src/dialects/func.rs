//! `func`, and the start of a program.

use mlir_hunt_ir::{Attribute, FloatKind, Op, Region, Type};

use super::acc::program::{bound_function, construct, destruct};
use super::{Table, declaration, gpu, leave, print};
use crate::datum::Datum;
use crate::outcome::{Checked, Ending, OrUnsupported, unsupported};
use crate::step::Step;
use crate::task::{Flow, Next, Role, Scope};

pub const OPS: Table = &[
    ("builtin.module", declaration),
    ("func.func", declaration),
    ("func.return", leave),
    ("func.call", |step| call(step, callee(step)?, step.get_all(&step.op.operands)?)),
    ("func.constant", function_value),
    ("func.call_indirect", call_indirect),
];

pub fn callee<'m>(step: &Step<'_, 'm>) -> Checked<&'m Op> {
    step.symbol(step.attribute("callee", Attribute::as_str)?)
}

pub fn body_of(function: &Op) -> Option<&Region> {
    function.regions.first().filter(|region| !region.blocks.is_empty())
}

/// The step is at `@main` itself.
pub fn start_main<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    if !step.op.is("func.func") {
        return unsupported(format_args!("`{}` as `@main`", step.op.name));
    }
    let signature = step.op.function_type();
    let result = match signature.map(|signature| (&signature.inputs[..], &signature.results[..])) {
        Some(([], [])) => None,
        Some(([], [ty])) if [Type::I32, Type::I64, Type::Float(FloatKind::F32)].contains(ty) => Some(ty),
        _ => {
            return unsupported(
                "a `@main` that takes arguments, or returns anything but one i32, i64 or f32",
            );
        }
    };
    construct(step)?;
    Flow::enter(body_of(step.op).or_unsupported()?, Vec::new(), Scope::Function, move |step, returned| {
        destruct(step)?;
        let bits = returned.first().map(Datum::observed).transpose()?;
        let canonical =
            |bits| if let Some(Type::Float(kind)) = result { kind.encode(kind.decode(bits)) } else { bits };
        step.end_program(Ending::Returned(bits.map(canonical)))
    })
}

fn call<'m>(step: &mut Step<'_, 'm>, function: &'m Op, arguments: Vec<Datum>) -> Next<'m> {
    let function = bound_function(step, function)?;
    if let Role::Thread(place) = &step.task.role {
        gpu::check_known_sizes(function, place.sizes)?;
    }
    match body_of(function) {
        Some(body) => Flow::run(body, arguments, Scope::Function),
        None => step.require_host().and_then(|()| print::call_helper(step, function, &arguments)),
    }
}

/// A function is its position in the module.
fn function_value<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.require_host()?;
    let name = step.attribute("value", Attribute::as_str)?;
    let position =
        step.world.module.body().iter().position(|op| op.symbol_name() == Some(name)).or_unsupported()?;
    Ok(Flow::Result(Datum::Handle(position)))
}

fn call_indirect<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.require_host()?;
    let function = step.world.module.body().get(step.operand(0)?.handle()?).or_unsupported()?;
    call(step, function, step.get_all(step.operands_from(1)?)?)
}
