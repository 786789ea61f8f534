//! What the targets that test MLIR share. libFuzzer runs one program for all its jobs, so this works out which is meant.

mod counters;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::{env, fmt, fs, process};

use arbitrary::{Arbitrary, Unstructured};
use mlir_hunt_campaign::{Event, Session, Settings, Target, symptom_of};
use mlir_hunt_generator::{bytes_for_seed, mutate_genes};
use mlir_hunt_oracle::{Toolchain, ToolchainPaths, WorkerCommand, with_reproducer};

/// Defines the entry points of libFuzzer for a [`Target`].
#[macro_export]
macro_rules! hunt {
    ($target:ident) => {
        libfuzzer_sys::fuzz_target!(init: $crate::start(mlir_hunt_campaign::Target::$target), |input: $crate::Input| input.test());
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(data, size, most, seed)
        });
    };
}

/// As the command has it, for a fault of ours or of the machine.
const INTERNAL_STATUS: i32 = 4;

enum Job {
    Hunt,
    /// `cmin`, which needs only coverage.
    Merge,
    /// `run` on files, which stops at any fault, known or not.
    Reproduce,
    /// `tmin`, which stops only at this fault.
    Minimise(Option<String>),
}

struct Setup {
    target: Target,
    settings: Settings,
    job: Job,
}

static SETUP: OnceLock<Setup> = OnceLock::new();
/// After this input.
static MUST_STOP: AtomicBool = AtomicBool::new(false);

/// Writes the counts and the coverage when libFuzzer exits.
struct Finishing(Session<'static>);

impl Drop for Finishing {
    fn drop(&mut self) {
        or_exit(self.0.finish());
    }
}

thread_local! {
    static SESSION: RefCell<Option<Finishing>> = const { RefCell::new(None) };
}

fn or_exit<T>(result: Result<T, impl fmt::Display>) -> T {
    result.unwrap_or_else(|error| {
        eprintln!("mlir-hunt: {error}");
        counters::leave(INTERNAL_STATUS)
    })
}

/// Runs before libFuzzer does, which is when this program can still become a worker instead.
pub fn start(target: Target) {
    let arguments: Vec<String> = env::args_os().skip(1).map(|it| it.to_string_lossy().into_owned()).collect();
    if arguments == [WorkerCommand::ARGUMENT] {
        or_exit(mlir_hunt_compiler::serve());
        counters::leave(0);
    }
    let worker = WorkerCommand::of_this_program();
    let toolchain = toolchain_of_environment(&worker);
    let usual_folder = || {
        let suffix = toolchain.iter().map(|it| format!(" on {}", it.name()).replace([' ', '/'], "-"));
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("campaigns")
            .join(target.to_string() + &suffix.collect::<String>())
    };
    let mut settings =
        target.settings(env::var_os("MLIR_HUNT_OUT").map_or_else(usual_folder, PathBuf::from), worker);
    settings.toolchain = toolchain;
    let settings = or_exit(settings.for_subject(&hear));
    let has_flag = |start: &str| arguments.iter().any(|argument| argument.starts_with(start));
    let job = match arguments.iter().find(|argument| Path::new(argument).is_file()) {
        _ if has_flag("-merge") || has_flag("-set_cover_merge") => Job::Merge,
        Some(file) if has_flag("-minimize_crash_internal_step") => {
            Job::Minimise(symptom(target, &settings, &or_exit(fs::read(file))))
        }
        Some(_) => Job::Reproduce,
        None => Job::Hunt,
    };
    SETUP.get_or_init(|| Setup { target, settings, job });
}

/// As `--toolchain` and `--opt-tool` name one.
fn toolchain_of_environment(worker: &WorkerCommand) -> Option<Arc<Toolchain>> {
    let [toolchain, opt_tool] = ["MLIR_HUNT_TOOLCHAIN", "MLIR_HUNT_OPT_TOOL"]
        .map(|variable| env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from));
    let paths = ToolchainPaths { toolchain, opt_tool, plugins: Vec::new() };
    (paths != ToolchainPaths::default()).then(|| Arc::new(or_exit(Toolchain::open(&paths, worker))))
}

fn symptom(target: Target, settings: &Settings, input: &[u8]) -> Option<String> {
    or_exit(symptom_of(target, settings, input, &mut settings.oracle()))
}

fn hear(event: Event) {
    let news = match event {
        Event::NewFinding(record, folder) => {
            format!("new: {} in {}: {}", record.kind, record.pass, folder.display())
        }
        Event::Error(message, file) => format!("error in mlir-hunt: {message}: {}", file.display()),
        Event::Notice(notice) => return eprintln!("note: {notice}"),
        _ => return,
    };
    eprintln!("{news}");
    if env::var_os("MLIR_HUNT_KEEP_GOING").is_none_or(|value| value.is_empty() || value == "0") {
        MUST_STOP.store(true, Ordering::Relaxed);
    }
}

/// Left to itself, libFuzzer keeps inputs at a few bytes for as long as they find anything, and those are empty programs.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    /// Enough for a large program.
    const FRESH_BYTES: usize = 700;
    let fresh = &bytes_for_seed(seed.into(), 0)[..FRESH_BYTES];
    let mutant = match seed % 4 {
        0 => return libfuzzer_sys::fuzzer_mutate(data, size, most),
        1 => fresh.to_vec(),
        _ => mutate_genes(&data[..size], fresh, 1, seed.into()),
    };
    let length = mutant.len().min(most);
    data[..length].copy_from_slice(&mutant[..length]);
    length
}

pub struct Input(Vec<u8>);

impl Arbitrary<'_> for Input {
    fn arbitrary(input: &mut Unstructured) -> arbitrary::Result<Self> {
        input.bytes(input.len()).map(|bytes| Self(bytes.to_vec()))
    }
}

impl Input {
    /// Aborts where libFuzzer is to keep the input as an artifact.
    pub fn test(self) {
        let Some(Setup { target, settings, job }) = SETUP.get() else { return };
        match job {
            Job::Hunt | Job::Merge => SESSION.with_borrow_mut(|slot| {
                let session = &mut slot
                    .get_or_insert_with(|| Finishing(or_exit(Session::open(*target, settings, &hear))))
                    .0;
                let blocks =
                    if matches!(job, Job::Hunt) { session.test(&self.0) } else { session.measure(&self.0) };
                counters::note(&or_exit(blocks));
                if MUST_STOP.load(Ordering::Relaxed) {
                    *slot = None;
                    process::abort();
                }
            }),
            Job::Reproduce | Job::Minimise(_) => {
                let is_wanted =
                    |found: &String| !matches!(job, Job::Minimise(wanted) if wanted.as_ref() != Some(found));
                if let Some(found) = symptom(*target, settings, &self.0).filter(is_wanted) {
                    eprintln!("{found}");
                    process::abort();
                }
            }
        }
    }
}

/// For `cargo fuzz fmt`.
impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Setup { target, settings, .. } = SETUP.get().ok_or(fmt::Error)?;
        let mut oracle = settings.oracle();
        let case = target.case(settings, &self.0, &mut oracle);
        f.write_str(&with_reproducer(&or_exit(oracle.show(&case.program, &[])), &case.pipeline))
    }
}
