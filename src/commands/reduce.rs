//! `reduce`.

mod request;
mod with_test;

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use mlir_hunt_campaign::{Progress, Reduced, caveat_on_tools, program_file, read_finding, reduce_case};
use mlir_hunt_oracle::{Case, Error, Oracle, Pipeline, Source, Syntax, Verdict, with_reproducer};

use crate::arguments::Reduce;
use crate::best_so_far::BestSoFar;
use crate::compilers::Compiler;
use crate::files::Input;
use crate::job::Job;
use crate::outcome::{Outcome, Problem, Status};
use crate::progress::ProgressLine;
use crate::terminal::{self, counted};
use crate::{compilers, interruption};

struct Reduction<'a> {
    arguments: &'a Reduce,
    compiler: Compiler,
    input: Input,
    output: BestSoFar,
    interrupted: &'a AtomicBool,
    display: ProgressLine,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    first_ops: Option<usize>,
    ops: usize,
    tests: u64,
    /// Of a file that is reduced as text.
    bytes: Option<usize>,
    has_failed_to_save: bool,
}

pub fn run(mut arguments: Reduce) -> Outcome {
    arguments.take_escaped_paths();
    let (script, path) = arguments.script_and_file()?;
    let record = path.is_dir().then(|| read_finding(path)).transpose()?;
    let compiler = record.as_ref().map_or_else(|| Ok(compilers::all()[0].clone()), compilers::for_finding)?;
    let file =
        record.map_or_else(|| path.to_owned(), |record| program_file(path, &record, &compiler.oracle()));
    let stdin = Path::new("/dev/stdin");
    let program = script.or(arguments.command.first().map(Path::new));
    let output = BestSoFar::at(
        &arguments.output,
        &[if file == Path::new("-") { stdin } else { &file }, program.unwrap_or(&file)],
    )?;
    let reduction = Reduction {
        arguments: &arguments,
        compiler,
        input: Input::read(&file)?,
        output,
        interrupted: interruption::watch()?,
        display: ProgressLine::new(),
        counts: Mutex::default(),
    };
    let (result, status) = match arguments.test(script, &file)? {
        Some(test) => reduction.with_test(test, &file)?,
        None => reduction.without_script(Some(path).filter(|path| path.is_dir()))?,
    };
    reduction.display.finish();
    reduction.output.finish(&result)?;
    let how = if reduction.is_interrupted() { "Interrupted at" } else { "Reduced to" };
    terminal::note(&format!("{how} {} in {:.1?}", reduction.summary(), reduction.display.elapsed()));
    Ok(status)
}

impl Reduction<'_> {
    /// Takes the first split of the input that has a fault.
    fn without_script(&self, folder: Option<&Path>) -> Result<(Vec<u8>, Status), Problem> {
        let mut oracles: Vec<Oracle> = (0..self.arguments.jobs).map(|_| self.compiler.oracle()).collect();
        let Reduce { lowering, entry, .. } = self.arguments;
        let jobs = Job::all_for(&self.input, lowering.passes.as_ref(), entry, &mut oracles[0]);
        if self.compiler.toolchain.is_none()
            || folder.is_none() && !self.is_interpretable(&mut oracles[0], &jobs[0])
        {
            oracles.iter_mut().for_each(Oracle::allow_unknown_dialects);
        }
        let mut first_problem = None;
        let splits =
            Source::split(&self.input.bytes).flat_map(|source| jobs.iter().map(move |job| (source, job)));
        for (source, job) in splits.take_while(|_| !self.is_interrupted()) {
            match self.reduce_split(&mut oracles, &source, job, folder) {
                Ok(reduced) => return Ok((self.write(&mut oracles[0], &reduced)?, Status::Fine)),
                Err(problem) => _ = first_problem.get_or_insert(problem),
            }
        }
        Err(first_problem.unwrap_or_else(|| Problem::no_judgement("interrupted before the first step")))
    }

    fn reduce_split(
        &self,
        oracles: &mut [Oracle],
        source: &Source,
        job: &Job,
        folder: Option<&Path>,
    ) -> Result<Reduced, Problem> {
        let (case, passes) = self.case(&mut oracles[0], source, job, folder)?;
        let reduced = reduce_case(oracles, case, &passes, &|| self.is_interrupted(), &|it| self.show(it));
        let name = self.input.name_of(source);
        reduced.map_err(|error| self.blame(error))?.map_err(|verdict: Verdict| match verdict.reason() {
            Some(reason) => Problem::no_judgement(format!(
                "{name} shows no fault to keep. It is {}: {}",
                verdict.name(),
                reason.message
            )),
            None if passes.passes.is_empty() => Problem::bad_input(format!(
                "{name} shows no fault to keep. Give a script, a command or --passes"
            )),
            None => Problem::bad_input(format!("{name} shows no fault to keep under {passes}")),
        })
    }

    /// With the passes that the user asked for.
    fn case(
        &self,
        oracle: &mut Oracle,
        source: &Source,
        job: &Job,
        folder: Option<&Path>,
    ) -> Result<(Case, Pipeline), Problem> {
        let (lowering, blame) = (&self.arguments.lowering, |error| self.blame(error));
        let passes = job.passes(source).map_err(blame)?;
        let mut case = match folder {
            Some(folder) => read_finding(folder)?.case(oracle, source, None),
            None => job.case(oracle, source, lowering.route()?, lowering.plan()?).map(|(case, _)| case),
        }
        .map_err(blame)?;
        if folder.is_none() && self.gets_only_named_passes(oracle) {
            (case.pipeline, case.execution) = (oracle.expand(&passes)?, None);
        }
        Ok((case, passes))
    }

    fn write(
        &self,
        oracle: &mut Oracle,
        reduced @ Reduced { case, finding, tests, .. }: &Reduced,
    ) -> Result<Vec<u8>, Problem> {
        self.show(Progress { tests: *tests, best: None, text: None });
        self.counts().ops = case.program.ops().count();
        self.display.say(&format!(
            "{} in {}\n{}    with {}",
            finding.kind,
            finding.pass,
            terminal::details(finding),
            case.pipeline
        ));
        if let Some(caveat) = caveat_on_tools(&mut self.compiler.oracle(), reduced) {
            self.display.say(&format!("note: {caveat}"));
        }
        Ok(if self.arguments.output_bytecode {
            oracle.write(&case.program, Syntax::Bytecode)?
        } else if case.program.ops().any(|op| op.location.is_some()) {
            let located = match self.compiler.toolchain {
                Some(_) => oracle.show_located(&case.program, &[])?,
                None => case.program.to_string(),
            };
            with_reproducer(&located, &case.pipeline).into_bytes()
        } else {
            with_reproducer(&oracle.show_failing(case, finding)?, &case.pipeline).into_bytes()
        })
    }

    fn blame(&self, mut error: Error) -> Problem {
        if let (Error::Input(reason), None) = (&mut error, &self.compiler.toolchain)
            && ["not found for custom op", "is unknown", "bytecode"]
                .iter()
                .any(|words| reason.message.contains(words))
        {
            reason.message = reason.message.trim_end().to_owned()
                + ". For dialects of your own, name your compiler with --opt-tool";
        }
        self.input.blame(error)
    }

    /// Whether some split of the input has a result that the interpreter can tell. Any other file may have dialects that only
    /// the user's compiler knows, and goes there and back as it is.
    fn is_interpretable(&self, oracle: &mut Oracle, job: &Job) -> bool {
        let mut sources = Source::split(&self.input.bytes);
        sources.any(|source| {
            job.program(oracle, &source)
                .is_ok_and(|it| it.symbol("main").is_some() && oracle.understands(&it))
        })
    }

    /// No route is known to suit a tool or a dialect of the user's own.
    fn gets_only_named_passes(&self, oracle: &Oracle) -> bool {
        self.compiler
            .toolchain
            .as_ref()
            .is_some_and(|it| it.paths().opt_tool.is_some() || oracle.allows_unknown_dialects())
    }

    fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed)
    }

    fn counts(&self) -> std::sync::MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn show(&self, Progress { tests, best, text }: Progress) {
        self.counts().tests = tests;
        if let Some(text) = text {
            if self.counts().bytes.replace(text.len()).is_none() {
                self.display.say(&format!(
                    "Reducing {} as text. The best so far is in {}",
                    counted(text.len() as u64, "byte"),
                    self.output.path.display()
                ));
            }
            self.save(text);
        }
        if let Some((module, file)) = best {
            let mut counts = self.counts();
            counts.ops = module.ops().count();
            if counts.first_ops.is_none() {
                counts.first_ops = Some(counts.ops);
                self.display.say(&format!(
                    "Reducing {}. The best so far is in {}",
                    counted(counts.ops as u64, "op"),
                    self.output.path.display()
                ));
            }
            drop(counts);
            self.save(file);
        }
        self.display.set(self.summary());
    }

    fn save(&self, file: &[u8]) {
        if let Err(error) = self.output.save(file)
            && !std::mem::replace(&mut self.counts().has_failed_to_save, true)
        {
            self.display.say(&format!("warning: cannot write the best so far: {error}"));
        }
    }

    fn summary(&self) -> String {
        let Counts { first_ops, ops, tests, bytes, .. } = *self.counts();
        if let Some(bytes) = bytes {
            return format!("{}, after {}", counted(bytes as u64, "byte"), counted(tests, "test"));
        }
        format!(
            "{} of {}, after {}",
            counted(ops as u64, "op"),
            first_ops.unwrap_or(ops),
            counted(tests, "test")
        )
    }
}
