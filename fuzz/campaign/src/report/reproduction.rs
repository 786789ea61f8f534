//! The commands that show a finding with stock tools.

use itertools::Itertools;
use mlir_hunt_interpreter::MemoryModel;
use mlir_hunt_oracle::{
    Case, DeviceResult, Evidence, Kind, Oracle, Pass, StockResult, Toolchain, ToolchainPaths,
};

use crate::FindingRecord;
use crate::store::{DECORATED_FILE, StoredFinding};

/// As in our workers: what reads freed or unwritten memory then fails steadily.
pub const PERTURB: &str = "MALLOC_PERTURB_=165 ";
pub const RUNTIME_LIBRARIES: [&str; 3] = ["mlir_c_runner_utils", "mlir_runner_utils", "mlir_async_runtime"];

pub struct Reproduction<'a> {
    pub stored: &'a StoredFinding,
    pub record: &'a FindingRecord,
    /// With all passes down to code that can run.
    pub runnable: &'a Case,
    /// `mlir-opt` or what stands for it, quoted.
    pub opt: String,
    /// The name of its file, if the subject is a library.
    pub library: Option<String>,
    /// For mlir-hunt, quoted, if the subject is more than a folder with upstream's tools.
    pub compiler_options: String,
}

pub fn quoted(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

fn options_for(toolchain: &Toolchain) -> String {
    let ToolchainPaths { toolchain: folder, opt_tool, plugins } = toolchain.paths();
    if toolchain.library().is_none() && opt_tool.is_none() && plugins.is_empty() {
        return String::new();
    }
    let named =
        folder.iter().map(|path| ("toolchain", path)).chain(opt_tool.iter().map(|path| ("opt-tool", path)));
    let options = named.chain(plugins.iter().map(|path| ("load-pass-plugin", path)));
    options.map(|(option, path)| quoted(&format!("--{option}={}", path.display()))).join(" ")
}

impl<'a> Reproduction<'a> {
    pub fn new(stored: &'a StoredFinding, runnable: &'a Case, oracle: &Oracle) -> Self {
        let words = oracle.toolchain().map_or_else(|| vec!["mlir-opt".to_owned()], |it| it.opt_command());
        Self {
            stored,
            record: &stored.record,
            runnable,
            opt: words.iter().map(|word| quoted(word)).join(" "),
            compiler_options: oracle.toolchain().map(|it| options_for(it)).unwrap_or_default(),
            library: oracle
                .toolchain()
                .and_then(|it| Some(it.library()?.file_name()?.to_string_lossy().into_owned())),
        }
    }

    /// What the program went through, if a round trip is at fault, and the option that writes it so.
    pub fn round_trip(&self) -> Option<(&'static str, &'static str)> {
        let is_binary = self.record.pass.ends_with("bytecode");
        let form = if is_binary { ("bytecode", " --emit-bytecode") } else { ("custom syntax", "") };
        Pass::named(&self.record.pass).is_round_trip().then_some(form)
    }

    pub fn has_gpu(&self) -> bool {
        let Case { route, pipeline, .. } = self.runnable;
        route.kernel_lowering(pipeline).is_some() || !route.executes()
    }

    pub fn is_decorated(&self) -> bool {
        self.runnable.pipeline.passes.iter().any(Pass::is_decoration)
    }

    pub fn run_passes(&self, file: &str, pipeline: &str) -> String {
        format!("{} {file} --pass-pipeline={}", self.opt, quoted(pipeline))
    }

    pub fn back_end(&self) -> String {
        let level = self.record.opt_level.unwrap_or_default();
        format!("mlir-translate --mlir-to-llvmir | opt -{level} | llc -{level} -mcpu=native")
    }

    pub fn result_type(&self) -> String {
        let main = self.runnable.program.symbol("main");
        main.and_then(|main| main.function_type()?.results.first())
            .map_or("void".to_owned(), ToString::to_string)
    }

    /// Variables come first. It lacks only its libraries.
    pub fn runner(&self) -> String {
        let FindingRecord { kind, evidence, stock_runtime, opt_level, .. } = self.record;
        let needs_one_core =
            matches!(stock_runtime, StockResult::OnOneCore(_)) || *evidence == Evidence::StockRuntime;
        let mut command = String::new();
        if *kind == Kind::RuntimeFault {
            command.extend([PERTURB, "GLIBC_TUNABLES=glibc.malloc.tcache_count=0 "]);
        }
        command.extend(needs_one_core.then_some("taskset -c 0 chrt --batch 0 "));
        let (level, result) = (opt_level.unwrap_or_default(), quoted(&self.result_type()));
        command + &format!("stdbuf -oL mlir-runner -{level} --entry-point-result={result}")
    }

    /// For bash, in the finding's folder.
    pub fn script(&self) -> String {
        let Self { record, runnable, opt, .. } = self;
        let to_the_fault = self.run_passes("reduced.mlir", &record.pipeline);
        // The host fallback has one memory, and so hides many faults in the data model.
        let is_hidden =
            record.stock_runtime == StockResult::No && runnable.program.ops().any(|op| op.dialect() == "acc");
        let lower = match self.is_decorated() {
            true => format!("cat {DECORATED_FILE}"),
            false => self.run_passes("reduced.mlir", &runnable.pipeline.to_string()),
        };
        if let Some((_, option)) = self.round_trip() {
            let generic = format!("{opt} --mlir-print-op-generic");
            return format!("{opt} reduced.mlir{option} | {generic} | diff - <({generic} reduced.mlir)");
        }
        match record.evidence {
            Evidence::Pass if record.kind == Kind::Crash => format!("{PERTURB}{to_the_fault}"),
            Evidence::Pass => to_the_fault,
            Evidence::Interpreter if self.has_gpu() && record.on_device.is_none() || is_hidden => {
                to_the_fault
            }
            Evidence::Backend => format!("{lower} |\n  {}", self.back_end()),
            _ => self.script_that_runs(&lower),
        }
    }

    fn script_that_runs(&self, lower: &str) -> String {
        let mut libraries = RUNTIME_LIBRARIES.map(|name| format!("$LIB/lib{name}.so")).join(",");
        let (mut preamble, mut settings) = ("LIB=$(llvm-config --libdir)".to_owned(), String::new());
        if self.has_gpu() {
            libraries += ",$GPU_RUNTIME";
            preamble += "\n# Without a GPU, set GPU_RUNTIME to mlir-hunt's libmlir_hunt_runtime.so, which reads the MLIR_HUNT variables.\nGPU_RUNTIME=${GPU_RUNTIME:-$LIB/libmlir_cuda_runtime.so}";
            if let Some(DeviceResult { device, schedule, .. }) = &self.record.on_device {
                settings +=
                    &format!("MLIR_HUNT_DEVICE={device} MLIR_HUNT_SCHEDULE={} ", schedule.unwrap_or(0));
            }
            if self.runnable.route.memory_model() == MemoryModel::Managed {
                settings += "MLIR_HUNT_MEMORY=managed ";
            }
        }
        format!("{preamble}\n{lower} |\n  {settings}{} --shared-libs=\"{libraries}\"", self.runner())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_stays_one_word() {
        assert_eq!(shlex::split(&super::quoted("p{a='$(x)' b}")), Some(vec!["p{a='$(x)' b}".to_owned()]));
    }
}
