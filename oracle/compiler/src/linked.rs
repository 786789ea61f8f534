//! The linked MLIR, in a worker that starts when it is first needed, and again after it dies.

use std::time::Duration;

use crate::process::Process;
use crate::protocol::{Action, Failure, Form, Loading, Reply, Request, Response};
use crate::{WorkerCommand, out_of_turn};

pub struct Linked {
    pub command: WorkerCommand,
    pub process: Option<Process>,
    /// For each request.
    pub cpu_time: Duration,
}

impl Linked {
    pub fn ask(&mut self, action: Action) -> Response {
        let mut process = self.process.take().map_or_else(|| Process::start(&self.command), Ok)?;
        let reply = process.exchange(&Request { action, cpu_time: self.cpu_time })?;
        self.process = Some(process);
        reply
    }

    pub fn load(&mut self, source: &[u8]) -> Result<(), Failure> {
        self.ask(Action::Load(source.to_vec(), Loading::default())).map(drop)
    }

    pub fn print(&mut self, form: Form) -> Result<String, Failure> {
        match self.ask(Action::Print(form))? {
            Reply::Text(text) => Ok(text),
            _ => Err(out_of_turn()),
        }
    }
}
