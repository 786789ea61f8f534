//! Runs compiled code, which is always done in the reference's worker.

use std::path::PathBuf;
use std::time::Duration;

use mlir_hunt_runtime::{Device, Ending, Execution, GpuSettings, Schedule};

use super::Driver;
use crate::code::Code;
use crate::in_process::{InProcess, ask};
use crate::interface::Compiler;
use crate::protocol::{Action, Failure, Reply, UpstreamRun, VulkanDevice};

/// A driver that is not kept loaded takes long to start.
const TIME_TO_OPEN: Duration = Duration::from_secs(300);

/// After a kernel's fault, CUDA refuses every call until the process ends. Vulkan may have lost its device.
pub fn may_poison(gpu: GpuSettings, run: &Execution) -> bool {
    gpu.device != Device::Sim && !matches!(run.ending, Ending::Returned(_) | Ending::Unsupported(_))
}

impl Driver {
    /// Runs the code on the checking runtime, once for each schedule. Returns each different outcome with the
    /// first schedule that had it.
    pub fn execute(
        &mut self,
        schedules: &[Schedule],
        gpu: GpuSettings,
        cpu_time: Duration,
    ) -> Result<Vec<(Schedule, Execution)>, Failure> {
        match gpu.device {
            Device::Cuda => _ = self.open_cuda()?,
            Device::Vulkan => _ = self.open_vulkan()?,
            _ => {}
        }
        let action = Action::Execute(self.code()?, schedules.to_vec(), gpu);
        let runs = ask!(self.runner(cpu_time), action, Reply::Executions(runs) => runs)?;
        if runs.iter().any(|(_, run)| may_poison(gpu, run)) {
            self.reference.restart();
        }
        Ok(runs)
    }

    /// Runs the code once on MLIR's own async runtime and the C library's heap.
    pub fn execute_on_upstream(
        &mut self,
        how: UpstreamRun,
        cpu_time: Duration,
    ) -> Result<Execution, Failure> {
        let action = Action::ExecuteOnUpstream(self.code()?, how, self.async_runtime());
        ask!(self.runner(cpu_time), action, Reply::Execution(run) => run)
    }

    /// MLIR's own async runtime: the subject's, or else the reference's.
    pub fn async_runtime(&self) -> PathBuf {
        self.toolchain
            .as_ref()
            .and_then(|it| it.async_runtime())
            .map_or_else(crate::upstream_library, PathBuf::from)
    }

    /// The name of the GPU. Without one, the failure is [`Failure::Broken`].
    pub fn open_cuda(&mut self) -> Result<String, Failure> {
        let mut open = || ask!(self.runner(TIME_TO_OPEN), Action::OpenCuda, Reply::Text(name) => name);
        open().map_err(|failure| Failure::Broken(format!("cannot use CUDA: {failure}")))
    }

    /// CUDA where it is present, and otherwise the simulator.
    pub fn best_device(&mut self) -> Device {
        let cuda =
            self.cuda.take().unwrap_or_else(|| self.open_cuda().map(drop).map_err(|why| why.to_string()));
        if self.cuda.insert(cuda).is_ok() { Device::Cuda } else { Device::Sim }
    }

    /// If [`Self::best_device`] has been the simulator.
    pub fn why_not_on_cuda(&self) -> Option<&str> {
        self.cuda.as_ref()?.as_ref().err().map(String::as_str)
    }

    fn open_vulkan(&mut self) -> Result<VulkanDevice, Failure> {
        ask!(self.runner(TIME_TO_OPEN), Action::OpenVulkan, Reply::Vulkan(device) => device)
    }

    /// Or why there is none.
    pub fn vulkan(&mut self) -> Result<VulkanDevice, String> {
        let vulkan = self.vulkan.take().unwrap_or_else(|| self.open_vulkan().map_err(|why| why.to_string()));
        self.vulkan.insert(vulkan).clone()
    }

    /// If [`Self::vulkan`] has been asked in vain.
    pub fn why_not_on_vulkan(&self) -> Option<&str> {
        self.vulkan.as_ref()?.as_ref().err().map(String::as_str)
    }

    fn code(&self) -> Result<Code, Failure> {
        self.code.clone().ok_or_else(|| Failure::Broken("there is no code to run".to_owned()))
    }

    fn runner(&mut self, cpu_time: Duration) -> &mut InProcess {
        self.reference.configure(cpu_time.mul_f64(self.timeout_factor), self.loading);
        &mut self.reference
    }
}
