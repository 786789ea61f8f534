//! A [`Toolchain`] in place of the linked MLIR. The worker still runs the code, and translates between versions.
//!
//! Starting a tool costs more than a whole case. So the answers come from a [`Trace`], which one process has worked out
//! for many programs. Only a step that the trace lacks, because it failed or was not foreseen, gets a process of its own.

mod back_end;
mod batch;
mod complaint;
mod frames;
mod invoke;
mod programs;
mod spelling;
mod toolchain;
mod trace;

use std::sync::Arc;
use std::time::Duration;

use mlir_hunt_ir::Module;
use regex::Regex;

use self::back_end::BackEnd;
use self::batch::Snapshot;
use self::invoke::Scratch;
use self::programs::{GENERIC, Programs};
use self::spelling::Reading;
pub use self::toolchain::Toolchain;
pub use self::trace::Plan;
use self::trace::{Forecast, Trace};
use crate::linked::Linked;
use crate::protocol::{Action, Failure, Form, OpNames, Reply, Response};

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are tested")
}

pub struct External {
    programs: Programs,
    forecast: Forecast,
    /// For the next module that is loaded.
    pub expected_passes: Vec<String>,
    trace: Trace,
    /// How many of the trace's passes have run.
    step: usize,
    /// The last snapshot that the linked MLIR was shown. Most passes change nothing.
    last_read: Option<(String, Option<Reading>)>,
    llvm_ir: String,
}

impl External {
    pub fn new(toolchain: Arc<Toolchain>) -> Result<Self, Failure> {
        let programs = Programs {
            toolchain,
            scratch: Scratch::new()?,
            allows_unknown_dialects: false,
            cpu_time: Duration::ZERO,
        };
        Ok(Self {
            programs,
            forecast: Forecast::default(),
            expected_passes: Vec::new(),
            trace: Trace::verbatim(Plan::default()),
            step: 0,
            last_read: None,
            llvm_ir: String::new(),
        })
    }

    /// A file of unknown dialects is the toolchain's own. It goes there and back as it is, with its locations.
    pub fn set_limits(&mut self, cpu_time: Duration, allows_unknown_dialects: bool) {
        /// Their build may have assertions or sanitizers, and a compiler with many dialects takes long to start.
        const SLACK: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(20)];
        self.programs.cpu_time = 2 * cpu_time + SLACK[usize::from(allows_unknown_dialects)];
        self.programs.allows_unknown_dialects = allows_unknown_dialects;
    }

    pub fn foresee(&mut self, linked: &mut Linked, plans: Vec<Plan>) -> Result<(), Failure> {
        if !self.programs.allows_unknown_dialects {
            self.forecast = Forecast::of(linked, plans)?;
        }
        Ok(())
    }

    /// The next load of the present module starts a new process.
    pub fn forget(&mut self) {
        self.trace = Trace::verbatim(Plan::default());
    }

    pub fn answer(&mut self, linked: &mut Linked, action: Action) -> Response {
        match (action, self.programs.toolchain.back_end.clone()) {
            (Action::Load(source, _), _) => self.load(linked, source).map(|()| Reply::Done),
            (Action::Print(form), _) => self.print(linked, form).map(Reply::Text),
            (Action::WriteBytecode, _) => Ok(Reply::Bytes(
                self.programs.opt(&["--emit-bytecode"], self.trace.text_at(self.step))?.output,
            )),
            (Action::RunPass(pipeline), _) => self.run_pass(pipeline).map(Reply::OpNames),
            (Action::Expand(pipeline), _) => self.programs.expand(pipeline).map(Reply::Text),
            (Action::Translate, Some(tools)) => {
                self.llvm_ir = translate(
                    &BackEnd { programs: &self.programs, tools: &tools },
                    &mut self.forecast,
                    &mut self.trace,
                    self.step,
                )?;
                Ok(Reply::Done)
            }
            (Action::Compile(level), Some(tools)) => linked.ask(Action::Adopt(
                BackEnd { programs: &self.programs, tools: &tools }.compile(&self.llvm_ir, level)?,
            )),
            (Action::Translate, None) => {
                let unread =
                    || Failure::Drift("the linked back end cannot read what it lowers to".to_owned());
                let generic = self.reading(linked)?.ok_or_else(unread)?.generic;
                linked.load(generic.as_bytes()).and_then(|()| linked.ask(Action::Translate))
            }
            (action, _) => linked.ask(action),
        }
    }

    /// Whether the generic form of the module means to the interpreter what the module means to the toolchain.
    pub fn is_understood(&mut self, linked: &mut Linked) -> Result<bool, Failure> {
        if self.programs.allows_unknown_dialects {
            return Ok(spelling::native(linked, self.trace.text_at(self.step))?.is_some());
        } else if self.step == 0 {
            return Ok(self.trace.native.is_some());
        }
        Ok(self.reading(linked)?.is_some_and(|reading| !reading.is_doubtful))
    }

    /// Whether each plan can be carried out, without asking why not.
    pub fn accepts(&mut self, linked: &mut Linked, plans: Vec<Plan>) -> Result<Vec<bool>, Failure> {
        let is_batched =
            self.foreseen(linked, Plan { source: b"module {}".to_vec(), ..Plan::default() })?.is_complete();
        self.forecast = Forecast::of(linked, plans.clone())?;
        let mut accepts = |plan: Plan| {
            if !is_batched {
                let is_loaded = self.load(linked, plan.source).is_ok();
                return Ok(is_loaded && plan.passes.into_iter().all(|pass| self.run_pass(pass).is_ok()));
            }
            self.trace = self.foreseen(linked, plan)?;
            Ok(self.trace.is_complete() && self.misreading(linked)?.is_none())
        };
        plans.into_iter().map(&mut accepts).collect()
    }

    fn foreseen(&mut self, linked: &mut Linked, plan: Plan) -> Result<Trace, Failure> {
        let trace = match self.forecast.take(&self.programs, &plan)? {
            None => Forecast::of(linked, vec![plan.clone()])?.take(&self.programs, &plan)?,
            trace => trace,
        };
        Ok(trace.unwrap_or_else(|| Trace::verbatim(plan)))
    }

    fn load(&mut self, linked: &mut Linked, source: Vec<u8>) -> Result<(), Failure> {
        let plan = Plan { source, passes: std::mem::take(&mut self.expected_passes), translates: false };
        self.step = 0;
        if self.trace.serves(&plan) && !self.trace.snapshots.is_empty() {
            return Ok(());
        } else if self.programs.allows_unknown_dialects {
            self.trace = Trace::verbatim(Plan { passes: Vec::new(), ..plan });
            return self.hand_over();
        }
        self.trace = self.foreseen(linked, plan)?;
        let Err(failure) = self.check_loaded(linked) else { return Ok(()) };
        self.trace.snapshots.clear();
        // The fault may be the printer's. But in generic form an enum is a number, which another release may misread.
        let native = self.trace.native.as_ref().filter(|_| self.programs.toolchain.is_of_linked_release());
        let Some(native) = native else { return Err(failure) };
        self.trace.handed = native.generic.clone().into_bytes();
        self.check_loaded(linked).map_err(|_| {
            self.trace.snapshots.clear();
            failure
        })
    }

    fn check_loaded(&mut self, linked: &mut Linked) -> Result<(), Failure> {
        if self.trace.snapshots.is_empty() {
            self.hand_over().map_err(|failure| match failure {
                Failure::Refused(_) | Failure::Crash(_) if self.trace.native.is_some() => {
                    Failure::Drift(format!("it does not read the program: {failure}"))
                }
                other => other,
            })?;
        }
        match self.misreading(linked)? {
            Some(how) => Err(Failure::Drift(format!("it reads the program otherwise: {how}"))),
            None => Ok(()),
        }
    }

    fn hand_over(&mut self) -> Result<(), Failure> {
        let generic = self.programs.opt(&[GENERIC], &self.trace.handed)?.text();
        self.trace.plan.passes.clear();
        self.trace.snapshots = vec![Snapshot { generic, custom: None }];
        Ok(())
    }

    fn misreading(&mut self, linked: &mut Linked) -> Result<Option<String>, Failure> {
        let Some(native) = self.trace.native.clone() else { return Ok(None) };
        self.step = 0;
        let reading = self.reading(linked)?;
        Ok(spelling::misreading(&native, &self.trace.snapshots[0], reading))
    }

    fn reading(&mut self, linked: &mut Linked) -> Result<Option<Reading>, Failure> {
        let Snapshot { generic, custom } = self.trace.snapshots[self.step].clone();
        if let Some((_, reading)) = self.last_read.as_ref().filter(|(last, _)| *last == generic) {
            return Ok(reading.clone());
        }
        let custom = || custom.or_else(|| Some(self.programs.opt(&[], generic.as_bytes()).ok()?.text()));
        let reading =
            spelling::read(linked, &generic, custom, self.programs.toolchain.is_of_linked_release())?;
        Ok(self.last_read.insert((generic, reading)).1.clone())
    }

    fn print(&mut self, linked: &mut Linked, form: Form) -> Result<String, Failure> {
        let snapshot = self.trace.snapshots[self.step].clone();
        let known = match (form, self.trace.native.as_ref().filter(|_| self.step == 0)) {
            // Both versions can read this.
            (Form::Custom, Some(_)) => Some(String::from_utf8_lossy(&self.trace.handed).into_owned()),
            (Form::Custom, None) => snapshot.custom,
            (Form::Located, native) => native.map(|native| native.located.clone()),
            (Form::Generic, Some(native)) => Some(native.generic.clone()),
            (Form::Generic, None) if self.programs.allows_unknown_dialects => Some(snapshot.generic),
            (Form::Generic, None) => {
                Some(self.reading(linked)?.map_or(snapshot.generic, |reading| reading.generic))
            }
        };
        let options: &[&str] = if form == Form::Located { &[GENERIC, "--mlir-print-debuginfo"] } else { &[] };
        known.map_or_else(|| Ok(self.programs.opt(options, self.trace.text_at(self.step))?.text()), Ok)
    }

    fn run_pass(&mut self, pipeline: String) -> Result<OpNames, Failure> {
        let (trace, step) = (&mut self.trace, self.step);
        let was_foreseen = trace.plan.passes.get(step) == Some(&pipeline);
        if !was_foreseen || trace.snapshots.len() == step + 1 {
            trace.snapshots.truncate(step + 1);
            trace.llvm_ir = None;
            if !was_foreseen {
                trace.plan.passes.truncate(step);
                trace.plan.passes.push(pipeline);
            }
            // A fault may depend on what the earlier passes left in memory, such as the order of uses.
            let first = if was_foreseen { 0 } else { step };
            let generic = self.programs.run_passes(&trace.plan.passes[first..=step], trace.text_at(first))?;
            trace.snapshots.push(Snapshot { generic, custom: None });
        }
        self.step += 1;
        let module = trace.snapshots[self.step].generic.parse::<Module>().map_err(|error| {
            Failure::Broken(format!("cannot read what {} printed: {error}", self.programs.toolchain.name()))
        })?;
        Ok(OpNames::of(&module))
    }
}

/// The traces that will be translated next are so in the same process.
fn translate(
    back_end: &BackEnd,
    forecast: &mut Forecast,
    own: &mut Trace,
    step: usize,
) -> Result<String, Failure> {
    if step != own.plan.passes.len() {
        return back_end.translate(own.text_at(step));
    } else if own.llvm_ir.is_none() && own.plan.translates {
        let others = forecast.ready.iter_mut().filter(|trace| trace.plan.translates && trace.is_complete());
        let traces: Vec<&mut Trace> = std::iter::once(&mut *own).chain(others).collect();
        let modules: Vec<_> = traces.iter().map(|trace| trace.text_at(trace.plan.passes.len())).collect();
        let translations = back_end.translate_all(&modules);
        for (trace, llvm_ir) in traces.into_iter().zip(translations) {
            (trace.llvm_ir, trace.plan.translates) = (llvm_ir, false);
        }
    }
    own.llvm_ir.clone().map_or_else(|| back_end.translate(own.text_at(step)), Ok)
}
