//! Why a worker died, from its exit status and the note that its signal handler left in the log.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::LazyLock;

use regex::Regex;

use crate::mappings::{Mappings, is_system_library};
use crate::protocol::{Crash, Diagnostic, Failure};
use crate::{pattern, symbols};

/// Begins the handler's note, which goes on with the peak memory in KiB and the address of each frame.
pub const NOTE: &str = "\nmlir-hunt worker died:";
/// A worker that caught a signal exits with this plus its number.
pub const SIGNAL_STATUS: i32 = 128;
/// A worker whose own code panicked exits with this.
pub const PANIC_STATUS: i32 = 101;
/// A worker exits with this after an error that it would not survive. The last line of its log is the message.
pub const REFUSAL_STATUS: i32 = 102;
/// A crash above this peak is put down to the limit on memory.
const EXHAUSTED_KIB: u64 = 1 << 20;

/// What LLVM or a sanitizer says as it dies, without the lines and addresses that change from build to build.
pub fn fatal_message(log: &str) -> Option<String> {
    static FORMS: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        let forms = [
            (r"Assertion .* failed", "$0"),
            (r"(?m)^(.*)\n?UNREACHABLE executed at (?:.*/)?(.*):\d+", "UNREACHABLE in $2: $1"),
            (r"LLVM ERROR: .*|UNREACHABLE executed", "$0"),
            (r"runtime error: (.*?)(?: 0x.*)?\n", "UndefinedBehaviorSanitizer: $1"),
            (r"(?:ERROR|WARNING): (\w+Sanitizer: (?:attempting )?[\w-]+)", "$1"),
        ];
        forms.map(|(form, words)| (pattern(form), words))
    });
    FORMS.iter().find_map(|(form, template)| {
        let mut words = String::new();
        form.captures(log)?.expand(template, &mut words);
        Some(words.trim_end_matches([':', ' ']).to_owned())
    })
}

pub fn explain(status: ExitStatus, log: &str, mappings: &Mappings) -> Failure {
    let (printed, note) = log.rsplit_once(NOTE).unwrap_or((log, ""));
    let mut numbers = note.split_whitespace().map_while(|number| number.parse::<u64>().ok());
    let message =
        printed.lines().rev().take(4).filter(|line| !line.trim().is_empty()).last().unwrap_or_default();
    // These have the path and the line of the source in them, or take several lines.
    let of_source = fatal_message(printed).filter(|it| !it.starts_with("LLVM ERROR"));
    let message: String = of_source.unwrap_or_else(|| message.trim().chars().take(300).collect());
    let signal =
        status.signal().or(status.code().map(|code| code - SIGNAL_STATUS).filter(|&signal| signal > 0));
    let cause = match signal {
        _ if numbers.next() > Some(EXHAUSTED_KIB) => {
            return Failure::Limit("a worker ran out of memory".to_owned());
        }
        _ if status.code() == Some(PANIC_STATUS) => {
            return Failure::Broken(format!("a worker panicked: {}", printed.trim()));
        }
        _ if status.code() == Some(REFUSAL_STATUS) => {
            let message = printed.lines().next_back().unwrap_or_default().to_owned();
            return Failure::Refused(Diagnostic { message, ..Diagnostic::default() });
        }
        Some(libc::SIGPROF) => return Failure::Hang,
        Some(libc::SIGXFSZ) => return Failure::Limit("a worker flooded its output".to_owned()),
        Some(signal) => match crash_signal_name(signal) {
            Some(name) => name.to_owned(),
            None => return Failure::Limit(format!("a worker was ended from outside, by signal {signal}")),
        },
        // LLVM's fatal errors exit with 1.
        None if status.code() == Some(1)
            && ["LLVM ERROR", "error:"].iter().any(|start| message.starts_with(start)) =>
        {
            "fatal error".to_owned()
        }
        None => return Failure::Broken(format!("a worker ended ({status}): {message}")),
    };
    let places = numbers.filter_map(|address| mappings.place_of(address));
    let frames =
        places.filter(|(file, _)| !is_system_library(file)).filter_map(symbols::name_frame).collect();
    Failure::Crash(Crash { cause, message, frames })
}

/// `None` for a signal that comes from outside.
pub fn crash_signal_name(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGSEGV => "SIGSEGV",
        libc::SIGBUS => "SIGBUS",
        libc::SIGILL => "SIGILL",
        libc::SIGFPE => "SIGFPE",
        libc::SIGTRAP => "SIGTRAP",
        libc::SIGABRT => "SIGABRT",
        _ => return None,
    })
}
