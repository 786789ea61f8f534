//! How soon planted faults are caught, and whether they are blamed and reduced rightly. `scripts/bench-planted.sh` runs it.

mod edits;
mod faults;

use std::error::Error;

use mlir_hunt_campaign::{STACK_BYTES, reduce_case};
use mlir_hunt_compiler::{PlantedFault, serve_with_fault};
use mlir_hunt_generator::bytes_for_seed;
use mlir_hunt_oracle::{Case, Finding, Oracle, Verdict, WorkerCommand};
use rayon::prelude::*;

use crate::faults::{FAULTS, Fault};

const MOST_CASES: u64 = 2000;
/// As in a campaign.
const INPUT_OPS: usize = 180;
const MOST_TESTS: u64 = 2500;

struct Caught {
    cases: u64,
    /// Of the reduced case.
    finding: Finding,
    ops: usize,
    /// Whether the sound compiler passes the reduced case, so that it shows the planted fault and no real one.
    is_reduced_rightly: bool,
}

fn is_sound_on(oracle: &mut Oracle, case: &Case) -> bool {
    matches!(oracle.judge(case), Ok(Verdict::Ok))
}

/// Some real faults depend on addresses, and so show in one worker and not in another.
fn is_due_to(pass: &str, case: &Case, sound: &mut Oracle, faulty: &mut Oracle) -> bool {
    let passes = &case.pipeline.passes;
    let is_spoilt = |step: usize| {
        let outputs = [&mut *sound, &mut *faulty].map(|it| it.apply(&case.program, &passes[..=step]).ok());
        matches!(outputs, [Some(right), Some(wrong)] if right.to_string() != wrong.to_string())
    };
    (0..passes.len()).filter(|&step| passes[step].name == pass).any(is_spoilt)
        && matches!(sound.confirm(case), Ok(Verdict::Ok))
        && matches!(faulty.confirm(case), Ok(Verdict::Finding(_)))
}

/// Draws the cases that a campaign on the dialect draws, without steering.
fn hunt(number: usize, (_, target, pass, _): &Fault, seed: u64) -> Option<Caught> {
    let worker = WorkerCommand::of_this_program();
    let faulty = WorkerCommand {
        arguments: vec![WorkerCommand::ARGUMENT.into(), number.to_string().into()],
        ..worker.clone()
    };
    let (settings, mut sound, mut faulty) =
        (target.settings(Default::default(), worker.clone()), Oracle::new(worker), [Oracle::new(faulty)]);
    (1..=MOST_CASES).find_map(|cases| {
        let case = target.case(&settings, &bytes_for_seed(seed << 32 | cases, INPUT_OPS), &mut sound);
        faulty[0].judge(&case).ok()?.into_finding().filter(|_| is_sound_on(&mut sound, &case))?;
        is_due_to(pass, &case, &mut sound, &mut faulty[0]).then_some(())?;
        let (tests, passes) = (std::cell::Cell::new(0), case.pipeline.clone());
        let reduced = reduce_case(&mut faulty, case, &passes, &|| tests.get() >= MOST_TESTS, &|now| {
            tests.set(now.tests)
        });
        let reduced = reduced.ok()?.ok()?;
        let is_reduced_rightly = is_sound_on(&mut sound, &reduced.case);
        Some(Caught {
            cases,
            ops: reduced.case.program.ops().count(),
            finding: reduced.finding,
            is_reduced_rightly,
        })
    })
}

fn row((name, _, pass, _): &Fault, caught: Option<&Caught>) -> String {
    let Some(Caught { cases, finding, ops, is_reduced_rightly }) = caught else {
        return format!("| {name} | `{pass}` | missed | | | |");
    };
    let blame = if finding.pass == *pass { "right".to_owned() } else { format!("`{}`", finding.pass) };
    let slip = if *is_reduced_rightly { "" } else { ", of a real fault" };
    format!("| {name} | `{pass}` | {cases} | {} | {blame} | {ops}{slip} |", finding.kind)
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    if arguments.first().is_some_and(|first| first == WorkerCommand::ARGUMENT) {
        let fault =
            arguments.get(1).map(|number| number.parse().map(|number: usize| FAULTS[number])).transpose()?;
        return Ok(serve_with_fault(fault.map(|(_, _, pass, change)| PlantedFault { pass, change }))?);
    }
    let seed = arguments.first().map_or(Ok(1), |seed| seed.parse())?;
    let is_chosen = |(_, (name, ..)): &(usize, &Fault)| {
        arguments.len() < 2 || arguments[1..].iter().any(|it| name.contains(it))
    };
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global()?;
    println!("| fault | planted in | cases | kind | blame | reduced ops |\n|---|---|---|---|---|---|");
    let hunts = FAULTS
        .iter()
        .enumerate()
        .filter(is_chosen)
        .par_bridge()
        .map(|(number, fault)| (fault, hunt(number, fault, seed)));
    let results: Vec<_> =
        hunts.inspect(|(fault, caught)| println!("{}", row(fault, caught.as_ref()))).collect();
    let caught: Vec<_> =
        results.iter().filter_map(|(fault, caught)| Some((fault.2, caught.as_ref()?))).collect();
    let median = |of: fn(&Caught) -> u64| {
        let mut numbers: Vec<_> = caught.iter().map(|(_, it)| of(it)).collect();
        numbers.sort();
        numbers.get(numbers.len() / 2).copied().unwrap_or(0)
    };
    println!(
        "\n{} of {} are caught within {MOST_CASES} cases, after a median of {}. {} are blamed rightly, and {} reduced rightly, to a median of {} ops.",
        caught.len(),
        results.len(),
        median(|it| it.cases),
        caught.iter().filter(|(pass, it)| it.finding.pass == *pass).count(),
        caught.iter().filter(|(_, it)| it.is_reduced_rightly).count(),
        median(|it| it.ops as u64),
    );
    Ok(())
}
