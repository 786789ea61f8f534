//! `async`: what a program does with its tokens, values and groups, and when their references are counted.

use std::collections::HashMap;

use itertools::Itertools;
use mlir_hunt_compiler::{Borrowed, OpNames, OptLevel, Subject};
use mlir_hunt_interpreter::interpret_with;
use mlir_hunt_ir::{Module, Op, Value};
use mlir_hunt_ops::asynchronous::{self as op, is_own_type};
use mlir_hunt_ops::{OpExt, affine, builtin, cf, func, memref, scf};

use super::{Dialect, Hunt};
use crate::debatable::is_inside;
use crate::expected::Expected;
use crate::lowering::Lowered;
use crate::route::CodedCondition;
use crate::suppression::WrongOutput;
use crate::{Case, Error, Evidence, ExecutionPlan, Kind, Oracle, Pipeline, Source, UpstreamResult};

pub const DIALECT: Dialect = Dialect {
    hunt: Some(Hunt { about: "Tasks and parallel loops", is_default: true }),
    routes: route_files!["async", "cpu", "shapes"],
    conditions: &[
        CodedCondition::new(
            "async-handle-in-control-flow",
            "an async token, value or group passes through control flow, a select or memory",
            |program, _| program.ops().any(|op| passes_handle_on(program, op)),
        ),
        CodedCondition::new("async-value-in-group", "an async value is added to a group", |program, _| {
            let mut additions = program.ops().filter_map(Op::view::<op::AnyAddToGroup>);
            additions.any(|addition| *program.type_of(addition.operand()) != op::token_type())
        }),
        CodedCondition::new(
            "async-handles-used-once",
            "each async token, value and group is awaited or grouped once, where it is made",
            |program, _| are_used_once(program),
        ),
    ],
    // Coroutines have a builtin `token` on main.
    is_converted: |text, _| text == "token" || text.starts_with("!async.") && !text.contains("tensor<"),
    open_contracts: &[
        (
            "whether a task may make a stack allocation of dynamic size, which no coroutine's frame can hold",
            |it, case| {
                let is_dynamic = |op: &Op| op.isa::<memref::Alloca>() && !op.operands.is_empty();
                it.evidence == Evidence::Backend && is_inside(case, is_own, is_dynamic)
            },
        ),
        ("whether the body of a parallel loop may wait for a task", |it, case| {
            let is_loop = |op: &Op| {
                op.isa::<scf::Parallel>() || op.isa::<affine::Parallel>() || op.isa::<scf::Forall>()
            };
            it.kind == Kind::Hang
                && is_inside(case, is_loop, |op| op.isa::<op::Await>() || op.isa::<op::AwaitAll>())
        }),
        ("which control flow reference counting must take", |it, case| {
            it.kind == Kind::Rejected
                && it.step.is_some_and(|step| case.route.counts_references(&case.pipeline.passes[step]))
        }),
    ],
    ..Dialect::EMPTY
};

pub(super) fn is_own(op: &Op) -> bool {
    op::DIALECT.owns(op)
}

fn is_handle(program: &Module, value: Value) -> bool {
    is_own_type(program.type_of(value))
}

fn passes_handle_on(program: &Module, op: &Op) -> bool {
    // A cast is what a faulty conversion leaves.
    ![op::DIALECT, func::DIALECT, builtin::DIALECT].iter().any(|dialect| dialect.namespace == op.dialect())
        && op.operands.iter().chain(&op.results).any(|&value| is_handle(program, value))
}

/// Cautious: an error, or a use in another block, could make one use run twice or never.
fn are_used_once(program: &Module) -> bool {
    const CONSUMERS: [&str; 4] =
        [op::Await::NAME, op::AwaitAll::NAME, op::AddToGroup::NAME, op::Execute::NAME];
    let group_of = |op: &Op| op.view::<op::AddToGroup>().map(|addition| addition.group());
    program.root.walk().flat_map(Op::blocks).all(|block| {
        let mut is_consumed: HashMap<Value, bool> = HashMap::new();
        block.ops.iter().all(|op| {
            let uses_are_fine = op.operands.iter().filter(|&&it| is_handle(program, it)).all(|handle| {
                let consumes = group_of(op) != Some(*handle);
                let is_first = is_consumed
                    .get_mut(handle)
                    .is_some_and(|consumed| !std::mem::replace(consumed, consumes));
                is_first && CONSUMERS.contains(&&*op.name)
            });
            is_consumed
                .extend(op.results.iter().filter(|&&it| is_handle(program, it)).map(|&it| (it, false)));
            uses_are_fine && !op.isa::<cf::Assert>() && !op::is_runtime_op(op)
        }) && block.ops.iter().filter_map(group_of).all(|group| is_consumed[&group])
    })
}

impl Case {
    /// Like [`Expected::blocks_in_task`], of the start of a program that need not be defined.
    pub(crate) fn soon_blocks_in_task(&self) -> bool {
        const FUEL: u64 = 1_000_000;
        interpret_with(&self.program, FUEL, self.route.memory_model()).facts.asynchronous.blocked_in_task
    }
}

impl Oracle {
    /// Whether the subject has a runtime of its own that runs one task rightly.
    pub fn has_async_runtime(&mut self) -> Result<bool, Error> {
        const PROGRAM: &[u8] =
            b"func.func @main() { %t = async.execute { async.yield } async.await %t : !async.token return }";
        if self.borrowed().contains(&Borrowed::AsyncRuntime)
            || self.lacking_dialects()?.contains(&op::DIALECT.namespace)
        {
            return Ok(false);
        }
        let program = self.read(&Source::whole(PROGRAM))?;
        let case = self.complete(program, None, Pipeline::default(), ExecutionPlan::at(OptLevel::O0))?;
        Ok(self.try_on_upstream(&case)? == UpstreamResult::No)
    }
}

impl Expected {
    /// Whether a task blocks its thread, so that any bounded pool of threads may run out.
    pub fn blocks_in_task(&self) -> bool {
        self.facts.asynchronous.blocked_in_task
    }

    /// Whether counting the references in a form of the program with these ops must release them all.
    pub fn can_release_all(&self, ops: &OpNames) -> bool {
        ops.has_dialect(op::DIALECT.namespace) && !self.facts.asynchronous.leaves_objects_pending
    }
}

impl Lowered {
    /// The pass since which tasks block their threads.
    pub fn first_blocking(&self) -> Option<usize> {
        self.first_of_last_run(|facts| facts.asynchronous.blocked_in_task)
    }

    pub fn leak_of_references(&self) -> Option<Subject> {
        self.references_are_counted.then_some(Subject::AsyncCalls)
    }
}

pub fn awaited_twice(it: &WrongOutput) -> Option<&'static str> {
    // A task's dependencies have become the arguments of a call.
    let uses_up = |op: &&Op| {
        op.isa::<op::RuntimeAwait>() || op.isa::<op::RuntimeAwaitAndResume>() || op.isa::<func::Call>()
    };
    let used_up = |within: &Op| {
        let waits = within.walk().filter(uses_up).flat_map(|op| &op.operands).copied();
        let additions = within.walk().filter_map(Op::view::<op::RuntimeAddToGroup>).map(|it| it.operand());
        waits.chain(additions).filter(|&value| is_handle(it.before, value)).collect_vec()
    };
    // A task that was hoisted out of a loop is still awaited in each iteration.
    let may_repeat = |op: &Op| {
        let inside = if op.regions.is_empty() { return false } else { used_up(op) };
        !inside.is_empty() && op.captures().iter().any(|value| inside.contains(value))
    };
    (it.pass.name == "async-runtime-policy-based-ref-counting"
        && (!used_up(&it.before.root).iter().all_unique() || it.before.ops().any(may_repeat)))
    .then_some("an earlier pass has left a handle that is awaited twice")
}

pub fn counts_by_policy(case: &Case, _: &Expected) -> bool {
    case.pipeline.passes.iter().any(|pass| case.route.may_leak(pass))
}

pub fn leaves_objects_pending(case: &Case, expected: &Expected) -> bool {
    expected.facts.asynchronous.leaves_objects_pending
        && case.pipeline.passes.iter().any(|pass| case.route.counts_references(pass))
}

pub fn needs_unbounded_pool(case: &Case, expected: &Expected) -> bool {
    expected.blocks_in_task() && case.execution.is_some()
}
