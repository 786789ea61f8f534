//! Where the time of a gpu case goes, for programs of the default size. `scripts/bench-gpu.sh` runs it.

use std::time::{Duration, Instant};

use mlir_hunt_campaign::program_for_seed;
use mlir_hunt_compiler::{Driver, Failure, GpuSettings, OptLevel, Schedule, WorkerCommand};
use mlir_hunt_interpreter::{DEFAULT_FUEL, interpret, supports};
use mlir_hunt_oracle::{Case, ExecutionPlan, Oracle, Pipeline, Route, Source};

const ROWS: [&str; 5] = [
    "compiling: the passes, PTX, and the host at -O0",
    "interpreting the program",
    "linking, and simulating one schedule",
    "interpreting each new output of a pass",
    "simulating 15 more schedules",
];

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *total += start.elapsed();
    result
}

fn measure(compiler: &mut Driver, case: &Case) -> Result<[Duration; 5], Failure> {
    let mut times = [Duration::ZERO; 5];
    let [compiling, interpreting, simulating, interpreting_outputs, simulating_all] = &mut times;
    timed(interpreting, || interpret(&case.program, DEFAULT_FUEL));
    timed(compiling, || compiler.load(case.program.to_string().as_bytes()))?;
    for pass in &case.pipeline.passes {
        let names = timed(compiling, || compiler.run_pass(&pass.to_string()))?;
        if names.all.iter().all(|name| supports(name))
            && let Some(output) = compiler.module_if_changed()?
        {
            timed(interpreting_outputs, || interpret(&output, DEFAULT_FUEL));
        }
    }
    timed(compiling, || compiler.translate().and_then(|()| compiler.compile(OptLevel::O0)))?;
    let schedules: Vec<_> =
        (0..ExecutionPlan::DEFAULT_SCHEDULES).map(|seed| Schedule { seed, is_pool_bounded: true }).collect();
    let mut simulate =
        |schedules| compiler.execute(schedules, GpuSettings::default(), Duration::from_secs(60));
    timed(simulating, || simulate(&schedules[..1]))?;
    timed(simulating_all, || simulate(&schedules))?;
    *simulating_all = simulating_all.saturating_sub(*simulating);
    Ok(times)
}

/// The least of several times, since the first includes starting the worker.
fn measure_matmul(compiler: &mut Driver, worker: WorkerCommand) {
    let text = include_bytes!("../corpus/programs/gpu-wmma-matmul.mlir");
    let program = Oracle::new(worker).read(&Source::whole(text)).expect("it is tested");
    let case = Case::complete(
        program,
        Route::named("gpu-wmma"),
        Pipeline::default(),
        ExecutionPlan::at(OptLevel::O0),
    );
    let runs = Vec::from_iter((0..20).map(|_| measure(compiler, &case).expect("it is tested")));
    let least =
        |row: usize| runs.iter().map(|times| times[row].as_secs_f64() * 1000.0).fold(f64::MAX, f64::min);
    println!("\nA 64×64×64 matmul on tensor cores, in milliseconds");
    [0, 2].into_iter().for_each(|row| println!("{:50}{:6.2}", ROWS[row], least(row)));
    println!("{:50}{:6.2}", "one schedule, to compiling", least(2) / least(0));
}

fn main() {
    let count = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(300);
    let worker = WorkerCommand::new(env!("CARGO_BIN_EXE_mlir-hunt"));
    let (mut compiler, route) = (Driver::new(worker.clone()), Route::named("gpu").expect("it is built in"));
    // A program that a pass fails on is left out.
    let measured: Vec<[Duration; 5]> = (1..=count)
        .map(|seed| program_for_seed(&route, seed, 100, false).module)
        .map(|program| {
            Case::complete(program, Some(route.clone()), Pipeline::default(), ExecutionPlan::at(OptLevel::O0))
        })
        .filter_map(|case| measure(&mut compiler, &case).ok())
        .collect();
    let mean = |row: usize| {
        measured.iter().map(|times| times[row].as_secs_f64()).sum::<f64>() * 1000.0 / measured.len() as f64
    };
    println!("{} programs, in milliseconds each", measured.len());
    ROWS.iter().enumerate().for_each(|(row, name)| println!("{name:50}{:6.2}", mean(row)));
    println!(
        "{:50}{:6.2}",
        "one interpretation and one schedule, to compiling",
        (mean(1) + mean(2)) / mean(0)
    );
    println!(
        "{:50}{:6.2}",
        "all that `check` does of both, to compiling",
        (1..5).map(mean).sum::<f64>() / mean(0)
    );
    measure_matmul(&mut compiler, worker);
}
