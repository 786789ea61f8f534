//! Finds out by trying whether a build can be used, and what it can do.

use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

use regex::bytes::Regex;
use serde::{Deserialize, Serialize};

use super::Kind;
use super::cache::Cache;
use crate::WorkerCommand;
use crate::conversion::Conversion;
use crate::conversion::learn::learn;
use crate::driver::answer;
use crate::in_process::InProcess;
use crate::interface::{Compiler, Translation, parse_generic};
use crate::protocol::{Failure, Form, Library, Loading};
use crate::tool::{Programs, Tool};

const CPU_TIME: Duration = Duration::from_secs(10);
const EMPTY: &[u8] = b"module {}";

#[derive(Debug, Serialize, Deserialize)]
pub struct Capabilities {
    pub version: Option<String>,
    pub conversion: Conversion,
    /// Whether the module after a pass can be had without asking for its text.
    pub has_quick_snapshots: bool,
    pub translates: bool,
    /// It has the pass that makes PTX, and not LLVM's back end for it.
    pub lacks_ptx: bool,
}

/// With the files that the build runs.
pub fn probe(kind: &mut Kind, worker: &WorkerCommand) -> Result<(Capabilities, Cache, Vec<PathBuf>), String> {
    const QUESTION: &str = "capabilities";
    let file = kind.file().display().to_string();
    let unusable = |why: String| format!("cannot use {file}: {why}");
    let (mut subject, description) = match kind {
        Kind::Library(library) => (load(library, worker).map_err(unusable)?, String::new()),
        Kind::Tool(programs) => start(programs, worker).map_err(unusable)?,
    };
    let plugins = match &*kind {
        Kind::Library(Library { plugins, .. }) | Kind::Tool(Programs { plugins, .. }) => plugins.clone(),
    };
    let named = [worker.program.clone(), kind.file().to_owned()].into_iter().chain(plugins);
    let files = subject.files().unwrap_or_default();
    let cache = Cache::of(named.chain(files.clone()), &description);
    if let Some(capabilities) = cache.get(QUESTION) {
        return Ok((capabilities, cache, files));
    }
    let capabilities =
        try_all(kind, &mut *subject, worker).map_err(|failure| unusable(failure.to_string()))?;
    cache.extend([(QUESTION.to_owned(), &capabilities)]);
    Ok((capabilities, cache, files))
}

fn read_empty_module(compiler: &mut dyn Compiler) -> Result<(), String> {
    compiler.configure(CPU_TIME, Loading::default());
    let generic = compiler.load(EMPTY, &[]).and_then(|()| compiler.print(Form::Generic));
    let generic = generic.map_err(|failure| match failure {
        Failure::Broken(why) | Failure::BadPipeline(why) => why,
        failure => format!("it cannot read an empty module: {failure}"),
    })?;
    let start = generic.lines().next().unwrap_or_default();
    parse_generic(&generic)
        .map(drop)
        .map_err(|_| format!("it prints no generic form for an empty module, but `{start}`"))
}

/// A build with assertions aborts if a pipeline is registered twice, so a registration that does is left out.
fn load(library: &mut Library, worker: &WorkerCommand) -> Result<Box<dyn Compiler>, String> {
    let attempt = |library: &Library| {
        let mut compiler = InProcess::library(worker.clone(), library.clone(), false);
        read_empty_module(&mut compiler).map(|()| Box::new(compiler) as Box<dyn Compiler>)
    };
    attempt(library).or_else(|_| {
        let wanted = std::mem::take(&mut library.registrations);
        attempt(library)?;
        // Most libraries have hundreds, of which few clash.
        let mut untried = vec![&wanted[..]];
        while let Some(group) = untried.pop() {
            library.registrations.extend_from_slice(group);
            if attempt(library).is_err() {
                library.registrations.truncate(library.registrations.len() - group.len());
                let (first, second) = group.split_at(group.len() / 2);
                untried.extend([second, first].into_iter().filter(|_| group.len() > 1));
            }
        }
        attempt(library)
    })
}

/// With what tells this build from others, where its files do not.
fn start(programs: &Programs, worker: &WorkerCommand) -> Result<(Box<dyn Compiler>, String), String> {
    let mut tool = Tool::new(programs.clone(), false, worker).map_err(|failure| failure.to_string())?;
    for plugin in &programs.plugins {
        // `mlir-opt` goes on without a plugin that it cannot load.
        let loaded = tool.ask(&[&format!("--load-pass-plugin={}", plugin.display()), "--version"]);
        if loaded.is_ok_and(|(text, status)| text.contains("Failed to load") || status.signal().is_some()) {
            return Err(format!(
                "it cannot load {}. Is that a pass plugin, and built for this MLIR?",
                plugin.display()
            ));
        }
    }
    read_empty_module(&mut tool)?;
    let mut description = format!("{:?} ", programs.translator.is_some());
    if tool.files().is_none() {
        description.extend(["--version", "--help"].map(|option| tool.ask(&[option]).unwrap_or_default().0));
    }
    Ok((Box::new(tool), description))
}

fn try_all(kind: &Kind, subject: &mut dyn Compiler, worker: &WorkerCommand) -> Result<Capabilities, Failure> {
    let mut reference = InProcess::linked(worker.clone());
    reference.configure(CPU_TIME, Loading::default());
    let read = |compiler: &mut dyn Compiler, text: &str| {
        let generic =
            answer(compiler.load(text.as_bytes(), &[]).and_then(|()| compiler.print(Form::Generic)))?;
        Ok(generic.and_then(|text| text.parse().ok()))
    };
    let conversion = learn(&mut |text| read(subject, text), &mut |text| read(&mut reference, text))?;
    let (has_quick_snapshots, version) = match kind {
        Kind::Library(_) => (snapshots_show_all(subject)?, None),
        Kind::Tool(programs) => {
            let mut tool = Tool::new(programs.clone(), true, worker)?;
            (
                tool.probe_snapshots(),
                answer(tool.ask(&["--version"]))?.and_then(|(text, _)| version_in(text.as_bytes())),
            )
        }
    };
    let bytecode = answer(subject.load(EMPTY, &[]).and_then(|()| subject.bytecode()))?;
    let translation = answer(subject.load(EMPTY, &[]).and_then(|()| subject.translate()))?;
    Ok(Capabilities {
        version: version.or_else(|| version_in(&bytecode?)),
        conversion,
        has_quick_snapshots,
        translates: !matches!(translation, Some(Translation::Lacking)),
        lacks_ptx: lacks_ptx(subject),
    })
}

/// A tool tells it when it is asked, and any build writes it into bytecode.
fn version_in(text: &[u8]) -> Option<String> {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?-u)(?:LLVM version |MLIR)(\d[\w.]*)").expect("the patterns are tested")
    });
    Some(String::from_utf8_lossy(&VERSION.captures(text)?[1]).into_owned())
}

fn snapshots_show_all(subject: &mut dyn Compiler) -> Result<bool, Failure> {
    let sample = b"module @named attributes {probe.attribute} { module @inner {} }";
    subject.load(sample, &[])?;
    let (printed, snapshot) =
        (parse_generic(&subject.print(Form::Generic)?)?, answer(subject.snapshot())?.flatten());
    Ok(snapshot.is_some_and(|snapshot| snapshot.to_string() == printed.to_string()))
}

fn lacks_ptx(subject: &mut dyn Compiler) -> bool {
    let loaded = subject.load(crate::EMPTY_KERNELS, &[]);
    loaded.is_ok() && matches!(subject.run_pass("gpu-module-to-binary{format=isa}"), Err(Failure::Refused(_)))
}
