//! The commands that show a finding with upstream tools.

use itertools::Itertools;
use mlir_hunt_interpreter::MemoryModel;
use mlir_hunt_oracle::{
    Case, Device, DeviceResult, Evidence, Kind, Oracle, Pass, Pipeline, Toolchain, ToolchainPaths,
    UpstreamResult,
};

use crate::FindingRecord;
use crate::store::{BEFORE_FILE, DECORATED_FILE, REDUCED_FILE, StoredFinding};

/// As in our workers: what reads freed or unwritten memory then fails steadily.
pub const PERTURB: &str = "MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0 ";
/// Ends a hang, with the status 124.
const TIMEOUT: &str = "timeout 5 ";
/// mlir-hunt's has the simulator, and lies beside the program or in its archive's `lib`.
const FIND_GPU_RUNTIME: &str = r#"# mlir-hunt's GPU runtime, which needs no GPU and reads the MLIR_HUNT variables, or else MLIR's own
: "${GPU_RUNTIME:=$(ls -U "$(dirname "$(command -v mlir-hunt)")"/{.,../lib}/libmlir_hunt_runtime.so "$LIB/libmlir_cuda_runtime.so" 2>/dev/null | head -1)}""#;
pub const RUNTIME_LIBRARIES: [&str; 3] = ["mlir_c_runner_utils", "mlir_runner_utils", "mlir_async_runtime"];

/// How far a report's commands take the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Extent {
    RoundTrip,
    /// As far as the pass at fault.
    Passes,
    BackEnd,
    Run,
}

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
        let is_binary = Pass::named(&self.record.pass).is_through_bytecode();
        let form = if is_binary { ("bytecode", " --emit-bytecode") } else { ("custom syntax", "") };
        Pass::named(&self.record.pass).is_round_trip().then_some(form)
    }

    pub fn has_gpu(&self) -> bool {
        let Case { route, pipeline, .. } = self.runnable;
        route.kernel_lowering(pipeline).is_some() || !route.executes()
    }

    pub fn needs_lowered_file(&self) -> bool {
        self.runnable.pipeline.needs_lowered_file()
    }

    /// Whether MLIR's tools get to code that can run, from the reduced program or from the lowered one that is stored.
    pub fn can_lower_with_tools(&self) -> bool {
        let pipeline = &self.runnable.pipeline;
        match pipeline.needs_lowered_file() {
            true => !self.stored.decorated.is_empty(),
            false => pipeline.passes.iter().all(|pass| !pass.is_own_change()),
        }
    }

    /// The pass at fault, if a step of ours has made its input.
    pub fn pass_behind_ours(&self) -> Option<String> {
        self.record.pipeline.parse::<Pipeline>().ok()?.last_pass_behind_ours().map(Pass::to_string)
    }

    pub fn run_passes(&self, file: &str, pipeline: &str) -> String {
        let mut pipeline: Pipeline = pipeline.parse().unwrap_or_default();
        pipeline.passes.retain(|pass| !pass.is_round_trip());
        format!("{} {file} --pass-pipeline={}", self.opt, quoted(&pipeline.to_string()))
    }

    /// They let the blamed pass apply its patterns up to the step at fault, and then through it.
    pub fn commands_around_rewrite(&self) -> Option<String> {
        let pass = self.record.pipeline.parse::<Pipeline>().ok()?.passes.pop()?;
        let run = self.run_passes(BEFORE_FILE, &pass.to_string());
        let command = |count| {
            format!(
                "{run} \\\n  --mlir-disable-threading --mlir-debug-counter=apply-pattern-skip=0,apply-pattern-count={count}"
            )
        };
        Some(self.record.pattern_counts?.into_iter().dedup().map(command).join("\n"))
    }

    /// `prefix` stands before each tool.
    pub fn back_end(&self, prefix: &str) -> String {
        let level = self.record.opt_level.unwrap_or_default();
        format!(
            "{prefix}mlir-translate --mlir-to-llvmir | {prefix}opt -{level} | {prefix}llc -{level} -mcpu=native"
        )
    }

    pub fn result_type(&self) -> String {
        let main = self.runnable.program.symbol("main");
        main.and_then(|main| main.function_type()?.results.first())
            .map_or("void".to_owned(), ToString::to_string)
    }

    /// It lacks only its libraries.
    pub fn runner(&self) -> String {
        let FindingRecord { evidence, upstream_runtime, opt_level, .. } = self.record;
        let needs_one_core = matches!(upstream_runtime, UpstreamResult::OnOneCore(_))
            || *evidence == Evidence::UpstreamRuntime;
        let command = if needs_one_core { "taskset -c 0 chrt --batch 0 " } else { "" };
        let (level, result) = (opt_level.unwrap_or_default(), quoted(&self.result_type()));
        format!("{command}stdbuf -oL mlir-runner -{level} --entry-point-result={result}")
    }

    /// Those that may show the fault, the clearest first.
    pub fn extents(&self) -> &'static [Extent] {
        let record = self.record;
        let goes_wrong =
            matches!(record.upstream_runtime, UpstreamResult::Yes(_) | UpstreamResult::OnOneCore(_))
                || record.on_device.as_ref().is_some_and(|it| it.actual.is_some());
        match record.evidence {
            _ if self.round_trip().is_some() => &[Extent::RoundTrip],
            Evidence::Interpreter if goes_wrong && self.can_lower_with_tools() => {
                &[Extent::Run, Extent::Passes]
            }
            Evidence::Pass | Evidence::Interpreter => &[Extent::Passes],
            Evidence::Backend => &[Extent::BackEnd],
            _ => &[Extent::Run],
        }
    }

    /// For bash, in the finding's folder.
    pub fn script(&self, extent: Extent, perturbs: bool) -> String {
        let Self { record, runnable, opt, .. } = self;
        let preamble = if perturbs { format!("export {}\n", PERTURB.trim_end()) } else { String::new() };
        let timeout = if record.kind == Kind::Hang { TIMEOUT } else { "" };
        let lower = match self.needs_lowered_file() {
            true => format!("cat {DECORATED_FILE}"),
            false => self.run_passes(REDUCED_FILE, &runnable.pipeline.to_string()),
        };
        preamble
            + &match extent {
                Extent::RoundTrip => {
                    let (generic, (_, option)) =
                        (format!("{opt} --mlir-print-op-generic"), self.round_trip().unwrap_or_default());
                    format!("{opt} reduced.mlir{option} | {generic} | diff - <({generic} reduced.mlir)")
                }
                Extent::Passes => {
                    // Its custom syntax may not be readable.
                    let form = if self
                        .stored
                        .after
                        .parse::<mlir_hunt_ir::Module>()
                        .is_ok_and(|it| !it.body().is_empty())
                    {
                        " --mlir-print-op-generic"
                    } else {
                        ""
                    };
                    let run = match self.pass_behind_ours() {
                        Some(last) => self.run_passes(BEFORE_FILE, &last),
                        None => self.run_passes(REDUCED_FILE, &record.pipeline),
                    };
                    format!("{timeout}{run}{form}")
                }
                Extent::BackEnd => format!("{lower} |\n  {}", self.back_end(timeout)),
                Extent::Run => self.script_that_runs(&lower, timeout),
            }
    }

    fn script_that_runs(&self, lower: &str, timeout: &str) -> String {
        let mut libraries = "$RUNTIME".to_owned();
        // Some packages have them only with a version at the end.
        let mut preamble = format!(
            r#"LIB=$(dirname "$(realpath "$(command -v mlir-runner)")")/../lib
RUNTIME=$(for name in {}; do ls "$LIB/lib$name".so* | head -1; done | paste -sd,)"#,
            RUNTIME_LIBRARIES.join(" ")
        );
        let mut settings = String::new();
        if self.runnable.pipeline.passes.iter().any(|pass| pass.name.ends_with("-to-openmp")) {
            libraries += ",libomp.so.5";
        }
        if self.has_gpu() {
            libraries += ",$GPU_RUNTIME";
            preamble += &format!("\n{FIND_GPU_RUNTIME}");
            // Without these it takes a GPU where there is one.
            if let Some(DeviceResult { device: Device::Sim, schedule, .. }) = &self.record.on_device {
                settings += &format!("MLIR_HUNT_DEVICE=sim MLIR_HUNT_SCHEDULE={} ", schedule.unwrap_or(0));
            }
            if self.runnable.route.memory_model() == MemoryModel::Managed {
                settings += "MLIR_HUNT_MEMORY=managed ";
            }
        }
        format!("{preamble}\n{lower} |\n  {settings}{timeout}{} --shared-libs=\"{libraries}\"", self.runner())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_word_stays_one_word() {
        assert_eq!(shlex::split(&super::quoted("p{a='$(x)' b}")), Some(vec!["p{a='$(x)' b}".to_owned()]));
    }
}
