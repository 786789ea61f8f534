//! `interpret` and `run`: both print what a program prints, and then what it returns, as `mlir-runner` does.

use std::path::Path;
use std::sync::OnceLock;

use mlir_hunt_interpreter::Ending;
use mlir_hunt_ir::{Module, Type};
use mlir_hunt_oracle::{Error, Evidence, ExecutionPlan, Oracle, Pipeline, Route, Source, Verdict};

use crate::arguments::{Entry, Interpret, Run};
use crate::files::Input;
use crate::job::Job;
use crate::outcome::{Outcome, Status};
use crate::terminal;

/// A program, what it printed, and how it ended or why it did not.
type Executed = (Module, String, Result<Ending, Verdict>);

pub fn interpret(Interpret { file, route, fuel, entry }: Interpret) -> Outcome {
    let route = route.as_deref().map(crate::files::route).transpose()?;
    for_each_program(&file, Some(&Pipeline::default()), &entry, |oracle, source, job| {
        let program = job.program(oracle, source)?;
        let route = route.clone().unwrap_or_else(|| Route::for_interpreting(&program));
        let run = oracle.interpret(&route, &program, fuel);
        Ok((program, run.output, run.ending.map_err(Verdict::from)))
    })
}

pub fn run(Run { file, lowering, entry, schedule, upstream_runtime }: Run) -> Outcome {
    let (route, plan) =
        (lowering.route()?, ExecutionPlan { on_upstream_runtime: upstream_runtime, ..lowering.plan()? });
    for_each_program(&file, lowering.passes.as_ref(), &entry, |oracle, source, job| {
        let (case, _) = job.case(oracle, source, route.clone(), plan)?;
        let (output, ending) = oracle.run(&case, schedule)?;
        super::tell_of_simulator(oracle);
        Ok((case.program, output, ending))
    })
}

fn for_each_program(
    file: &Path,
    passes: Option<&Pipeline>,
    entry: &Entry,
    execute: impl Fn(&mut Oracle, &Source, &Job) -> Result<Executed, Error> + Sync,
) -> Outcome {
    let input = Input::read(file)?;
    let sources: Vec<Source> = Source::split(&input.bytes).collect();
    let first_job = OnceLock::new();
    let execute = |oracles: &mut [Oracle], source: &Source| {
        let job = first_job.get_or_init(|| Job::all_for(&input, passes, entry, &mut oracles[0]).remove(0));
        execute(&mut oracles[0], source, job)
    };
    super::for_each_in_order(&sources, 1, execute, |source, executed| {
        let (program, output, ending) = match executed {
            Ok(executed) => executed,
            Err(error) => return Ok(input.blame(error).report()),
        };
        terminal::print(&output)?;
        let verdict = match ending {
            Ok(ending) => return terminal::print(&last_line(&program, &ending)).map(|()| Status::Fine),
            Err(verdict) => verdict,
        };
        terminal::note(&match &verdict {
            Verdict::Finding(finding) if finding.evidence == Evidence::Execution => {
                format!(
                    "{}: {}: {}\n`mlir-hunt check` tells whether the program or a pass is at fault",
                    finding.kind,
                    input.name_of(source),
                    finding.message
                )
            }
            Verdict::Finding(finding) => format!(
                "{} in {}: {}\n{}",
                finding.kind,
                finding.pass,
                input.name_of(source),
                terminal::details(finding).trim_end()
            ),
            _ => verdict
                .reason()
                .map(|reason| terminal::diagnostic(verdict.name(), reason, Some(&input)))
                .unwrap_or_default(),
        });
        Ok(Status::from(&verdict))
    })
}

fn last_line(program: &Module, ending: &Ending) -> String {
    let result = program.symbol("main").and_then(|main| main.function_type()?.results.first());
    match (ending, result) {
        (Ending::Aborted(message), _) => {
            terminal::note("the program aborts on a failed assertion");
            format!("{message}\n")
        }
        (Ending::Returned(None), _) => String::new(),
        (Ending::Returned(Some(bits)), Some(Type::Float(kind))) => {
            format!("{}\n", c_scientific(kind.decode(*bits)))
        }
        (Ending::Returned(Some(bits)), Some(Type::Integer(32, _))) => format!("{}\n", *bits as i32),
        (Ending::Returned(Some(bits)), _) => format!("{}\n", *bits as i64),
    }
}

/// C's `%e`.
fn c_scientific(number: f64) -> String {
    let text = format!("{number:.6e}");
    match text.split_once('e').map(|(digits, exponent)| (digits, exponent.parse::<i32>())) {
        Some((digits, Ok(exponent))) => format!("{digits}e{exponent:+03}"),
        _ => text.to_lowercase(),
    }
}
