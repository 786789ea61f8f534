//! `func`, and the start of a program.

mod memref_printing;
mod runner_utils;

use mlir_hunt_ir::{FloatKind, Op, Type};
use mlir_hunt_ops::{func, function_body};

use self::runner_utils::call_helper;
use super::bufferization::buffer_of;
use crate::datum::Datum;
pub use crate::dialect::NoState as State;
use crate::dialect::{Dialect, Table};
use crate::handlers::{declaration, leave};
use crate::outcome::{Checked, Ending, OrUnsupported, unsupported};
use crate::registry::hooks;
use crate::step::Step;
use crate::task::{Flow, Next, Scope};

pub const DIALECT: Dialect =
    Dialect { ops: &[OPS], entry_points: &[(func::Func::NAME, start_main)], ..Dialect::DEFAULT };

const OPS: Table = &[
    (func::Func::NAME, declaration),
    (func::Return::NAME, leave),
    (func::Call::NAME, call_direct),
    (func::Constant::NAME, function_value),
    (func::CallIndirect::NAME, call_indirect),
];

/// The step is at `@main` itself.
pub fn start_main<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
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
    hooks(|it| it.before_main).try_for_each(|hook| hook(step))?;
    Flow::enter(
        function_body(step.op).or_unsupported()?,
        Vec::new(),
        Scope::Function,
        move |step, returned| {
            hooks(|it| it.after_main).try_for_each(|hook| hook(step))?;
            let bits = returned.first().map(Datum::observed).transpose()?;
            let canonical = |bits| {
                if let Some(Type::Float(kind)) = result { kind.encode(kind.decode(bits)) } else { bits }
            };
            step.end_program(Ending::Returned(bits.map(canonical)))
        },
    )
}

fn call<'m>(step: &mut Step<'_, 'm>, function: &'m Op, arguments: Vec<Datum>) -> Next<'m> {
    let function =
        hooks(|it| it.resolve_callee).try_fold(function, |callee, resolve| resolve(step, callee))?;
    match function_body(function) {
        Some(body) => Flow::run(body, arguments, Scope::Function),
        None => {
            step.require_host()?;
            let arguments = arguments.into_iter().map(|argument| bufferized(step, argument));
            let arguments = arguments.collect::<Checked<Vec<_>>>()?;
            call_helper(step, function, &arguments)
        }
    }
}

/// A library gets a tensor as a buffer.
fn bufferized(step: &mut Step, argument: Datum) -> Checked<Datum> {
    let Datum::Tensor(tensor) = argument else { return Ok(argument) };
    step.check_fresh(&tensor)?;
    Ok(Datum::MemRef(buffer_of(step, &tensor)?.into()))
}

fn call_direct<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: func::Call = step.view()?;
    call(step, step.symbol(op.callee().or_unsupported()?)?, step.get_all(op.arguments())?)
}

/// A function is its position in the module.
fn function_value<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.require_host()?;
    let name = step.view::<func::Constant>()?.value().or_unsupported()?;
    let position =
        step.world.module.body().iter().position(|op| op.symbol_name() == Some(name)).or_unsupported()?;
    Ok(Flow::Result(Datum::Handle(position)))
}

fn call_indirect<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    step.require_host()?;
    let op: func::CallIndirect = step.view()?;
    let function = step.world.module.body().get(step.get(op.callee())?.handle()?).or_unsupported()?;
    call(step, function, step.get_all(op.callee_operands())?)
}
