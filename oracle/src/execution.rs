//! Compiles a lowered program, runs it, and compares what it does with what it should.

use std::time::Duration;

use mlir_hunt_compiler::{Compiler, Ending, Execution, Failure, Schedule, StockRun};

use crate::expected::{Expected, Observed, RESULT_CHANGES};
use crate::lowering::Lowered;
use crate::{Case, Error, Evidence, ExecutionPlan, Finding, Kind, Verdict};

/// The names of the stages below the passes, for blame.
pub const TRANSLATION: &str = "mlir-to-llvmir";
pub const LLVM: &str = "llvm";
const STOCK_RUNTIME: &str = "mlir_async_runtime";

/// What is wrong with one run.
pub enum Deviation {
    Fault { kind: Kind, message: String, actual: String },
    Limit(String),
}

impl Deviation {
    /// A fault that takes the place of the program's ending.
    fn ending_in(kind: Kind, message: String, output: &str) -> Self {
        Self::Fault { kind, actual: format!("{output}[{message}]\n"), message }
    }

    /// Of the deviations of several runs, the first in this order is reported.
    fn rank(&self) -> u8 {
        match self {
            Self::Fault { kind: Kind::RuntimeFault, .. } => 0,
            Self::Fault { kind: Kind::Leak, .. } => 2,
            Self::Fault { .. } => 1,
            Self::Limit(_) => 3,
        }
    }

    /// The finding names the runtime, until blame knows better.
    fn into_verdict(self, evidence: Evidence, schedule: Option<u64>, expected: &Expected) -> Verdict {
        match self {
            Self::Limit(message) => Verdict::Limit(message.into()),
            Self::Fault { kind, message, actual } => {
                let (expected, actual) = (Some(expected.result.to_string()), Some(actual));
                Finding { schedule, expected, actual, ..Finding::new(kind, evidence, STOCK_RUNTIME, message) }
                    .into()
            }
        }
    }
}

/// The result of a run that came to its end with no failed check.
pub fn result_of(Execution { output, ending, fault, .. }: Execution) -> Result<Observed, Deviation> {
    let ending = match (fault, ending) {
        (Some(fault), _) => return Err(Deviation::ending_in(Kind::RuntimeFault, fault, &output)),
        (_, Ending::Deadlock(message)) => return Err(Deviation::ending_in(Kind::Hang, message, &output)),
        (_, Ending::Limit(message)) => return Err(Deviation::Limit(message)),
        (_, Ending::Stopped) => return Err(Deviation::Limit("the run was stopped".to_owned())),
        (_, Ending::Returned(bits)) => mlir_hunt_interpreter::Ending::Returned(bits),
        (_, Ending::Aborted(message)) => mlir_hunt_interpreter::Ending::Aborted(message),
    };
    Ok(Observed { output, ending })
}

fn compare(execution: Execution, expected: &Observed, leaks_count: bool) -> Option<Deviation> {
    let leak = execution.leak.clone().filter(|_| leaks_count);
    match result_of(execution) {
        Err(deviation) => Some(deviation),
        Ok(actual) if !actual.agrees_with(expected) => Some(Deviation::Fault {
            kind: Kind::WrongResult,
            message: RESULT_CHANGES.to_owned(),
            actual: actual.to_string(),
        }),
        Ok(actual) => {
            leak.map(|message| Deviation::Fault { kind: Kind::Leak, message, actual: actual.to_string() })
        }
    }
}

/// A run that took its worker down.
pub fn death(failure: Failure) -> Result<Deviation, Error> {
    let fault = |kind, message| Deviation::ending_in(kind, message, "");
    Ok(match failure {
        Failure::Crash(crash) => fault(Kind::RuntimeFault, format!("the program dies of {}", crash.cause)),
        Failure::Hang => fault(Kind::Hang, "the program does not end".to_owned()),
        Failure::Limit(message) | Failure::Unlinkable(message) => Deviation::Limit(message),
        other => return Err(other.into()),
    })
}

/// Compiled code is faster than the interpreter by far more than a switch of fibers costs.
fn cpu_time(fuel_used: u64, runs: u64) -> Duration {
    Duration::from_millis(500) + Duration::from_micros((fuel_used * 2 + 1000).saturating_mul(runs))
}

/// `Some` is a verdict that ends the case.
pub fn compile(
    compiler: &mut Compiler,
    plan: &ExecutionPlan,
    op_names: &[String],
) -> Result<Option<Verdict>, Error> {
    if let Some(name) = op_names.iter().find(|name| !crate::route::is_executable(name)) {
        return Ok(Some(Verdict::unsupported(format!("the route does not lower `{name}`"))));
    }
    let compiled = compiler.translate().map_err(|failure| (failure, TRANSLATION));
    let compiled = compiled.and_then(|()| compiler.compile(plan.level).map_err(|failure| (failure, LLVM)));
    compiled
        .err()
        .map(|(failure, stage)| Finding::from_failure(failure, Evidence::Backend, stage, None))
        .transpose()
}

pub fn judge(
    compiler: &mut Compiler,
    case: &Case,
    plan: &ExecutionPlan,
    expected: &Expected,
    lowered: &Lowered,
) -> Result<Verdict, Error> {
    let mut verdict = match compile(compiler, plan, &lowered.op_names)? {
        Some(failed) => failed,
        None => judge_schedules(compiler, plan, expected, lowered.references_are_counted)?,
    };
    // One core means one thread in the pool, which no task may block.
    let suits_stock = plan.on_stock_runtime && !expected.blocks_in_task && lowered.first_blocking.is_none();
    if suits_stock && matches!(verdict, Verdict::Ok) {
        let how = StockRun { on_one_core: true, lets_tasks_finish: false };
        if let Some(fault @ Deviation::Fault { .. }) = run_on_stock(compiler, how, expected)? {
            verdict = fault.into_verdict(Evidence::StockRuntime, None, expected);
        }
    }
    Ok(match verdict {
        Verdict::Finding(finding) => crate::blame::first_suspect(case, lowered, *finding).into(),
        other => other,
    })
}

fn judge_schedules(
    compiler: &mut Compiler,
    plan: &ExecutionPlan,
    expected: &Expected,
    leaks_count: bool,
) -> Result<Verdict, Error> {
    // A program that blocks in its own tasks may exhaust any bounded pool, and no pass is to blame.
    let schedules: Vec<_> = (0..plan.schedules)
        .map(|seed| Schedule { seed, is_pool_bounded: !expected.blocks_in_task })
        .collect();
    let deviations = match compiler.execute(&schedules, cpu_time(expected.fuel_used, plan.schedules)) {
        Err(Failure::Unlinkable(message)) => return Ok(Verdict::unsupported(message)),
        Err(failure) => vec![(death(failure)?, None)],
        Ok(runs) => (runs.into_iter())
            .filter_map(|(schedule, run)| {
                Some((compare(run, &expected.result, leaks_count)?, Some(schedule.seed)))
            })
            .collect(),
    };
    let worst = deviations.into_iter().min_by_key(|(deviation, _)| deviation.rank());
    Ok(worst.map_or(Verdict::Ok, |(deviation, schedule)| {
        deviation.into_verdict(Evidence::Execution, schedule, expected)
    }))
}

pub fn run_on_stock(
    compiler: &mut Compiler,
    how: StockRun,
    expected: &Expected,
) -> Result<Option<Deviation>, Error> {
    match compiler.execute_on_stock(how, cpu_time(expected.fuel_used, 10)) {
        Ok(execution) => Ok(compare(execution, &expected.result, false)),
        Err(failure) => death(failure).map(Some),
    }
}
