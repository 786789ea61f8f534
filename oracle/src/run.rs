//! Runs that judge nothing: for `mlir-hunt run`, and to see whether a finding shows with upstream tools.

use std::time::Duration;

use mlir_hunt_compiler::{Device, Failure, Schedule, UpstreamRun};

use serde::{Deserialize, Serialize};

use crate::execution::{
    Deviation, compile, death, gpu_settings, judge_schedules, result_of, run_on_upstream,
};
use crate::expected::Expected;
use crate::{Case, Error, Evidence, ExecutionPlan, Oracle, Verdict};

/// Whether a finding shows without our runtime.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", tag = "shows", content = "as")]
pub enum UpstreamResult {
    /// With what was seen.
    Yes(String),
    /// Only when the process is held to one core.
    OnOneCore(String),
    No,
    /// The program does not get as far as running.
    NotRun,
}

/// What a finding's program does when it is compiled and run with a GPU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct DeviceResult {
    pub device: Device,
    /// `None` if every run gave the expected result.
    pub actual: Option<String>,
    pub schedule: Option<u64>,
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

        let Some(plan) = case.execution else {
            return Ok((
                String::new(),
                Err(Verdict::unsupported(if case.route.executes() {
                    "there is no `@main` to run"
                } else {
                    "the route does not lead to code that can run"
                })),
            ));
        };
        if let Some(verdict) = self.build(case, &plan)? {
            return Ok((String::new(), Err(verdict)));
        }
        let execution = if plan.on_upstream_runtime {
            self.compiler
                .execute_on_upstream(UpstreamRun { on_one_core: false, lets_tasks_finish: false }, CPU_TIME)
        } else {
            let is_pool_bounded = !case.soon_blocks_in_task();
            let gpu = gpu_settings(&mut self.compiler, case, &plan);
            self.compiler
                .execute(&[Schedule { seed, is_pool_bounded }], gpu, CPU_TIME)
                .map(|mut runs| runs.swap_remove(0).1)
        };
        let (output, result) = match execution {
            Ok(execution) => (execution.output.clone(), result_of(execution)),
            Err(Failure::Hang) => {
                (String::new(), Err(Deviation::Limit(format!("the program runs for more than {CPU_TIME:?}"))))
            }
            Err(failure) => (String::new(), Err(death(failure)?)),
        };
        let ending = result
            .map(|observed| observed.ending)
            .map_err(|deviation| deviation.into_verdict(Evidence::Execution, None, None));
        Ok((output, ending))
    }

    /// `None` if the case uses no GPU, or does not get as far as running.
    pub fn try_on_device(&mut self, case: &Case) -> Result<Option<DeviceResult>, Error> {
        let (Some(plan), Ok(expected), true) =
            (case.execution, Expected::of(&case.program, &case.route), case.uses_device())
        else {
            return Ok(None);
        };
        let Ok(lowered) = crate::lowering::lower_only(&mut self.compiler, case)? else { return Ok(None) };
        if compile(&mut self.compiler, &plan, &lowered.op_names)?.is_some() {
            return Ok(None);
        }

        let device = gpu_settings(&mut self.compiler, case, &plan).device;
        Ok(match judge_schedules(&mut self.compiler, case, &plan, &expected, &lowered)? {
            Verdict::Ok => Some(DeviceResult { device, actual: None, schedule: None }),
            Verdict::Finding(finding) => {
                let device = finding.device.unwrap_or(device);
                Some(DeviceResult { device, actual: finding.actual, schedule: finding.schedule })
            }
            _ => None,
        })
    }

    /// Whether the case misbehaves on MLIR's own runtime and the C library's heap, in some runs.
    pub fn try_on_upstream(&mut self, case: &Case) -> Result<UpstreamResult, Error> {
        const RUNS_ON_ALL_CORES: usize = 8;
        let (Some(plan), Ok(expected), false) =
            (case.execution, Expected::of(&case.program, &case.route), case.uses_device())
        else {
            return Ok(UpstreamResult::NotRun);
        };
        if self.build(case, &plan)?.is_some() {
            return Ok(UpstreamResult::NotRun);
        }
        let one_core = (!expected.blocks_in_task()).then_some(true);
        for on_one_core in [false; RUNS_ON_ALL_CORES].into_iter().chain(one_core) {
            // Unless the runtime itself is accused, a fault of its shutdown must not pass for the one that is asked about.
            let how = UpstreamRun { on_one_core, lets_tasks_finish: !plan.on_upstream_runtime };
            match run_on_upstream(&mut self.compiler, how, &expected)? {
                Some(Deviation::Fault { actual, .. }) if on_one_core => {
                    return Ok(UpstreamResult::OnOneCore(actual));
                }
                Some(Deviation::Fault { actual, .. }) => return Ok(UpstreamResult::Yes(actual)),
                Some(_) => return Ok(UpstreamResult::NotRun),
                None => {}
            }
        }
        Ok(UpstreamResult::No)
    }
}
