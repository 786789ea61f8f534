//! One module for each command, and what several of them need.

pub mod check;
pub mod doctor;
pub mod dump;
pub mod execute;
pub mod fuzz;
pub mod generate;
pub mod reduce;
pub mod replay;
pub mod stored;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Once, mpsc};
use std::time::SystemTime;

use mlir_hunt_campaign::Untested;
use mlir_hunt_oracle::{Device, Oracle};

use crate::arguments::DeviceChoice;
use crate::outcome::{Outcome, Problem, Status};
use crate::{compilers, terminal};

impl DeviceChoice {
    /// `None` leaves the choice to the first program that needs a device.
    pub fn open(self) -> Result<Option<Device>, Problem> {
        Ok(match self {
            Self::Auto => None,
            Self::Sim => Some(Device::Sim),
            Self::Vulkan => compilers::oracle().open_vulkan().map(|_| Some(Device::Vulkan))?,
            Self::Cuda => match compilers::oracle().open_cuda() {
                Ok(_) => Some(Device::Cuda),
                Err(error) => {
                    return Err(Problem::internal(format!("{error}. `--device sim` runs without a GPU")));
                }
            },
        })
    }
}

/// Once, if kernels were free to run on a GPU and have not.
fn tell_of_simulator(oracle: &Oracle) {
    static TOLD: Once = Once::new();
    if let Some(why) = oracle.why_not_on_cuda() {
        TOLD.call_once(|| terminal::note(&format!("note: kernels run on the simulator alone: {why}")));
    }
    static TOLD_OF_VULKAN: Once = Once::new();
    if let Some(why) = oracle.why_not_on_vulkan() {
        TOLD_OF_VULKAN.call_once(|| terminal::note(&format!("note: SPIR-V is only interpreted: {why}")));
    }
}

/// Says what falls short, and returns the status that this alone would give.
fn tell_of_shortfalls(untested: &Untested) -> Status {
    untested.shortfalls.iter().for_each(|it| terminal::note(&format!("too little was tested: {it}")));
    if untested.shortfalls.is_empty() { Status::Fine } else { Status::NoJudgement }
}

fn seed_from_clock() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, |elapsed| elapsed.as_micros() as u64 % 1_000_000_000)
}

/// Works on the items in parallel, each job with its own oracle for each compiler, and shows the results in the items' order.
fn for_each_in_order<I: Sync, R: Send>(
    items: &[I],
    jobs: usize,
    work: impl Fn(&mut [Oracle], &I) -> R + Sync,
    mut show: impl FnMut(&I, R) -> Outcome,
) -> Outcome {
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(jobs.min(items.len()).max(1))
        .stack_size(mlir_hunt_campaign::STACK_BYTES);
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::channel());
    let (next, work) = (&next, &work);
    threads.build().map_err(Problem::internal)?.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, _| {
            let mut oracles: Vec<_> = compilers::all().iter().map(compilers::Compiler::oracle).collect();
            let positions = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
                .take_while(|&position| position < items.len());
            // Sending fails once the results are not wanted any more.
            let _ = positions
                .map(|position| (position, work(&mut oracles, &items[position])))
                .try_for_each(|result| sender.send(result));
        });
        let (mut early, mut status, receiver) = (BTreeMap::new(), Status::Fine, receiver);
        for (position, item) in items.iter().enumerate() {
            while !early.contains_key(&position) {
                early.extend([receiver.recv().map_err(Problem::internal)?]);
            }
            status = early.remove(&position).map_or(Ok(status), |result| show(item, result))?.max(status);
        }
        Ok(status)
    })
}
