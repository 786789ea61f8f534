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

/// What is wrong with one run, with what it printed; or the limit that it hit.
pub enum Deviation {
    Fault(Kind, String, String),
    Limit(String),
}

/// The result of a run that came to its end with no failed check.
pub fn result_of(Execution { output, ending, fault, .. }: Execution) -> Result<Observed, Deviation> {
    let fault_after_output =
        |kind, message: String| Deviation::Fault(kind, message.clone(), format!("{output}[{message}]\n"));
    let ending = match (fault, ending) {
        (Some(fault), _) => return Err(fault_after_output(Kind::RuntimeFault, fault)),
        (_, Ending::Deadlock(message)) => return Err(fault_after_output(Kind::Hang, message)),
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
        Ok(actual) if !actual.agrees_with(expected) => {
            Some(Deviation::Fault(Kind::WrongResult, RESULT_CHANGES.to_owned(), actual.to_string()))
        }
        Ok(actual) => leak.map(|leak| Deviation::Fault(Kind::Leak, leak, actual.to_string())),
    }
}

/// A run that took its worker down.
pub fn death(failure: Failure) -> Result<Deviation, Error> {
    let fault = |kind, message: String| Deviation::Fault(kind, message.clone(), format!("[{message}]\n"));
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
    match compile(compiler, plan, &lowered.op_names)? {
        Some(Verdict::Finding(finding)) => {
            return Ok(crate::blame::first_suspect(case, lowered, *finding).into());
        }
        Some(verdict) => return Ok(verdict),
        None => {}
    }
    // A program that blocks in its own tasks may exhaust any bounded pool, and no pass is to blame.
    let schedules: Vec<_> = (0..plan.schedules)
        .map(|seed| Schedule { seed, is_pool_bounded: !expected.blocks_in_task })
        .collect();
    let deviations = match compiler.execute(&schedules, cpu_time(expected.fuel_used, plan.schedules)) {
        Err(Failure::Unlinkable(message)) => return Ok(Verdict::unsupported(message)),
        Err(failure) => vec![(death(failure)?, None)],
        Ok(runs) => (runs.into_iter())
            .filter_map(|(schedule, run)| {
                Some((compare(run, &expected.result, lowered.references_are_counted)?, Some(schedule.seed)))
            })
            .collect(),
    };
    let severity = |(deviation, _): &(Deviation, _)| match deviation {
        Deviation::Fault(Kind::RuntimeFault, ..) => 0,
        Deviation::Fault(Kind::Leak, ..) => 2,
        Deviation::Fault(..) => 1,
        Deviation::Limit(_) => 3,
    };
    let mut worst = deviations
        .into_iter()
        .min_by_key(severity)
        .map(|(deviation, schedule)| (deviation, schedule, Evidence::Execution));
    // One core means one thread in the pool, which no task may block.
    if worst.is_none()
        && plan.on_stock_runtime
        && !expected.blocks_in_task
        && lowered.first_blocking.is_none()
    {
        let deviation =
            run_on_stock(compiler, StockRun { on_one_core: true, lets_tasks_finish: false }, expected)?
                .filter(|deviation| matches!(deviation, Deviation::Fault(..)));
        worst = deviation.map(|deviation| (deviation, None, Evidence::StockRuntime));
    }
    let (kind, message, actual, schedule, evidence) = match worst {
        None => return Ok(Verdict::Ok),
        Some((Deviation::Limit(message), ..)) => return Ok(Verdict::Limit(message.into())),
        Some((Deviation::Fault(kind, message, actual), schedule, evidence)) => {
            (kind, message, actual, schedule, evidence)
        }
    };
    let finding = Finding {
        schedule,
        expected: Some(expected.result.to_string()),
        actual: Some(actual),
        ..Finding::new(kind, evidence, STOCK_RUNTIME, message)
    };
    Ok(crate::blame::first_suspect(case, lowered, finding).into())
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
