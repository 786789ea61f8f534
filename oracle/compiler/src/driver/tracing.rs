//! Runs a pass of the subject under the hooks.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::Driver;
use crate::interface::parse_generic;
use crate::protocol::{Failure, OpNames};
use crate::trace::{Log, Places, Trace, Tracing, find_functions};

impl Driver {
    /// [`Self::run_pass`], after which there may be a [trace](Self::take_trace). It fails as [`Failure::Limit`] if the subject
    /// cannot be hooked.
    pub fn run_traced_pass(&mut self, pipeline: &str, tracing: &Tracing) -> Result<OpNames, Failure> {
        let cannot = || Failure::Limit("the pass cannot be traced".to_owned());
        (self.loaded, self.trace) = (None, None);
        self.passes_ahead.clear();
        let functions =
            self.functions_to_hook()?.filter(|_| !self.borrows_pass(pipeline)).ok_or_else(cannot)?;
        let log = Log::new()?;
        let names = self.subject()?.run_traced_pass(pipeline, &log.plan(tracing, functions));
        self.trace = log.read();
        names
    }

    pub fn take_trace(&mut self) -> Option<Trace> {
        self.trace.take()
    }

    /// Goes on from a [snapshot](Trace::snapshots), as if a pass had made it.
    pub fn load_snapshot(&mut self, text: &str) -> Result<OpNames, Failure> {
        match self.load(text.as_bytes()) {
            Err(Failure::Refused(diagnostic)) => Err(Failure::InvalidIr(diagnostic)),
            loaded => loaded.and_then(|()| parse_generic(text)).map(|module| OpNames::of(&module)),
        }
    }

    /// A worker knows those of the linked MLIR itself.
    fn functions_to_hook(&mut self) -> Result<Option<Places>, Failure> {
        const QUESTION: &str = "functions to hook";
        let Some(toolchain) = self.toolchain.clone() else { return Ok(Some(Places::new())) };
        let mut places: Option<Places> = toolchain.recall(QUESTION);
        if places.as_ref().is_none_or(|places| places.iter().any(|(.., file)| !file.exists())) {
            let identity = |path: &Path| path.metadata().ok().map(|it| (it.dev(), it.ino()));
            let (files, worker) = (self.subject()?.files(), identity(&self.command().program));
            let of_subject = |files: Vec<PathBuf>| {
                find_functions(
                    files.iter().unique().map(PathBuf::as_path).filter(|file| identity(file) != worker),
                )
            };
            places = files.map(of_subject);
            toolchain.remember(places.iter().map(|places| (QUESTION.to_owned(), places)));
        }
        Ok(places.filter(|places| !places.is_empty()))
    }
}
