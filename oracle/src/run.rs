//! Runs that judge nothing: for `mlir-hunt run`, and to see whether a finding shows with stock tools.

use std::time::Duration;

use mlir_hunt_compiler::{Failure, Schedule, StockRun};
use mlir_hunt_interpreter::interpret;
use serde::{Deserialize, Serialize};

use crate::execution::{Deviation, compile, death, result_of, run_on_stock};
use crate::expected::Expected;
use crate::{Case, Error, Evidence, ExecutionPlan, Finding, Oracle, Verdict};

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
        let Some(plan) = case.execution else {
            return Ok((String::new(), Err(Verdict::unsupported("there is no `@main` to run"))));
        };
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
                return Ok((String::new(), Err(Verdict::unsupported(message))));
            }
            Err(Failure::Hang) => {
                (String::new(), Err(Deviation::Limit(format!("the program runs for more than {CPU_TIME:?}"))))
            }
            Err(failure) => (String::new(), Err(death(failure)?)),
        };
        let ending = result.map(|observed| observed.ending).map_err(|deviation| match deviation {
            Deviation::Limit(message) => Verdict::Limit(message.into()),
            Deviation::Fault { kind, message, .. } => {
                Finding::new(kind, Evidence::Execution, "", message).into()
            }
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
                Some(Deviation::Fault { actual, .. }) if on_one_core => {
                    return Ok(StockResult::OnOneCore(actual));
                }
                Some(Deviation::Fault { actual, .. }) => return Ok(StockResult::Yes(actual)),
                Some(Deviation::Limit(_)) => return Ok(StockResult::NotRun),
                None => {}
            }
        }
        Ok(StockResult::No)
    }
}
