//! Which blocks of MLIR have run, though nothing instrumented it.
//!
//! A copy of the code has a breakpoint at the start of each block. A [worker](crate::worker) maps the copy over
//! its own code. At a breakpoint it notes the place and puts the byte back, in the copy that all workers share. So each
//! block traps once in a campaign, and a new worker has nothing to arm.

mod blocks;
mod units;

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Serialize};

pub use self::units::{Unit, UnitKind};
use crate::symbols::{Function, Table};

pub(crate) const BREAKPOINT: u8 = 0xCC;
const PAGE: u64 = 4096;

pub struct Coverage {
    file: PathBuf,
    table: Table,
    image: File,
    /// The addresses that the image stands for.
    span: Range<u64>,
    /// Each with the numbers of its blocks.
    functions: Vec<(Function, Range<usize>)>,
    starts: Vec<u64>,
    is_reached: Vec<AtomicBool>,
}

/// What a worker needs to take part.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Configuration {
    /// The program or the library that holds MLIR.
    pub file: PathBuf,
    pub image: PathBuf,
    pub span: Range<u64>,
    /// Where the span lies in that file.
    pub file_offset: u64,
    /// Gets the address of each breakpoint that is hit.
    pub hits: PathBuf,
}

/// The hits of one job's workers.
pub struct Probe {
    coverage: Arc<Coverage>,
    hits: File,
}

pub(crate) fn path_for_others(file: &impl AsRawFd) -> PathBuf {
    format!("/proc/{}/fd/{}", std::process::id(), file.as_raw_fd()).into()
}

impl Coverage {
    /// `file` is the workers' program, or the library that they load.
    pub fn of(file: &Path) -> io::Result<Self> {
        if !cfg!(target_arch = "x86_64") {
            return Err(io::Error::other("it works only on x86-64"));
        }
        let stripped = || io::Error::other("MLIR's code has no symbols");
        let table = Table::read(file).ok_or_else(stripped)?;
        let watched = table.functions_where(blocks::is_watched)?;
        let (first, last) = watched.first().zip(watched.last()).ok_or_else(stripped)?;
        let span = first.start / PAGE * PAGE..last.end.next_multiple_of(PAGE);
        let mut code = vec![0; (span.end - span.start) as usize];
        table.file.read_exact_at(&mut code, table.file_offset(span.start))?;
        let place = |address: u64| (address - span.start) as usize;
        let (mut functions, mut starts) = (Vec::new(), Vec::new());
        for function in watched {
            let first = starts.len();
            starts
                .extend(blocks::starts_in(&code[place(function.start)..place(function.end)], function.start));
            functions.push((function, first..starts.len()));
        }
        starts.iter().for_each(|&start| code[place(start)] = BREAKPOINT);
        let image = File::from(rustix::fs::memfd_create("mlir-hunt-code", rustix::fs::MemfdFlags::CLOEXEC)?);
        image.write_all_at(&code, 0)?;
        let is_reached = starts.iter().map(|_| AtomicBool::new(false)).collect();
        Ok(Self { file: file.to_owned(), table, image, span, functions, starts, is_reached })
    }

    pub fn probe(self: &Arc<Self>) -> io::Result<Probe> {
        Ok(Probe { coverage: self.clone(), hits: crate::file_in_memory()? })
    }

    /// Those that were reached, and all.
    pub fn count_blocks(&self) -> (usize, usize) {
        (self.count_reached(0..self.starts.len()), self.starts.len())
    }

    fn count_reached(&self, blocks: Range<usize>) -> usize {
        self.is_reached[blocks].iter().filter(|it| it.load(Ordering::Relaxed)).count()
    }
}

impl Probe {
    pub(crate) fn configuration(&self) -> Configuration {
        let Coverage { file, table, image, span, .. } = &*self.coverage;
        let (image, hits) = (path_for_others(image), path_for_others(&self.hits));
        Configuration {
            file: file.clone(),
            image,
            span: span.clone(),
            file_offset: table.file_offset(span.start),
            hits,
        }
    }

    /// The numbers of the blocks that were reached for the first time since the last call, even by a worker that died.
    pub fn take_new(&mut self) -> io::Result<Vec<usize>> {
        let mut hits = Vec::new();
        self.hits.read_to_end(&mut hits)?;
        let addresses = hits.as_chunks().0.iter().map(|&bytes| u64::from_ne_bytes(bytes));
        let blocks = addresses.filter_map(|address| self.coverage.starts.binary_search(&address).ok());
        Ok(blocks.filter(|&block| !self.coverage.is_reached[block].swap(true, Ordering::Relaxed)).collect())
    }
}
