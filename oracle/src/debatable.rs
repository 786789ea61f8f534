//! Contracts that MLIR's documentation leaves open. A finding that rests on one is reported with a warning.

use mlir_hunt_acc::Clauses;
use mlir_hunt_compiler::Subject;
use mlir_hunt_ir::{Attribute, Module, Op, Region, Type, Value};

use crate::route::{has_layout, has_privates_by_host_name};
use crate::{Case, Evidence, Finding, Kind};

/// What is open, and whether a finding on a reduced case rests on it.
type Row = (&'static str, fn(&Finding, &Case) -> bool);

const OPEN_CONTRACTS: &[Row] = &[
    (
        "whether a task may make a stack allocation of dynamic size, which no coroutine's frame can hold",
        |it, case| {
            it.evidence == Evidence::Backend
                && is_inside(
                    case,
                    |op| op.dialect() == "async",
                    |op| op.is("memref.alloca") && !op.operands.is_empty(),
                )
        },
    ),
    ("whether a conversion must handle blocks that nothing reaches", |it, case| {
        it.kind == Kind::InvalidIr
            && it.step.is_some_and(|step| case.route.requires_like(&case.pipeline.passes[step]))
            && has_unreachable_block(&case.program)
    }),
    ("whether the body of a parallel loop may wait for a task", |it, case| {
        it.kind == Kind::Hang
            && is_inside(
                case,
                |op| op.name.ends_with(".parallel") || op.is("scf.forall"),
                |op| op.name.starts_with("async.await"),
            )
    }),
    ("which control flow reference counting must take", |it, case| {
        it.kind == Kind::Rejected
            && it.step.is_some_and(|step| case.route.counts_references(&case.pipeline.passes[step]))
    }),
    ("which atomic operations a conversion must lower without the help of another pass", |it, _| {
        it.kind == Kind::Rejected && it.message.starts_with("`memref.atomic_")
    }),
    ("whether lanes beyond a shuffle's width may execute it", |it, case| {
        it.subject == Some(Subject::Kernel) && has(case, |op| op.is("gpu.shuffle"))
    }),
    ("whether `gpu.printf` promotes an integer of fewer than 32 bits", |it, case| {
        let is_narrow = |&value: &Value| matches!(case.program.type_of(value), Type::Integer(..32, _));
        it.evidence == Evidence::Execution
            && has(case, |op| op.is("gpu.printf") && op.operands.iter().any(is_narrow))
    }),
    ("whether `gpu.memcpy` takes a view with an offset", |it, case| {
        let is_view = |&value: &Value| has_layout(case.program.type_of(value));
        it.evidence == Evidence::Execution
            && has(case, |op| op.is("gpu.memcpy") && op.operands.iter().any(is_view))
    }),
    ("who destroys the stream of a token that only a `gpu.wait async` waits for", |it, case| {
        it.kind == Kind::Leak
            && it.subject == Some(Subject::GpuCalls)
            && has(case, |op| op.is("gpu.wait") && !op.results.is_empty() && !op.operands.is_empty())
    }),
    (
        "which graphs of tokens `gpu-to-llvm` must turn into streams and events: its source assumes that a token is not used after a wait for it",
        |it, case| {
            it.evidence == Evidence::Execution
                && it.subject == Some(Subject::GpuCalls)
                && has(case, |op| op.is("gpu.wait"))
                && !has(case, |op| op.dialect() == "async")
        },
    ),
    ("whether the host waits for the dependencies of a launch that is not `async`", |it, case| {
        let blocks = |op: &Op| {
            op.is("gpu.launch") && op.results.is_empty() && op.segment(0).is_some_and(|it| !it.is_empty())
        };
        it.evidence == Evidence::Interpreter && has(case, blocks)
    }),
    ("whether a loop without iterations may be mapped to a launch", |it, _| {
        it.evidence == Evidence::Interpreter && it.subject == Some(Subject::GpuCalls)
    }),
    ("what becomes of a clause for one device type when its loop is rewritten", |it, case| {
        let names_device = |op: &Op| {
            let items = op.properties.iter().filter_map(|(_, value)| value.as_array()).flatten();
            items.flat_map(Attribute::keywords).any(|word| word == "nvidia" || word == "star")
        };
        it.kind == Kind::WrongResult && has(case, |op| op.is("acc.loop") && names_device(op))
    }),
    (
        "whether a variable of `acc.declare`, or a private one under the host's name, still gets an implicit data clause",
        |it, case| {
            it.pass == "acc-implicit-data"
                && it.evidence == Evidence::Interpreter
                && (has(case, |op| op.is("acc.declare") || op.flag("acc.declare"))
                    || has_privates_by_host_name(&case.program))
        },
    ),
];

fn has(case: &Case, is_it: impl Fn(&Op) -> bool) -> bool {
    case.program.ops().any(is_it)
}

fn is_inside(case: &Case, is_outer: fn(&Op) -> bool, is_inner: fn(&Op) -> bool) -> bool {
    has(case, |op| is_outer(op) && op.walk().any(is_inner))
}

/// Or one that will be, once a branch on a constant is folded.
fn has_unreachable_block(program: &Module) -> bool {
    let is_constant =
        |value: &Value| program.ops().any(|op| op.is("arith.constant") && op.results.contains(value));
    if program.ops().any(|op| op.successors.len() > 1 && op.operands.first().is_some_and(is_constant)) {
        return true;
    }
    let mut reachable = program.root.clone();
    reachable.walk_mut(&mut |op| op.regions.iter_mut().for_each(Region::remove_unreachable_blocks));
    reachable.walk().count() < program.root.walk().count()
}

impl Finding {
    /// What MLIR's documentation leaves open, if the finding rests on that. A large case rests on much by accident.
    pub fn open_contract(&self, reduced: &Case) -> Option<&'static str> {
        OPEN_CONTRACTS.iter().find(|(_, applies)| applies(self, reduced)).map(|&(question, _)| question)
    }
}
