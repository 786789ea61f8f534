//! The high-level ops of `async`.
//!
//! The documentation leaves errors to the lowering, and these rules are its: a failed `cf.assert` or an await on an
//! error, in the body of `async.execute` or `async.func`, ends that task and sets its results to error. In the main
//! task it aborts the program. Anywhere else the outcome depends on what was inlined or outlined, so it is left open.

mod coroutine;
mod objects;
mod runtime;
mod state;
mod waiting;

use mlir_hunt_ir::{Region, Value};
use mlir_hunt_ops::{OpExt, asynchronous, function_body};

use self::objects::{create, is_value, load_payload, store_payload};
use self::state::Role;
pub use self::state::State;
use self::waiting::{Status, complete, is_error, wait_for};
use crate::datum::Datum;
use crate::dialect::{Dialect, Table};
use crate::handlers::{declaration, leave};
use crate::outcome::{Checked, OrUnsupported};
use crate::step::Step;
use crate::task::{Environment, Flow, Next, Parked, Scope};

pub const DIALECT: Dialect = Dialect {
    ops: &[OPS, coroutine::OPS, runtime::OPS],
    after_all_tasks: Some(waiting::check_for_deadlock),
    reruns: Some(runtime::other_pool_sizes),
    on_failed_assertion: Some(fail_task),
    before_parallel_loop: Some(waiting::before_parallel_loop),
    after_parallel_loop: Some(waiting::after_parallel_loop),
    ..Dialect::DEFAULT
};

const OPS: Table = &[
    (asynchronous::Execute::NAME, execute),
    (asynchronous::Yield::NAME, leave),
    (asynchronous::Func::NAME, declaration),
    (asynchronous::Call::NAME, call),
    (asynchronous::Return::NAME, leave),
    (asynchronous::Await::NAME, |step| await_object(step, step.view::<asynchronous::Await>()?.operand())),
    (asynchronous::AwaitAll::NAME, |step| {
        await_object(step, step.view::<asynchronous::AwaitAll>()?.operand())
    }),
    (asynchronous::CreateGroup::NAME, |step| {
        runtime::create_group(step, step.view::<asynchronous::CreateGroup>()?.size())
    }),
    (asynchronous::AddToGroup::NAME, runtime::add_to_group),
];

const AWAITED_ERROR: &str = "Awaited async operand is in error state";

/// Whether the op is directly in the body of a task, where waiting suspends it and blocks no thread.
fn is_in_task_body(step: &Step) -> bool {
    matches!(step.task.state.asynchronous, Role::Producer { .. }) && step.task.callers.is_empty()
}

fn fail_task<'m>(step: &mut Step<'_, 'm>) -> Checked<Option<Flow<'m>>> {
    match step.task.state.asynchronous.clone() {
        Role::Producer { results, .. } if is_in_task_body(step) => {
            while !step.task.frames.is_empty() {
                step.pop()?;
            }
            results.into_iter().try_for_each(|object| complete(step, object, Status::Error))?;
            Ok(Some(Flow::Exit))
        }
        _ => Ok(None),
    }
}

/// Waits for an object and goes on with its payload, if it has one.
fn await_then<'m>(
    step: &mut Step<'_, 'm>,
    object: usize,
    then: impl FnOnce(&mut Step<'_, 'm>, Option<Datum>) -> Next<'m> + 'm,
) -> Next<'m> {
    wait_for(step, object, !is_in_task_body(step), move |step| {
        if is_error(step, object)? {
            return step.fail_assertion(AWAITED_ERROR);
        }
        let payload = is_value(step, object).then(|| load_payload(step, object)).transpose()?;
        then(step, payload)
    })
}

fn await_object<'m>(step: &mut Step<'_, 'm>, object: Value) -> Next<'m> {
    await_then(step, step.get(object)?.handle()?, |_, payload| Ok(Flow::Results(Vec::from_iter(payload))))
}

/// Starts a task that awaits `inputs` in turn, then runs `body` on `arguments` and their payloads.
fn spawn<'m>(
    step: &mut Step<'_, 'm>,
    body: &'m Region,
    inputs: &[Value],
    arguments: Vec<Datum>,
    environment: Environment,
) -> Next<'m> {
    let inputs: Vec<usize> = inputs.iter().map(|&input| step.get(input)?.handle()).collect::<Checked<_>>()?;
    let results: Vec<usize> =
        step.op.results.iter().map(|&result| create(step, step.type_of(result))).collect::<Checked<_>>()?;
    let role = Role::Producer { results: results.clone(), is_function: step.op.isa::<asynchronous::Call>() };
    let task = role.new_task(step.world.timeline.fork(&mut step.task.strand), environment);
    let child = Parked {
        task,
        op: step.op,
        then: Box::new(move |step, _| begin(step, body, inputs.into_iter(), arguments)),
    };
    Ok(Flow::Spawn(Box::new((child, Flow::Results(results.into_iter().map(Datum::Handle).collect())))))
}

fn begin<'m>(
    step: &mut Step<'_, 'm>,
    body: &'m Region,
    mut inputs: std::vec::IntoIter<usize>,
    mut arguments: Vec<Datum>,
) -> Next<'m> {
    let Some(input) = inputs.next() else { return Flow::enter(body, arguments, Scope::Allocation, finish) };
    await_then(step, input, move |step, payload| {
        arguments.extend(payload);
        begin(step, body, inputs, arguments)
    })
}

/// The values become ready first, in order, and then the token.
fn finish<'m>(step: &mut Step<'_, 'm>, yielded: Vec<Datum>) -> Next<'m> {
    let Role::Producer { results, .. } = step.task.state.asynchronous.clone() else {
        return None.or_unsupported();
    };
    let (values, tokens): (Vec<usize>, Vec<usize>) =
        results.into_iter().partition(|&object| is_value(step, object));
    for (object, payload) in values.into_iter().zip(yielded) {
        store_payload(step, object, payload)?;
        complete(step, object, Status::Available)?;
    }
    tokens.into_iter().try_for_each(|token| complete(step, token, Status::Available))?;
    Ok(Flow::Exit)
}

fn execute<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: asynchronous::Execute = step.view()?;
    let known = step.world.state.asynchronous.captures.entry(std::ptr::from_ref(step.op));
    let captures = known.or_insert_with(|| op.captures().into()).clone();
    step.world.consume_fuel(captures.len() as u64)?;
    let environment = captures.iter().copied().zip(step.get_all(&captures)?).collect();
    spawn(step, op.body(), &[op.dependencies(), op.body_operands()].concat(), Vec::new(), environment)
}

/// The lowering runs the function in its caller until it first suspends. The documentation does not promise that,
/// so here all of it is concurrent with the caller.
fn call<'m>(step: &mut Step<'_, 'm>) -> Next<'m> {
    let op: asynchronous::Call = step.view()?;
    let body = function_body(step.symbol(op.callee().or_unsupported()?)?).or_unsupported()?;
    spawn(step, body, &[], step.get_all(op.arguments())?, Environment::default())
}

impl crate::Facts {
    /// The first object that is still referenced at the end. It means something only once references are counted.
    pub fn leak(&self) -> Option<&crate::Fault> {
        self.asynchronous.leak.as_ref()
    }
}
