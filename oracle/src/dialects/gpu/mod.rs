//! `gpu`: which passes and ops are for the device, and what its lowering assumes of streams.

mod conditions;
mod host_only;
mod open_contracts;
mod serialisation;
pub mod suppressions;

use mlir_hunt_compiler::{HOST_MEMORY_FAULTS, Subject};
use mlir_hunt_interpreter::MemoryModel;
use mlir_hunt_ir::Op;
use mlir_hunt_ops::gpu;

use super::{Dialect, Hunt};
use crate::expected::Expected;
use crate::lowering::Lowered;
use crate::{Case, Finding, Pass, Pipeline, Role, Route, Verdict};

pub const DIALECT: Dialect = Dialect {
    hunt: Some(Hunt { about: "Kernels, streams, tensor cores, SPIR-V and mapped loops", is_default: true }),
    routes: route_files![
        "gpu",
        "gpu-async",
        "gpu-parallel",
        "gpu-unlowered",
        "gpu-wmma",
        "gpu-nvgpu",
        "gpu-swizzle",
        "gpu-matmul",
        "gpu-spirv",
        "spirv-index",
        "openmp"
    ],
    fragments: route_files![
        "gpu-outlining",
        "gpu-nvvm",
        "gpu-host",
        "gpu-lowering",
        "gpu-matrix-outlining",
        "gpu-tensor-cores"
    ],
    conditions: conditions::CONDITIONS,
    feature_prefixes: &["kernel-", "token-", "unlowered-", "matrix-", "wmma-"],
    is_executable: |name| name == gpu::Binary::NAME || name == gpu::LaunchFunc::NAME,
    is_converted: |text, is_in_use| is_in_use && (text.starts_with("!gpu.") || text.starts_with("#gpu.")),
    open_contracts: open_contracts::OPEN_CONTRACTS,
    ..Dialect::EMPTY
};

fn is_own(op: &Op) -> bool {
    gpu::DIALECT.owns(op)
}

impl Pass {
    /// Whether it runs on kernels alone.
    pub fn is_on_device(&self) -> bool {
        self.anchors.first().is_some_and(|anchor| anchor == gpu::ModuleOp::NAME)
    }
}

impl Route {
    /// The position of the pass after which kernels are not interpretable.
    pub fn kernel_lowering(&self, pipeline: &Pipeline) -> Option<usize> {
        self.step_that_lowers(pipeline, gpu::Func::NAME)
    }
}

impl Case {
    /// The position of the pass that makes the host's calls of the GPU runtime.
    pub(crate) fn host_lowering(&self) -> Option<usize> {
        self.route.step_that_lowers(&self.pipeline, gpu::Wait::NAME)
    }

    pub(crate) fn uses_device(&self) -> bool {
        self.route.memory_model() == MemoryModel::Managed
            || self.pipeline.own_lowering().is_some()
            || self.program.ops().any(is_own)
    }

    pub(crate) fn leave_kernels_unoptimised(&mut self) {
        for pass in self.pipeline.passes.iter_mut().filter(|pass| pass.name == "nvvm-attach-target") {
            pass.options.retain(|option| !option.starts_with("O="));
            pass.options.push("O=0".to_owned());
        }
    }
}

impl Expected {
    pub fn leak_of_streams(&self) -> Option<Subject> {
        (!self.facts.gpu.leaves_streams_open).then_some(Subject::GpuCalls)
    }
}

fn may_map_loops(pass: &Pass) -> bool {
    pass.has_role(Role::MapsLoops) || pass.has_role(Role::RunsScript)
}

impl Lowered {
    /// Code whose lanes race unless they run in lockstep has a result only as the input of the pass that ends that.
    pub fn require_lockstep_to_end(&mut self, next: Option<&Pass>) {
        let latest = self
            .expected
            .as_ref()
            .map(|expected| self.facts.last().map_or(&expected.facts, |(_, facts)| facts));
        if latest.is_ok_and(|it| it.gpu.needs_lockstep)
            && !next.is_some_and(|it| it.has_role(Role::DistributesVectors))
        {
            let why = "the lanes of a subgroup race on a matrix, and `convert-vector-to-gpu` does not make it theirs together";
            self.expected = Err(Verdict::Undefined(why.to_owned().into()));
        }
    }

    /// Whether a kernel reaches for the host's memory, and the interpreter has not seen what the loop that it was made of accesses.
    pub fn may_have_mapped_host_code(&self, case: &Case, finding: &Finding) -> bool {
        let mapping = case.pipeline.passes.iter().rposition(may_map_loops);
        HOST_MEMORY_FAULTS.iter().any(|fault| finding.message.contains(fault))
            && self.first_unjudged.is_some_and(|step| Some(step) <= mapping)
    }

    /// Whether the program as it was written uses a stream after a blocking wait for it, and no pass has changed that.
    pub fn reuses_streams(&self, expected: &Expected) -> bool {
        expected.facts.gpu.reuses_streams
            && self.facts.last().is_none_or(|(_, facts)| facts.gpu.reuses_streams)
    }
}
