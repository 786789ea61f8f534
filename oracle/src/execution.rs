//! Compiles a lowered program, runs it, and compares what it does with what it should.

use std::fmt;
use std::time::Duration;

use mlir_hunt_compiler::{Compiler, Ending, Execution, Failure, Schedule, StockRun};
use mlir_hunt_interpreter::interpret;
use serde::{Deserialize, Serialize};

use crate::lowering::{Expected, Lowered};
use crate::{Case, Error, Evidence, ExecutionPlan, Finding, Kind, Oracle, Verdict};

/// The names of the stages below the passes, for blame.
pub const TRANSLATION: &str = "mlir-to-llvmir";
pub const LLVM: &str = "llvm";
const STOCK_RUNTIME: &str = "mlir_async_runtime";

/// The message of a wrong result that anyone can see in the output.
pub const RESULT_CHANGES: &str = "the result changes";

/// A program's result: what it prints, and how it ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observed {
    pub output: String,
    pub ending: mlir_hunt_interpreter::Ending,
}

/// Whether a finding shows without our runtime.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "shows", content = "as")]
pub enum StockResult {
    /// With what was seen.
    Yes(String),
    /// Only when the process is held to one core.
    OnOneCore(String),
    No,
    /// The program does not get as far as running.
    NotRun,
}

impl Observed {
    pub(crate) fn new(output: String, ending: mlir_hunt_interpreter::Ending) -> Self {
        Self { output, ending }
    }

    /// The message of an assertion is no part of a result: a pass may merge or reword assertions.
    pub(crate) fn agrees_with(&self, other: &Self) -> bool {
        use mlir_hunt_interpreter::Ending::Aborted;
        self.output == other.output
            && (self.ending == other.ending
                || matches!((&self.ending, &other.ending), (Aborted(_), Aborted(_))))
    }
}

impl fmt::Display for Observed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.output)?;
        match &self.ending {
            mlir_hunt_interpreter::Ending::Returned(None) => Ok(()),
            mlir_hunt_interpreter::Ending::Returned(Some(bits)) => writeln!(f, "[returns {bits:#x}]"),
            mlir_hunt_interpreter::Ending::Aborted(message) => writeln!(f, "[aborts: {message}]"),
        }
    }
}

/// What is wrong with one run, with what it printed; or the limit that it hit.
enum Deviation {
    Fault(Kind, String, String),
    Limit(String),
}

/// The result of a run that came to its end with no failed check.
fn result_of(Execution { output, ending, fault, .. }: Execution) -> Result<Observed, Deviation> {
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
fn death(failure: Failure) -> Result<Deviation, Error> {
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
fn compile(
    compiler: &mut Compiler,
    plan: &ExecutionPlan,
    op_names: &[String],
) -> Result<Option<Verdict>, Error> {
    if let Some(name) = op_names.iter().find(|name| !crate::route::is_executable(name)) {
        return Ok(Some(Verdict::Unsupported(format!("the route does not lower `{name}`").into())));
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
        Err(Failure::Unlinkable(message)) => return Ok(Verdict::Unsupported(message.into())),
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

fn run_on_stock(
    compiler: &mut Compiler,
    how: StockRun,
    expected: &Expected,
) -> Result<Option<Deviation>, Error> {
    match compiler.execute_on_stock(how, cpu_time(expected.fuel_used, 10)) {
        Ok(execution) => Ok(compare(execution, &expected.result, false)),
        Err(failure) => death(failure).map(Some),
    }
}

impl Oracle {
    /// Lowers and compiles without interpreting. `Some` is the verdict on a step that failed.
    fn build(&mut self, case: &Case, plan: &ExecutionPlan) -> Result<Option<Verdict>, Error> {
        match crate::lowering::lower_only(&mut self.compiler, case)? {
            Ok(lowered) => compile(&mut self.compiler, plan, &lowered.op_names),
            Err(verdict) => Ok(Some(verdict)),
        }
    }

    /// Compiles the program and runs it under one schedule, whether or not it is defined. Returns what it printed,
    /// and how it ended or what failed instead. No pass is blamed for a fault of the run.
    pub fn run(
        &mut self,
        case: &Case,
        seed: u64,
    ) -> Result<(String, Result<mlir_hunt_interpreter::Ending, Verdict>), Error> {
        const CPU_TIME: Duration = Duration::from_secs(60);
        const FUEL_FOR_A_GLANCE: u64 = 1_000_000;
        let plan = case.execution.ok_or_else(|| Error::input("there is no `@main` to run"))?;
        if let Some(verdict) = self.build(case, &plan)? {
            return Ok((String::new(), Err(verdict)));
        }
        let execution = if plan.on_stock_runtime {
            self.compiler
                .execute_on_stock(StockRun { on_one_core: false, lets_tasks_finish: false }, CPU_TIME)
        } else {
            let is_pool_bounded = !interpret(&case.program, FUEL_FOR_A_GLANCE).blocked_in_task;
            self.compiler
                .execute(&[Schedule { seed, is_pool_bounded }], CPU_TIME)
                .map(|mut runs| runs.swap_remove(0).1)
        };
        let (output, result) = match execution {
            Ok(execution) => (execution.output.clone(), result_of(execution)),
            Err(Failure::Unlinkable(message)) => {
                return Ok((String::new(), Err(Verdict::Unsupported(message.into()))));
            }
            Err(Failure::Hang) => {
                (String::new(), Err(Deviation::Limit(format!("the program runs for more than {CPU_TIME:?}"))))
            }
            Err(failure) => (String::new(), Err(death(failure)?)),
        };
        let ending = result.map(|observed| observed.ending).map_err(|deviation| match deviation {
            Deviation::Limit(message) => Verdict::Limit(message.into()),
            Deviation::Fault(kind, message, _) => Finding::new(kind, Evidence::Execution, "", message).into(),
        });
        Ok((output, ending))
    }

    /// Whether the case misbehaves on MLIR's own runtime and the C library's heap, in some runs.
    pub fn try_on_stock(&mut self, case: &Case) -> Result<StockResult, Error> {
        const RUNS_ON_ALL_CORES: usize = 8;
        let (Some(plan), Ok(expected)) = (case.execution, Expected::of(&case.program)) else {
            return Ok(StockResult::NotRun);
        };
        if self.build(case, &plan)?.is_some() {
            return Ok(StockResult::NotRun);
        }
        let one_core = (!expected.blocks_in_task).then_some(true);
        for on_one_core in [false; RUNS_ON_ALL_CORES].into_iter().chain(one_core) {
            // Unless the runtime itself is accused, a fault of its shutdown must not pass for the one that is asked about.
            let how = StockRun { on_one_core, lets_tasks_finish: !plan.on_stock_runtime };
            match run_on_stock(&mut self.compiler, how, &expected)? {
                Some(Deviation::Fault(_, _, actual)) if on_one_core => {
                    return Ok(StockResult::OnOneCore(actual));
                }
                Some(Deviation::Fault(_, _, actual)) => return Ok(StockResult::Yes(actual)),
                Some(Deviation::Limit(_)) => return Ok(StockResult::NotRun),
                None => {}
            }
        }
        Ok(StockResult::No)
    }
}
