//! What the documentation of `gpu` leaves open.

use mlir_hunt_compiler::Subject;
use mlir_hunt_interpreter::{DEFAULT_FUEL, observe};
use mlir_hunt_ir::{Module, Op, Type, Value};
use mlir_hunt_ops::{OpExt, gpu, memref, scf};

use crate::debatable::{OpenContract, has};
use crate::dialects::asynchronous;
use crate::{Evidence, Kind, Role};

pub const OPEN_CONTRACTS: &[OpenContract] = &[
    ("whether lanes beyond a shuffle's width may execute it", |it, case| {
        it.subject == Some(Subject::Kernel) && has(case, Op::isa::<gpu::Shuffle>)
    }),
    ("whether `gpu.printf` promotes an integer of fewer than 32 bits", |it, case| {
        let is_narrow = |&value: &Value| matches!(case.program.type_of(value), Type::Integer(..32, _));
        it.evidence == Evidence::Execution
            && has(case, |op| op.isa::<gpu::Printf>() && op.operands.iter().any(is_narrow))
    }),
    ("whether `gpu.memcpy` takes a view with an offset", |it, case| {
        let is_view = |&value: &Value| case.program.type_of(value).has_layout();
        it.evidence == Evidence::Execution
            && has(case, |op| op.isa::<gpu::Memcpy>() && op.operands.iter().any(is_view))
    }),
    ("who destroys the stream of a token that only a `gpu.wait async` waits for", |it, case| {
        it.kind == Kind::Leak
            && it.subject == Some(Subject::GpuCalls)
            && has(case, |op| op.isa::<gpu::Wait>() && !op.results.is_empty() && !op.operands.is_empty())
    }),
    (
        "which graphs of tokens `gpu-to-llvm` must turn into streams and events: its source assumes that a token is not used after a wait for it",
        |it, case| {
            it.evidence == Evidence::Execution
                && it.subject == Some(Subject::GpuCalls)
                && has(case, Op::isa::<gpu::Wait>)
                && !has(case, asynchronous::is_own)
        },
    ),
    ("whether the host waits for the dependencies of a launch that is not `async`", |it, case| {
        let blocks = |op: &Op| {
            op.results.is_empty()
                && op.view::<gpu::Launch>().is_some_and(|it| !it.async_dependencies().is_empty())
        };
        it.evidence == Evidence::Interpreter && has(case, blocks)
    }),
    ("whether a loop without iterations may be mapped to a launch", |it, case| {
        // Only a run shows that the count of its iterations wraps, or divides by the step of a loop inside it.
        let fails_when_run = (it.kind, it.evidence) == (Kind::RuntimeFault, Evidence::Execution)
            && case.pipeline.passes.iter().any(|pass| pass.has_role(Role::MapsLoops))
            && !has(case, Op::isa::<gpu::AnyLaunch>)
            && has_idle_loop(&case.program);
        it.evidence == Evidence::Interpreter && it.subject == Some(Subject::GpuCalls) || fails_when_run
    }),
    (
        "whether every thread may run what stands in a loop over blocks, outside its loops over threads",
        |it, case| {
            let maps_loops =
                it.step.is_some_and(|step| case.pipeline.passes[step].has_role(Role::RunsScript));
            maps_loops
                && it.symptoms.is_race
                && it.input.as_ref().is_some_and(|it| it.ops().any(has_work_for_whole_block))
        },
    ),
];

fn has_idle_loop(program: &Module) -> bool {
    let seen = observe(program, DEFAULT_FUEL);
    let mut counters =
        program.ops().filter_map(Op::view::<scf::Parallel>).flat_map(|it| it.induction_variables());
    counters.any(|counter| !seen.contains_key(counter))
}

fn is_mapped(op: &Op) -> bool {
    op.view::<scf::Forall>().is_some_and(|it| it.mapping().is_some())
}

fn has_work_for_whole_block(op: &Op) -> bool {
    let is_access = |op: &Op| op.isa::<memref::Load>() || op.isa::<memref::Store>();
    let accesses = |op: &Op| op.walk().filter(|it| is_access(it)).count();
    is_mapped(op) && {
        let of_threads: usize = op.walk().skip(1).filter(|it| is_mapped(it)).map(accesses).sum();
        accesses(op) > of_threads
    }
}
