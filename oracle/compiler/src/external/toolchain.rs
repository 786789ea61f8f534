//! Where the programs of another build are, and which version it is.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use super::invoke::{Finished, Scratch};
use super::pattern;
use crate::protocol::Failure;

const OPT_TOOL: &str = "mlir-opt";
const BACK_END: [&str; 3] = ["mlir-translate", "opt", "llc"];
const ASYNC_RUNTIME: &str = "libmlir_async_runtime.so";

/// A compiler of the user's own, which is tested in place of the linked one.
#[derive(Clone, Debug)]
pub struct Toolchain {
    pub(super) opt_tool: PathBuf,
    has_own_opt_tool: bool,
    pub(super) plugins: Vec<PathBuf>,
    /// `mlir-translate`, `opt` and `llc`. Without them, the linked LLVM does their work.
    pub(super) back_end: Option<[PathBuf; 3]>,
    pub(crate) async_runtime: Option<PathBuf>,
    version: Option<String>,
}

impl Toolchain {
    /// `folder` is a build or an installation of LLVM, or its `bin`. `opt_tool` takes the place of its `mlir-opt`, and
    /// loads the pass plugins. With neither, that is the `mlir-opt` of the linked MLIR.
    pub fn open(folder: Option<&Path>, opt_tool: Option<&Path>, plugins: &[PathBuf]) -> Result<Self, String> {
        let (stock, has_own_opt_tool) = (crate::stock_library(), opt_tool.is_some());
        let bin =
            folder.map(|folder| Some(folder.join("bin")).filter(|bin| bin.is_dir()).unwrap_or(folder.into()));
        let in_bin = |bin: &Path, name: &str| existing(&bin.join(name));
        let opt_tool = match (opt_tool, &bin) {
            (Some(program), _) => Self::of_opt_tool(program).opt_tool,
            (None, Some(bin)) => in_bin(bin, OPT_TOOL)?,
            (None, None) => in_bin(&stock.with_file_name("../bin"), OPT_TOOL)?,
        };
        let back_end = bin.as_ref().map(|bin| {
            let [translate, opt, llc] = BACK_END.map(|name| in_bin(bin, name));
            Ok::<_, String>([translate?, opt?, llc?])
        });
        let plugins = plugins.iter().map(|plugin| loadable(&opt_tool, plugin)).collect::<Result<_, _>>()?;
        Ok(Self {
            back_end: back_end.transpose()?,
            version: version_of(&opt_tool)?,
            opt_tool,
            has_own_opt_tool,
            plugins,
            async_runtime: bin.map_or(Some(stock), |bin| async_runtime_in(&bin.join("../lib"))),
        })
    }

    /// A name without a folder is looked up in `PATH` only if there is no such file here.
    pub(crate) fn of_opt_tool(program: &Path) -> Self {
        Self {
            opt_tool: existing(program).unwrap_or_else(|_| program.to_owned()),
            has_own_opt_tool: true,
            plugins: Vec::new(),
            back_end: None,
            async_runtime: Some(crate::stock_library()),
            version: None,
        }
    }

    /// The program that stands for `mlir-opt`.
    pub fn opt_tool(&self) -> &Path {
        &self.opt_tool
    }

    /// Whether that was named, and so may know dialects that MLIR does not.
    pub fn has_own_opt_tool(&self) -> bool {
        self.has_own_opt_tool
    }

    /// As findings record it. It holds no path, so that it is the same on every machine.
    pub fn name(&self) -> String {
        let mlir = format!("MLIR {}", self.version.as_deref().unwrap_or("of an unknown version"));
        if self.opt_tool_name() == OPT_TOOL { mlir } else { format!("{} on {mlir}", self.opt_tool_name()) }
    }

    /// The words with which a report starts its `mlir-opt`.
    pub fn opt_command(&self) -> Vec<String> {
        let plugins = self.plugins.iter().map(|plugin| format!("--load-pass-plugin=./{}", file_name(plugin)));
        [self.opt_tool_name()].into_iter().chain(plugins).collect()
    }

    /// Whether its ops and passes can be taken to promise what the linked ones do.
    /// Snapshots of the main branch have the minor version 0, and so do not pass for the release that follows.
    pub fn is_of_linked_release(&self) -> bool {
        self.version
            .as_ref()
            .is_some_and(|own| own.split('.').take(2).eq(crate::version().split('.').take(2)))
    }

    fn opt_tool_name(&self) -> String {
        file_name(&self.opt_tool)
    }
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// Absolute, because the tools run in a folder of their own. Links stay, for a program may go by its name.
fn existing(path: &Path) -> Result<PathBuf, String> {
    let absolute = std::path::absolute(path).ok().filter(|path| path.is_file());
    absolute.ok_or_else(|| format!("there is no {}", path.display()))
}

/// `mlir-opt` goes on without a plugin that it cannot load.
fn loadable(opt_tool: &Path, plugin: &Path) -> Result<PathBuf, String> {
    let (plugin, mut command) = (existing(plugin)?, Command::new(opt_tool));
    command.arg(format!("--load-pass-plugin={}", plugin.display()));
    match run_briefly(command) {
        Ok(finished) if finished.log.contains("Failed to load") => Err(format!(
            "{} cannot load {}. Is it a pass plugin, and built for this MLIR?",
            opt_tool.display(),
            plugin.display()
        )),
        _ => Ok(plugin),
    }
}

fn run_briefly(command: Command) -> Result<Finished, Failure> {
    Scratch::new()?.run(command, b"", Duration::from_secs(30), &|| false)
}

/// Some packages have it only under its versioned name.
fn async_runtime_in(folder: &Path) -> Option<PathBuf> {
    let paths = fs::read_dir(folder).ok()?.filter_map(|entry| Some(entry.ok()?.path()));
    paths.filter(|path| file_name(path).starts_with(ASYNC_RUNTIME)).min()
}

fn version_of(opt_tool: &Path) -> Result<Option<String>, String> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| pattern(r"LLVM version (\d[\w.]*)"));
    let mut command = Command::new(opt_tool);
    command.arg("--version");
    match run_briefly(command) {
        Err(Failure::BadPipeline(why) | Failure::Broken(why)) => Err(why),
        // As a shell and the dynamic linker say that a program cannot start.
        Ok(finished) if finished.status.code() == Some(127) => {
            Err(format!("cannot run {}: {}", opt_tool.display(), finished.log.trim()))
        }
        Ok(finished) => Ok(VERSION.captures(&finished.text()).map(|found| found[1].to_owned())),
        Err(_) => Ok(None),
    }
}
