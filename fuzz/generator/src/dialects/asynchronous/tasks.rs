//! The ops that start a task.

use mlir_hunt_ir::{Op, Type, Value};
use mlir_hunt_ops::asynchronous;

use super::{
    ASYNC_BUFFERS, ASYNC_DEPENDENCIES, ASYNC_ERRORS, ASYNC_NESTING, ASYNC_REPEATED_DEPENDENCIES,
    ASYNC_VALUE_OPERANDS, Handle, Payload, Waiting,
};
use crate::Generator;
use crate::dialects::func::{Arguments, signature_and_visibility};
use crate::ordering::{Mode, TaskId};

/// What a task's body turned out to produce.
#[derive(Default)]
struct TaskResults {
    task: TaskId,
    is_fallible: bool,
    payloads: Vec<Payload>,
    /// Of the handles for the payloads.
    types: Vec<Type>,
}

pub fn may_spawn(g: &mut Generator) -> Option<()> {
    g.may_nest().filter(|()| g.context.may_spawn)?;
    (g.context.happens_before.ancestry.is_empty() || g.tries(ASYNC_NESTING, 1)).then_some(())
}

/// Whether to make a task fallible. Someone here must be able to wait for it.
pub fn draws_fallible(g: &mut Generator) -> bool {
    g.can_wait_for(true) && g.tries(ASYNC_ERRORS, 2)
}

/// Makes the present scope a new task's.
fn enter_task(g: &mut Generator, is_fallible: bool) -> TaskResults {
    // A task that nobody is sure to wait for must have no effects.
    if g.context.is_abandonable || g.context.of.asynchronous.waiting == Waiting::Forbidden {
        g.hide_memory();
    }
    (g.context.of.asynchronous.waiting, g.context.of.asynchronous.may_fail) =
        (Waiting::Suspends, is_fallible);
    g.context.is_abandonable |= is_fallible;
    TaskResults { task: g.begin_task(), is_fallible, ..TaskResults::default() }
}

/// Fills the task's scope and ends it with `terminator`.
fn finish_task(g: &mut Generator, products: &mut TaskResults, terminator: &str, may_yield: bool) {
    let types = if may_yield { g.result_types() } else { Vec::new() };
    g.grow();
    let on_heap = g
        .scope
        .buffers
        .iter()
        .rev()
        .take(4)
        .filter(|buffer| !buffer.is_on_stack && g.may_access(buffer.root, Mode::Read))
        .cloned()
        .collect();
    let handed_on = g.pick_recent(on_heap).filter(|_| may_yield && g.tries(ASYNC_BUFFERS, 2));
    if let Some(buffer) = &handed_on {
        g.keep_alive(buffer.root);
    }
    g.finish_scope();
    let mut yielded = g.choose_results(&types);
    yielded.extend(handed_on.as_ref().map(|buffer| buffer.value));
    g.effect(terminator, &yielded);
    products.types = g.types_of(&yielded).iter().map(asynchronous::value_type).collect();
    products.payloads = types.into_iter().map(Payload::Value).chain(handed_on.map(Payload::Buffer)).collect();
    g.order.tasks[products.task].finished_at_end = g.context.happens_before.finished.clone();
}

/// Emits the op that starts the task, and returns its handles.
fn launch(
    g: &mut Generator,
    op: Op,
    TaskResults { task, is_fallible, mut payloads, mut types }: TaskResults,
    has_token: bool,
) -> Vec<Handle> {
    if has_token {
        payloads.insert(0, Payload::Token);
        types.insert(0, asynchronous::token_type());
    }
    let handle = |(value, payload)| Handle { value, payload, tasks: vec![task], is_fallible, is_used: false };
    g.emit(op, &types).into_iter().zip(payloads).map(handle).collect()
}

/// An `async.execute`. `prologue` comes first in its body.
pub fn spawn(
    g: &mut Generator,
    is_fallible: bool,
    may_yield: bool,
    prologue: impl FnOnce(&mut Generator),
) -> Vec<Handle> {
    let mut inputs = |feature, fits: fn(&Handle) -> bool| {
        let handles = if g.has(feature) {
            g.take_handles(2, ASYNC_REPEATED_DEPENDENCIES, |handle| {
                fits(handle) && (is_fallible || !handle.is_fallible)
            })
        } else {
            Vec::new()
        };
        g.used.extend((!handles.is_empty()).then_some(feature));
        handles
    };
    let inputs =
        [inputs(ASYNC_DEPENDENCIES, Handle::is_token), inputs(ASYNC_VALUE_OPERANDS, Handle::has_payload)];
    spawn_after(g, inputs, is_fallible, may_yield, prologue)
}

/// The same, with these dependencies and these operands.
pub fn spawn_after(
    g: &mut Generator,
    [dependencies, operands]: [Vec<Handle>; 2],
    is_fallible: bool,
    may_yield: bool,
    prologue: impl FnOnce(&mut Generator),
) -> Vec<Handle> {
    let arguments = g.fresh(&operands.iter().filter_map(|handle| g.payload_type(handle)).collect::<Vec<_>>());
    let mut products = TaskResults::default();
    let body = g.region(&arguments, false, |g| {
        g.nested(|g| {
            products = enter_task(g, is_fallible);
            dependencies.iter().for_each(|handle| g.receive(handle, None));
            operands.iter().zip(&arguments).for_each(|(handle, &argument)| g.receive(handle, Some(argument)));
            prologue(g);
            finish_task(g, &mut products, asynchronous::Yield::NAME, may_yield);
        })
    });
    let [dependencies, operands] = [dependencies, operands]
        .map(|handles| handles.iter().map(|handle| handle.value).collect::<Vec<Value>>());
    launch(
        g,
        asynchronous::Execute::build()
            .dependencies(&dependencies)
            .body_operands(&operands)
            .body(body)
            .finish(),
        products,
        true,
    )
}

pub fn execute(g: &mut Generator) -> Option<()> {
    may_spawn(g)?;
    let is_fallible = draws_fallible(g);
    let handles = spawn(g, is_fallible, true, |_| {});
    g.scope.of.asynchronous.handles.extend(handles);
    Some(())
}

pub fn call(g: &mut Generator) -> Option<()> {
    may_spawn(g)?;
    let (name, is_fallible, arguments) =
        (g.fresh_symbol("coroutine"), draws_fallible(g), Arguments::choose(g));
    let mut products = TaskResults::default();
    let body = arguments.body(g, |g| {
        g.context.may_use_stack = false;
        products = enter_task(g, is_fallible);
        finish_task(g, &mut products, asynchronous::Return::NAME, true);
    });
    let has_token = products.types.is_empty() || g.one_in(2);
    let results: Vec<Type> =
        has_token.then(asynchronous::token_type).into_iter().chain(products.types.clone()).collect();
    let (signature, visibility) = signature_and_visibility(g, &name, &body, &results);
    g.add_function(
        asynchronous::Func::build()
            .sym_name(&*name)
            .signature(signature)
            .sym_visibility(visibility)
            .body(body),
    );
    let call = asynchronous::Call::build().callee(&*name).arguments(&arguments.values());
    let handles = launch(g, call.finish(), products, has_token);
    g.scope.of.asynchronous.handles.extend(handles);
    Some(())
}

/// A value that is made by hand and filled in by a task, which goes on afterwards.
pub fn promise(g: &mut Generator) -> Option<()> {
    may_spawn(g)?;
    let ty = g.any_type();
    let value = g.convert(asynchronous::RuntimeCreate::NAME, &[], &asynchronous::value_type(&ty));
    let handles = spawn(g, false, true, |g| {
        let payload = g.value(&ty);
        g.emit(asynchronous::RuntimeStore::build().value(payload).storage(value), &[]);
        g.effect(asynchronous::RuntimeSetAvailable::NAME, &[value]);
    });
    g.scope.of.asynchronous.handles.extend(handles);
    g.scope.of.asynchronous.handles.push(Handle {
        value,
        payload: Payload::Value(ty),
        tasks: Vec::new(),
        is_fallible: false,
        is_used: false,
    });
    Some(())
}
