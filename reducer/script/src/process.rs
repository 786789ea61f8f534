//! Runs a test, and hears what it prints.

use std::io::{self, Read};
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use mlir_hunt_compiler::run_contained;
use regex::bytes::Regex;

use crate::Error;

/// So much is kept of the beginning of what is printed, where the first error is, and at least as much of the end, where
/// a crash is.
const KEPT_BYTES: usize = 4 << 20;
/// A process that has left the test's session may hold the pipe open.
const LONGEST_ECHO: Duration = Duration::from_secs(1);

/// How a run ended, or `None` if it was cut short.
pub type Ending = Option<ExitStatus>;

pub struct Run {
    pub ending: Ending,
    /// Empty unless somebody listened.
    pub printed: String,
    pub is_interesting: bool,
}

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub timeout: Duration,
    pub is_cancelled: &'a dyn Fn() -> bool,
}

/// It always hears standard error.
pub struct Listener {
    pub hears_output: bool,
    /// It is looked for in all that is printed, however much that is.
    pub wanted: Option<String>,
}

#[derive(Default)]
pub struct Heard {
    pub text: String,
    pub has_wanted: bool,
}

pub fn run(mut command: Command, listener: Option<Listener>, limits: Limits) -> io::Result<(Ending, Heard)> {
    command.stdout(Stdio::null()).stderr(Stdio::null());
    let Some(Listener { hears_output, wanted }) = listener else {
        return Ok((run_contained(command, limits.timeout, limits.is_cancelled)?, Heard::default()));
    };
    let ((reader, writer), (ended, has_ended)) = (io::pipe()?, mpsc::channel());
    if hears_output {
        command.stdout(writer.try_clone()?);
    }
    command.stderr(writer);
    let overlap = wanted.as_ref().map_or(0, String::len);
    let wanted = wanted.map(|it| Regex::new(&regex::escape(&it))).transpose().map_err(io::Error::other)?;
    let heard = Arc::new(Mutex::default());
    let theirs = Arc::clone(&heard);
    std::thread::spawn(move || {
        listen(reader, wanted.as_ref(), overlap, &theirs);
        ended.send(())
    });
    let ending = run_contained(command, limits.timeout, limits.is_cancelled)?;
    let _ = has_ended.recv_timeout(LONGEST_ECHO);
    let (bytes, has_wanted) = &*heard.lock().unwrap_or_else(PoisonError::into_inner);
    Ok((ending, Heard { text: String::from_utf8_lossy(bytes).into_owned(), has_wanted: *has_wanted }))
}

/// Collects the bytes, and whether `wanted` was among them. That is `overlap` bytes long.
fn listen(mut reader: impl Read, wanted: Option<&Regex>, overlap: usize, heard: &Mutex<(Vec<u8>, bool)>) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = match reader.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(length) => length,
        };
        let (bytes, has_wanted) = &mut *heard.lock().unwrap_or_else(PoisonError::into_inner);
        let unsearched = bytes.len().saturating_sub(overlap);
        bytes.extend(&buffer[..length]);
        *has_wanted |= wanted.is_some_and(|it| it.is_match(&bytes[unsearched..]));
        if bytes.len() > 3 * KEPT_BYTES {
            bytes.drain(KEPT_BYTES..2 * KEPT_BYTES);
        }
    }
}

pub fn cannot_run(noun: &str, program: &Path, error: &io::Error) -> Error {
    let hint = match error.kind() {
        io::ErrorKind::PermissionDenied => ". Is it executable?",
        io::ErrorKind::NotFound if program.is_file() => {
            ". Its `#!` line names no program, as happens with CRLF line ends"
        }
        _ => "",
    };
    Error::Unreducible(format!("cannot run the {noun} {}: {error}{hint}", program.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_keeps_its_ends_and_hides_no_message() {
        let flood = || io::repeat(b'.').take(3 * KEPT_BYTES as u64);
        let printed = (&b"first"[..])
            .chain(flood())
            .chain(&b"mid"[..])
            .chain(&b"dle"[..])
            .chain(flood())
            .chain(&b"last"[..]);
        let heard = Mutex::default();
        listen(printed, Some(&Regex::new("middle").unwrap()), 6, &heard);
        let (bytes, has_wanted) = heard.into_inner().unwrap();
        assert!(
            has_wanted
                && bytes.starts_with(b"first")
                && bytes.ends_with(b"last")
                && bytes.len() <= 3 * KEPT_BYTES
        );
    }
}
